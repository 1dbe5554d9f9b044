#pragma once

#include "registry/finding.h"
#include "registry/history.h"
#include "registry/registry.h"

// Judges what a change puts into a history.
namespace opcompat {

// The findings for the entries that `after` adds to `before`, or changes in it.
Findings JudgeNewEntries(const History& before, const History& after);

// Warnings for ops that are not compatible with what a change put into their history. Once it is
// merged, a plain check would refuse them. Ops that `known` has an error for, or could not check,
// are left out.
Findings FindConflictsWithNewEntries(const Registry& ops, const History& history,
                                     const Findings& known);

}  // namespace opcompat
