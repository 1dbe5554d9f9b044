#pragma once

#include <string_view>

#include "gate/gate_result.h"

namespace opcompat {

RuleList ChangeRules();

// Judges the change from `base` to `today`, which has ops. What the base already had is marked
// pre-existing. `base_name` reads on from "at": "the merge base with main".
GateResult CheckChange(ProjectState base, ProjectState today, std::string_view base_name);

// The findings for the entries that `after` adds to `before`, or changes in it.
Findings JudgeNewEntries(const History& before, const History& after);

// Warnings for ops that do not suit what a change put into their history. Once it is merged, a
// plain check would refuse them. Ops that have an error in `known` are left out.
Findings FindConflictsWithNewEntries(const Registry& ops, const History& history,
                                     const Findings& known);

}  // namespace opcompat
