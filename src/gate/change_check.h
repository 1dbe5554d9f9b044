#pragma once

#include "gate/gate_result.h"
#include "gate/sides.h"

namespace opcompat {

RuleList ChangeRules();

// Judges today's ops against the base's history, or against its ops if it has no history. Faults
// that the base already had are marked pre-existing. Throws if there are no ops today.
GateResult CompareSides(const Sources& sources, const ProjectSpec& spec,
                        const ProposedChange& change, Sides sides);

// For callers that judge the sides without CompareSides. StartResult returns a result with the
// notes and the doubt about files that could not be seen. FinishResult moves the sides into the
// result, and adds the findings about outranked histories.
GateResult StartResult(const Sides& sides);
void FinishResult(Sides sides, GateResult& result);

}  // namespace opcompat
