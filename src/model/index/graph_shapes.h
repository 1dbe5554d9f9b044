#pragma once

#include "graph/shapes/run_shapes.h"
#include "model/index/graph_index.h"
#include "model/target.h"

namespace opcompat {

// The internal attr with which a node asks to be turned into Switch and Merge nodes.
inline constexpr std::string_view kLoweringAttr = "_lower_using_switch_merge";

// A node, with what is known of its inputs and of its first output whenever it runs.
struct ShapedNode {
  const pb::NodeDef& def;
  KnownTensors inputs{};
  kernels::MaybeShape output{};
  // True if it has two inputs, and they are one tensor.
  bool has_equal_inputs = false;
  // True for a branch or a loop that asks to be turned into Switch and Merge nodes.
  bool asks_for_lowering = false;

  // Nothing is known of an input that the node lacks.
  KnownTensor Input(std::size_t index) const {
    return index < inputs.size() ? inputs[index] : KnownTensor{};
  }
};

// The shapes that a graph has when it runs. They are inferred once for all targets, with the op
// signatures of the newest measured release.
struct GraphShapes {
  GraphShapes(const GraphIndex& index, Targets& targets);

  // `body` is a position in Graph::bodies, and `node` one in that body's nodes.
  ShapedNode Of(int body, int node) const;

  Wiring wiring;
  RunShapes run;
};

}  // namespace opcompat
