#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "lite/lite_model.h"
#include "model/index/graph_index.h"
#include "release/lite_kernel.h"

namespace opcompat {

// All that a TFLite file asks of an interpreter, with the nodes that ask for each thing. Judging
// these instead of the nodes is why all releases cost little more than one.
struct LiteNeeds {
  struct Kernel {
    LiteKernelUse use{};
    // The key of the node's types alone, which `use` may narrow.
    std::string types{};
    NodeTally nodes{};
    // True for the use by rank of a node that broadcasts in more than four dimensions.
    bool is_wide_broadcast = false;
  };
  // One version of a builtin op. No node may use it.
  struct Builtin {
    NodeTally nodes{};
    // True if an old interpreter would take it for another op.
    bool lacks_short_code = false;
    // By the key of the use. Only the nodes that can run are here.
    std::map<std::string, Kernel> kernels{};
  };
  struct Custom {
    // Only the nodes that can run.
    NodeTally nodes{};
    bool is_flex = false;
    // Custom ops that are built in have only version 1.
    bool has_other_version = false;
  };

  explicit LiteNeeds(const LiteModel& model);

  // The key is the op's code and version.
  std::map<std::pair<int, int>, Builtin> builtins;
  std::map<std::string_view, Custom> customs;
  std::map<int, NodeTally> types;
  // Each is absent if the file has no such tensor.
  std::optional<NodeTally> per_axis_scales, other_quantization, outside_data;
  // The RESHAPE nodes that have their shape as an input alone.
  NodeTally reshapes_by_input;
};

// A node is known by the name of its first output, and any subgraph but the first as a function.
NodeTally TallyOfLiteNode(const LiteModel& model, const LiteSubgraph& subgraph,
                          const LiteNode& node);

}  // namespace opcompat
