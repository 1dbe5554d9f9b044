#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/shapes/known_tensor.h"
#include "proto/graph.pb.h"
#include "release/fact.h"
#include "release/version.h"

// The limits of CPU kernels that the records of the releases do not have. Each was measured on
// 1.14, 2.4, 2.9, 2.15 and 2.19, with oneDNN turned off, and on any other release that it names.
namespace opcompat {

// A node, with what is known of its inputs and of its first output whenever it runs.
struct ShapedNode {
  const pb::NodeDef& def;
  KnownTensors inputs{};
  kernels::MaybeShape output{};

  // Nothing is known of an input that the node lacks.
  KnownTensor Input(std::size_t index) const {
    return index < inputs.size() ? inputs[index] : KnownTensor{};
  }
};

// The releases that have a limit. Of those outside it and before `lifted`, that is not known.
struct LimitedReleases {
  VersionNumber first{1, 14, 0};
  // This includes its patch releases.
  VersionNumber last{2, 19, 0};
  // The first release that was measured not to have it.
  std::optional<VersionNumber> lifted{};

  Support Contains(VersionNumber release) const;
};

struct KernelLimit {
  // With spaces between them.
  std::string_view ops;
  // What the kernel refuses: "unequal row and column strides".
  std::string feature;
  std::string_view workaround;
  // kUnknown if the node may well have the feature, but that depends on what a run is given.
  std::function<Support(const ShapedNode&)> is_exceeded_by;
  LimitedReleases releases{};
  // True if the op's GPU kernel is known not to have the limit.
  bool is_cpu_only = false;
};

// Limits on strides, groups, pooling windows and casts.
std::vector<KernelLimit> FormLimits();
// Limits on the number of dimensions.
std::vector<KernelLimit> RankLimits();

}  // namespace opcompat
