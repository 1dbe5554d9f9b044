#pragma once

#include <span>
#include <string_view>

#include "kernels/inputs/cases.h"
#include "verify/generated/job.h"

namespace opcompat {

// Runs the cases as graphs, and compares the results with the graph optimizer on and off. That
// shows whether the optimizer keeps a result, and not whether the result is right.
//
// `reference` is the op of the table whose meaning the cases have, or empty. With `adds_feeders`,
// the op is also run with each elementwise op, cast and transpose in front of it.
JobResult CheckOptimizer(std::string_view reference, std::span<const inputs::Case> cases,
                         bool adds_feeders, Backend& backend, const VerifyOptions& options);

}  // namespace opcompat
