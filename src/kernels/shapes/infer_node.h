#pragma once

#include <limits>
#include <string>
#include <string_view>

#include "kernels/shapes/known_tensor.h"

namespace opcompat {

enum class ShapeStage {
  // What TensorFlow's import infers and refuses. We may know less than it does, but never more.
  kImport,
  // What is true whenever the node runs, and what TensorFlow's kernel refuses.
  kRun,
};

inline constexpr int kNewestProducer = std::numeric_limits<int>::max();

struct NodeShapes {
  // One for each output. Empty if the node's attrs do not even say how many there are.
  KnownTensors outputs{};
  // What is wrong with the inputs. Empty if they may be right.
  std::string refusal{};
  // In a run: TensorFlow's kernel may let that pass.
  bool may_pass = false;
  // The refusal holds in releases whose GraphDef version is at least this.
  int refused_since = 0;
};

// Infers the shapes of a node's outputs, and the values of those that are small constants. Nothing
// is known of a node that does not fit its OpDef, or whose op has no shape function. `producer` is
// the graph's GraphDef version.
NodeShapes InferNode(ShapeStage stage, const OpNode& node, const KnownTensors& inputs,
                     int producer = kNewestProducer);

}  // namespace opcompat
