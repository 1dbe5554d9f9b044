#pragma once

#include "pbtxt/op_entry.h"
#include "registry/finding.h"

namespace opcompat {

extern const Rule kSignatureUnchecked;

// Returns true if a dated release knows nothing of the op but its name.
bool IsKnownOnlyByName(const OpEntry& op);

// Returns true for the stand-in of a C++ registration that cannot be read and is excluded by name.
// It too has only a name.
bool IsExcludedOp(const OpEntry& op);

// Returns true if neither entry has an unknown part that the other lacks.
bool HaveSameUnknownParts(const OpEntry& a, const OpEntry& b);

// `changes` are the differences between two entries, of which at least one is from a dated release.
// Each one that concerns a part which that release does not know becomes `signature-unchecked`.
Findings DoubtUnknownParts(const OpEntry& before, const OpEntry& after, Findings changes);

}  // namespace opcompat
