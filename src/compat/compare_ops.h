#pragma once

#include <span>

#include "pbtxt/op_entry.h"
#include "registry/finding.h"

namespace opcompat {

// Every difference between two signatures of one op, prose aside. There is an error exactly when
// TensorFlow would refuse the change. Findings point into `after`.
Findings CompareOps(const OpEntry& before, const OpEntry& after);

// What `op` changes since the last of its `entries`, and what it breaks in earlier ones. Each
// cause is reported once. There is an error exactly when IsCompatibleWithHistory is false.
Findings CompareWithEntries(std::span<const OpEntry> entries, const OpEntry& op);

}  // namespace opcompat
