#pragma once

#include <cstddef>
#include <string>

#include "kernels/call.h"
#include "kernels/judge/array.h"

namespace opcompat {

// With the fewest digits that tell it from its neighbours in `dtype`.
std::string DescribeElement(const judge::Element& element, pb::DataType dtype);
std::string DescribeElement(const Tensor& tensor, std::int64_t offset);

// "2.5", "[1, 2]", "[1, 2, 3, 4] of shape [2,2]", "all 1 of shape [4096]". Long ones are cut short.
std::string DescribeTensor(const Tensor& tensor);

// " at [1,0]", or "" where there is only one element.
std::string DescribePosition(const Shape& shape, std::size_t offset);

// "x = [1, 2], axis = 0, keep_dims = true": the inputs, and the attrs that they do not imply.
std::string DescribeCall(const OpCall& call);

}  // namespace opcompat
