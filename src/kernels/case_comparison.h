#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/tensor.h"

namespace opcompat {

struct CaseComparison {
  // The first difference that the rule does not allow: "output 0, element 3: got 1, want 2".
  std::optional<std::string> mismatch{};
  // The largest error of a finite element, in the units of the rule.
  double max_ulp = 0;
};

// The rule for recorded cases. Dtypes and shapes are equal, and so are all but floating-point
// elements. Those may differ by 2 ULP in half and bfloat16, else 16, or 64 for special functions.
// For an op that sums, the ULP is that of the output's largest element.
CaseComparison CompareWithRecorded(std::string_view op, const std::vector<Tensor>& got,
                                   const std::vector<Tensor>& want);

}  // namespace opcompat
