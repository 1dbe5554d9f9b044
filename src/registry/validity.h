#pragma once

#include "pbtxt/op_entry.h"
#include "registry/finding.h"

namespace opcompat {

extern const Rule kInvalidOp;

// Returns an `invalid-op` finding for each problem that would make TensorFlow reject the op's
// registration.
Findings FindInvalidParts(const OpEntry& op);

}  // namespace opcompat
