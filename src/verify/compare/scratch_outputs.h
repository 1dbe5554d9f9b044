#pragma once

#include <vector>

#include "kernels/judge/judge.h"
#include "verify/backend.h"

// An op may have outputs in which its kernel keeps whatever its gradient will need. Their contents
// and shapes differ between devices and between libraries such as oneDNN.
namespace opcompat {

// Only the name tells: it contains "reserve_space", "scratch" or "workspace".
bool IsScratchOutput(const pb::ArgDef& output);

// Gives each output that holds no result the shape that `expectation` has for it, so that any shape
// passes. Those are scratch outputs, and others with elements of which none is specified, such as
// the eigenvectors that were not asked for.
Outcome IgnoringScratchShapes(Outcome outcome, const OpNode& node,
                              const judge::Expectation& expectation);

}  // namespace opcompat
