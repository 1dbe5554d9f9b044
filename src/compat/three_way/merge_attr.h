#pragma once

#include <string>

#include "compat/three_way/merge_lists.h"
#include "proto/op_def.pb.h"

namespace opcompat {

// Merges an attr that both sides have. The base is null if both added it. Returns what the sides
// disagree on, such as "defaults", or "" if `merged` has the changes of both.
std::string MergeAttr(const Versions<const pb::AttrDef*>& versions, pb::AttrDef& merged);

}  // namespace opcompat
