#pragma once

#include <span>

#include "pbtxt/op_entry.h"
#include "registry/finding.h"

namespace opcompat {

// Returns every difference between two signatures of one op, ignoring documentation. The findings
// include an error exactly when TensorFlow would reject the change. Their locations refer to
// `after`.
Findings CompareOps(const OpEntry& before, const OpEntry& after);

// Returns the changes in `op` since the last of its history `entries`, and its incompatibilities
// with earlier entries. Each cause is reported once. The findings include an error exactly when
// IsCompatibleWithHistory returns false.
Findings CompareWithEntries(std::span<const OpEntry> entries, const OpEntry& op);

}  // namespace opcompat
