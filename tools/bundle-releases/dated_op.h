#pragma once

#include "dates.h"
#include "proto/release.pb.h"

namespace opcompat {

// Returns `op` with its parts added or removed as `states` say. What it lacks is taken from
// `other`, which is the same op in another release. An attr that neither defines is added to
// `unknown`.
pb::OpDef WithParts(pb::OpDef op, const PartStates& states, const pb::OpDef& other,
                    pb::UnknownOpParts& unknown);

// Returns `guess` with every part that is not in `unknown` taken from `known`.
pb::OpDef WithKnownPartsOf(const pb::OpDef& known, const pb::OpDef& guess,
                           const pb::UnknownOpParts& unknown);

// Adds the parts in which two signatures differ to `unknown`. The order of dtypes does not count.
void MarkDifferences(const pb::OpDef& a, const pb::OpDef& b, pb::UnknownOpParts& unknown);

}  // namespace opcompat
