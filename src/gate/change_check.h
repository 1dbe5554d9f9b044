#pragma once

#include "gate/gate_result.h"
#include "gate/sides.h"

namespace opcompat {

RuleList ChangeRules();

// Judges today's ops against the base's history, or against its ops if it has no history. Faults
// that the base already had are marked pre-existing. Throws if there are no ops today.
GateResult CompareSides(const Sources& sources, const ProjectSpec& spec, const Change& change,
                        Sides sides);

// For another way to judge the same sides: a result that says what could not be seen, and the step
// that hands the sides over to it.
GateResult StartResult(const Sides& sides);
void FinishResult(Sides sides, GateResult& result);

}  // namespace opcompat
