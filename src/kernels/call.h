#pragma once

#include <cstddef>
#include <vector>

#include "kernels/tensor.h"
#include "registry/op_node.h"

namespace opcompat {

// One run of an op.
struct OpCall {
  OpNode node{};
  // The input tensors in order, with lists flattened.
  std::vector<Tensor> inputs{};
};

// If the op has exactly one list input and its length attr has no value, sets that attr so that the
// op takes `input_count` tensors in all.
void InferListLength(OpNode& node, std::size_t input_count);

// Returns a call in which missing type and length attrs are filled in from the inputs.
OpCall MakeCall(const pb::OpDef& op, AttrMap attrs, std::vector<Tensor> inputs);

}  // namespace opcompat
