#pragma once

#include <span>
#include <vector>

#include "pbtxt/op_entry.h"

// Cheap predicates that reproduce the result of TensorFlow's compatibility check without explaining
// it. The rules in families/ explain why a change is rejected, and a property test checks that the
// two always agree.
namespace opcompat {

// Whether every node that was valid for `before` is valid for `after`.
bool AcceptsOldNodes(const pb::OpDef& before, const pb::OpDef& after);

// Whether every default of `before` is still there and the same, for the attrs that both have.
bool KeepsDefaults(const pb::OpDef& before, const pb::OpDef& after);

// Returns the attrs that were added between `first` and `last` and have no default in `last`. If
// there are any, TensorFlow rejects every further change to the op.
std::vector<const pb::AttrDef*> LateAttrsWithoutDefault(const pb::OpDef& first,
                                                        const pb::OpDef& last);

// Returns true if TensorFlow's check accepts `op` given its history `entries`, which are ordered
// oldest first.
bool IsCompatibleWithHistory(std::span<const OpEntry> entries, const pb::OpDef& op);

// Returns true if the attr gained a list of allowed values, or its list lost a dtype or a string.
bool NarrowsAllowedValues(const pb::AttrDef& before, const pb::AttrDef& after);

// Returns true if the attr gained a minimum or its minimum increased.
bool RaisesMinimum(const pb::AttrDef& before, const pb::AttrDef& after);

}  // namespace opcompat
