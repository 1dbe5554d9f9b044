#pragma once

#include <string>
#include <vector>

#include "compat/three_way/merge_op.h"
#include "history/merge/op_file.h"

// Merges what three versions of a file have for one op. A version that lacks the op has no entries.
namespace opcompat {

using EntryVersions = Versions<const std::vector<WrittenEntry>*>;

struct MergedEntries {
  // Of no use if there are collisions.
  std::vector<WrittenEntry> entries{};
  std::vector<Collision> collisions{};
  // True if the last entry has changes of both sides, and so is in neither's file.
  bool is_combined = false;
  // True if the sides changed the op's history in different ways.
  bool is_changed_by_both = false;
  // How many of the base's entries one side deleted while the other still has them.
  std::size_t deleted = 0;
};

// For a list of ops, which has at most one entry.
MergedEntries MergeListEntry(const EntryVersions& versions);

// For a history. The result has each side's entries in that side's order, except those of the base
// that the other side deleted. If both sides changed the op, it ends with a signature that is
// compatible with both. That is `today`, if it is not null and is such a signature.
MergedEntries MergeHistoryEntries(const EntryVersions& versions, const pb::OpDef* today);

}  // namespace opcompat
