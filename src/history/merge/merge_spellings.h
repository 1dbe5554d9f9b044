#pragma once

#include <string>

#include "compat/three_way/merge_lists.h"
#include "history/merge/op_file.h"

// Merges the text that is no part of a signature. It never conflicts.
namespace opcompat {

// Merges the comment lines of one place.
std::string MergeComments(const Versions<std::string>& comments);

// Merges an entry that both sides have with one signature. They may differ in their layout, their
// comments and their descriptions. `base` is null if both added the entry.
WrittenEntry MergeSpellings(const WrittenEntry* base, const WrittenEntry& ours,
                            const WrittenEntry& theirs);

}  // namespace opcompat
