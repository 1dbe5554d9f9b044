#pragma once

#include <optional>
#include <string>
#include <string_view>

// How `diff` and git name files in a patch.
namespace opcompat {

// One name from a header line, unquoted and without the time that follows it. "" for /dev/null.
std::string ParseHeaderPath(std::string_view text);

// Whether the header line's time is the start of 1970 in some time zone. That is how `diff -N`
// marks the side on which a file does not exist.
bool HasEpochTime(std::string_view header);

// Two names of one file, such as "a/src/x.cc" and "b/src/x.cc", cut at the folders where they stop
// being alike.
struct SidePrefixes {
  std::string before{}, after{};
};

// Nothing if the two names differ even in their last part.
std::optional<SidePrefixes> PrefixesOf(std::string_view old_name, std::string_view new_name);

// Without git's usual "a/" or "b/".
std::string WithoutGitPrefix(const std::string& name);

// The one path that both names of a "diff --git" line stand for, whatever their prefixes. That is
// meaningless for a rename or a copy, whose paths follow on lines of their own.
std::string PathOfGitHeader(std::string_view names);

}  // namespace opcompat
