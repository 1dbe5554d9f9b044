#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "kernels/inputs/cases.h"

// XLA compiles an op anew for each set of shapes and attrs, which takes far longer than running it.
// These functions arrange an op's cases so that they need few compilations.
namespace opcompat {

// Calls with the same key can usually run the same compiled code.
std::string CompilationKey(const OpCall& call);

// Joins the elementwise cases that differ only in their vectors. Every value is kept.
std::vector<inputs::Case> JoinElementwiseCases(std::vector<inputs::Case> cases);

// Keeps the cases that need at most `limit` compilations in all, and returns how many it dropped.
// It prefers those that are most likely to fail in one dtype alone: extreme values and long sums.
std::size_t LimitCompilations(std::vector<inputs::Case>& cases, std::size_t limit,
                              std::uint32_t seed);

}  // namespace opcompat
