#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace opcompat {

// The lines of a hunk as they appear in either the old or the new file.
struct HunkSide {
  // The number of lines in the file before these lines.
  std::size_t offset = 0;
  // The lines, without their line endings.
  std::vector<std::string> lines{};
};

struct Hunk {
  HunkSide before{}, after{};
};

// The part of a patch that is about one file.
struct FilePatch {
  enum class Move { kNone, kRename, kCopy };
  // Why there are no hunks although the contents differ.
  enum class Omission {
    kNone,
    // The patch says only that the two sides differ, as it does for a binary file.
    kDiffers,
    // A deleted file in `git diff -D`, or a file or folder in an "Only in" line of `diff -r`. If
    // the patch does not show which side has it, both paths are set.
    kOnlyOnOneSide,
  };

  // The paths, without prefixes such as git's "a/" and "b/". A path is empty on a side where the
  // file does not exist.
  std::string old_path{}, new_path{};
  // In the order of the file.
  std::vector<Hunk> hunks{};
  Move move = Move::kNone;
  Omission omission = Omission::kNone;
  // True if the file is a symbolic link on either side. The hunks then describe the link's target
  // path.
  bool is_link = false;
  // For a submodule, the old and new commit ids, which may be abbreviated. An id is empty on a side
  // that has no submodule.
  std::string old_commit{}, new_commit{};
  // Identifies the commit within a patch series. File patches with the same number all apply to the
  // files as they were before that commit.
  int commit_number = 0;

  const std::string& path() const { return new_path.empty() ? old_path : new_path; }
  bool is_submodule() const { return !old_commit.empty() || !new_commit.empty(); }
};

// Parses the output of `git diff`, `git format-patch` or `diff -u`, and returns the file patches in
// order. A series can change a file more than once. Surrounding text is ignored. Throws, with the
// line number, if a hunk is malformed or truncated.
std::vector<FilePatch> ParseUnifiedDiff(std::string_view bytes, const std::string& path);

// The lines of a text, without LF or CRLF.
std::vector<std::string_view> LinesOf(std::string_view text);

}  // namespace opcompat
