#pragma once

#include <optional>

#include "verify/compare/fault.h"

namespace opcompat {

// Returns the largest difference between the results of a runtime and of its baseline, among the
// elements that `expectation` specifies. Its `worst.is_gross` says whether the difference is more
// than the op's error bound.
std::optional<Fault> FindChange(const OpCall& call, const Outcome& now, const Outcome& before,
                                const judge::Expectation& expectation);

// Returns the size of a change in ULP. It is infinite where ULPs mean nothing, as for NaN or an
// integer.
double SizeOfChange(const WrongElement& change);

// Any change beyond the error bound is larger than all within it.
bool IsLargerChange(const WrongElement& a, const WrongElement& b);

}  // namespace opcompat
