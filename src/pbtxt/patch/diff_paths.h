#pragma once

#include <optional>
#include <string>
#include <string_view>

// How `diff` and git name files in a patch.
namespace opcompat {

// Returns the path in a header line, unquoted and without its timestamp. Returns "" for /dev/null.
std::string ParseHeaderPath(std::string_view text);

// Whether the header line's time is the start of 1970 in some time zone. That is how `diff -N`
// marks the side on which a file does not exist.
bool HasEpochTime(std::string_view header);

// What remains of a file's old and new names after their common trailing path components are
// removed. For "a/src/x.cc" and "b/src/x.cc", that is "a/" and "b/".
struct SidePrefixes {
  std::string before{}, after{};
};

// Returns nullopt if the names differ even in their last path component.
std::optional<SidePrefixes> PrefixesOf(std::string_view old_name, std::string_view new_name);

// Removes git's default "a/" or "b/" prefix, if there is one.
std::string WithoutGitPrefix(const std::string& name);

// Returns the path that the two names of a "diff --git" line share, whatever their prefixes are.
// The result is meaningless for a rename or a copy, whose paths follow on separate header lines.
std::string PathOfGitHeader(std::string_view names);

}  // namespace opcompat
