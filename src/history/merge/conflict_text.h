#pragma once

#include <string>
#include <string_view>

#include "compat/three_way/merge_lists.h"

// Text in which git has marked conflicts.
namespace opcompat {

// The sections of a conflict, in their order. kAncestor is there only in git's diff3 style.
enum class ConflictPart { kOutside, kOurs, kAncestor, kTheirs };

// Whether a line of the text starts a conflict.
bool HasConflictMarkers(std::string_view text);

// Returns the text with each conflict resolved in favour of `side`. Dropped lines become empty, so
// that line numbers do not change. If a conflict lacks some of its markers, only the remaining
// markers are dropped.
std::string TextOfSide(std::string_view text, ConflictPart side);

// Returns the versions that the text was made from, as far as it shows them. The base is empty
// unless every conflict shows its ancestor. Throws, with the line, if a marker is out of place.
Versions<std::string> VersionsInConflictedText(std::string_view bytes, const std::string& path);

}  // namespace opcompat
