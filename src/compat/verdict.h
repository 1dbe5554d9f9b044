#pragma once

#include <span>
#include <vector>

#include "pbtxt/op_entry.h"

// TensorFlow's yes or no, with no explanation and so at little cost. The rule families explain a
// no, and a property test holds the two to the same answer.
namespace opcompat {

// Whether every node that was valid for `before` is valid for `after`.
bool AcceptsOldNodes(const pb::OpDef& before, const pb::OpDef& after);

// Whether every default of `before` is still there and the same, for the attrs that both have.
bool KeepsDefaults(const pb::OpDef& before, const pb::OpDef& after);

// The attrs that `last` has with no default although `first` lacks them. While there are any,
// TensorFlow refuses every change to the op.
std::vector<const pb::AttrDef*> LateAttrsWithoutDefault(const pb::OpDef& first,
                                                        const pb::OpDef& last);

// Whether TensorFlow's check lets `op` follow `entries`, which come oldest first.
bool IsCompatibleWithHistory(std::span<const OpEntry> entries, const pb::OpDef& op);

// An allowed set was newly imposed, or lost a dtype or a string.
bool NarrowsAllowedValues(const pb::AttrDef& before, const pb::AttrDef& after);

// A minimum was newly imposed, or rose.
bool RaisesMinimum(const pb::AttrDef& before, const pb::AttrDef& after);

}  // namespace opcompat
