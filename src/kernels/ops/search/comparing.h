#pragma once

#include <optional>
#include <vector>

#include "kernels/core/dims.h"
#include "kernels/inputs/case_set.h"
#include "kernels/judge/definitions.h"

// For the ops that sort values, search for them or test them for equality.
namespace opcompat::kernels {

// For each element, the offset of the first one that equals it. NaN equals no other element.
Indices FirstEqualOffsets(const Tensor& tensor);

}  // namespace opcompat::kernels

namespace opcompat::judge {

// Compares numbers and strings as == does: the two zeros are equal, and NaN equals nothing.
inline bool AreEqualValues(const Element& a, const Element& b) {
  return a.value == b.value && a.text == b.text;
}

// Whether a kernel may take the value for zero. A subnormal half is normal as a float, so it may
// not.
bool MayCompareAsZero(Number value, pb::DataType dtype);

// Throws UnspecifiedCall if that holds for any element.
void RequireNoneComparesAsZero(const Array& array);

}  // namespace opcompat::judge

namespace opcompat::inputs {

enum class WithNan : bool { kNo, kYes };

// The EdgeValues of a dtype of numbers, except those that may compare as zero.
std::vector<judge::Number> ComparableEdgeValues(pb::DataType dtype, WithNan with_nan);

// Random picks from those values, or random strings, for an input of the op's dtype T or of
// `dtype`.
Input ComparableEdges(CaseSet& cases, const Shape& shape, WithNan with_nan,
                      std::optional<pb::DataType> dtype = {});

}  // namespace opcompat::inputs
