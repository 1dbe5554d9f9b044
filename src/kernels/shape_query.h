#pragma once

#include <optional>
#include <string>
#include <vector>

#include "kernels/partial_shape.h"
#include "proto/op_def.pb.h"

// Shape inference on inputs and attrs as a user types them.
namespace opcompat {

struct ShapeAnswer {
  struct Output {
    // "values", or "output[1]" in a list.
    std::string name{};
    PartialShape shape{};
  };
  std::vector<Output> outputs{};
  // Set, in place of outputs, if the op refuses such inputs.
  std::optional<std::string> refusal{};
};

// Each of `inputs` is a shape, "[?,3]", or a constant by its input's name, "perm=[1,0]". The shapes
// go to the other inputs in order. Each of `attrs` is "name=value". Throws Error if the question
// is malformed or incomplete, or the op has no shape function.
ShapeAnswer AnswerShapeQuery(const pb::OpDef& op, const std::vector<std::string>& inputs,
                             const std::vector<std::string>& attrs);

}  // namespace opcompat
