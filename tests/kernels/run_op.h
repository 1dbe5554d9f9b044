#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "kernels/kernels.h"

namespace opcompat {

// An op of data/ops.pbtxt.
const pb::OpDef& BundledOp(std::string_view name);

// From "float[2,2] 1 2 3 4". A complex element is two numbers, and "_" is the empty string.
Tensor TensorOf(std::string_view text);

// The reverse, with the fewest digits that identify each element in a float or a double.
std::string TextOf(const Tensor& tensor);

// Runs an op on tensors in that form. Gives its outputs joined by "; ", or else "invalid: ",
// "undefined: " or "no kernel: " and the message.
std::string RunOp(const pb::OpDef& op, const std::vector<std::string>& inputs, AttrMap attrs = {});
std::string RunOp(std::string_view op, const std::vector<std::string>& inputs, AttrMap attrs = {});

}  // namespace opcompat
