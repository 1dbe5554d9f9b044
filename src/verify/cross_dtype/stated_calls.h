#pragma once

#include <optional>
#include <string>

#include "kernels/inputs/random.h"
#include "kernels/tensor.h"
#include "verify/stated_inputs.h"

// Turns what the config says about an op's inputs into attrs, shapes and tensors.
namespace opcompat::cross_dtype {

// Throws Error, with the line of the config, if it names an input or an attr that the op lacks,
// gives an attr a value that it cannot have, or asks for a tensor that is too large.
void ValidateStatedInputs(const StatedInputs& stated, const pb::OpDef& op);

// True if the shape of every input is stated, so that a call is known to be valid.
bool StatesEveryShape(const StatedInputs& stated, const pb::OpDef& op);

AttrMap StatedAttrs(const StatedInputs& stated, const pb::OpDef& op);

// Each named size gets a number of its own, and another one in each `variant`.
std::optional<Shape> StatedShape(const StatedInputs& stated, const std::string& input,
                                 int variant = 0);

// Returns the input's stated values, or else numbers drawn from its stated range, or else nothing.
// The numbers are whole if the dtype is an integer and the range has any.
std::optional<Tensor> StatedTensor(const StatedInputs& stated, const std::string& input,
                                   pb::DataType dtype, const Shape& shape, inputs::Random& random);

}  // namespace opcompat::cross_dtype
