#pragma once

#include "pbtxt/op_entry.h"
#include "registry/finding.h"

namespace opcompat {

extern const Rule kInvalidOp;

// An `invalid-op` for each reason that TensorFlow would have to refuse the op's registration.
Findings FindInvalidParts(const OpEntry& op);

}  // namespace opcompat
