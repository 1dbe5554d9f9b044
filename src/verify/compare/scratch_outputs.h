#pragma once

#include <vector>

#include "kernels/judge/judge.h"
#include "verify/backend.h"

// An op may have outputs in which its kernel keeps whatever its gradient will need. Their contents
// and shapes differ between devices and between libraries such as oneDNN.
namespace opcompat {

// Only the name tells: it contains "reserve_space", "scratch" or "workspace".
bool IsScratchOutput(const pb::ArgDef& output);

// Gives each scratch output for which `expectation` specifies no value the shape that it expects,
// so that any shape passes.
void IgnoreScratchShapes(const OpNode& node, const judge::Expectation& expectation,
                         Outcome& outcome);

}  // namespace opcompat
