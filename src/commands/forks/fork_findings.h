#pragma once

#include "registry/registry.h"
#include "release/release.h"
#include "report/sections/fork_section.h"

// Words the findings of `fork`, and decides which of them matter.
namespace opcompat {

// What stands in the way of the move comes first.
Findings FindingsOfFork(const ForkSummary& summary);

// TensorFlow's own C++ has many registrations behind macros such as INTEL_MKL. Of the findings from
// reading the fork, this makes minor those that say nothing about what the fork did.
Findings ReadingFindingsOfFork(Findings findings, const Registry& base, const Registry& fork,
                               const Release& newest);

}  // namespace opcompat
