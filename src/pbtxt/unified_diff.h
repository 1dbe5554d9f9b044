#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace opcompat {

// A run of lines as it stands on one side of a hunk.
struct HunkSide {
  // The number of lines in the file before it.
  std::size_t offset = 0;
  // Without their line ends.
  std::vector<std::string> lines{};
};

struct Hunk {
  HunkSide before{}, after{};
  // The line of its header in the patch.
  int patch_line = 0;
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

  // Without the prefix that tells the sides apart, such as git's "a/" and "b/". Empty on a side
  // where the file does not exist.
  std::string old_path{}, new_path{};
  // In the order of the file.
  std::vector<Hunk> hunks{};
  Move move = Move::kNone;
  Omission omission = Omission::kNone;
  // It is a symbolic link on either side, so the hunks are about the link's target.
  bool is_link = false;
  // For a submodule, its commits, which may be abbreviated. Empty on a side that has no submodule.
  std::string old_commit{}, new_commit{};
  // Counts the commits of a series. The parts of one commit all start from the same files.
  int commit_number = 0;

  const std::string& path() const { return new_path.empty() ? old_path : new_path; }
  bool is_submodule() const { return !old_commit.empty() || !new_commit.empty(); }
};

// The changes in the output of `git diff`, `git format-patch` or `diff -u`, in their order; a
// series can change a file more than once. Text around them is passed over. Throws, with the
// line, for a hunk that is malformed or cut off.
std::vector<FilePatch> ParseUnifiedDiff(std::string_view bytes, const std::string& path);

// The lines of a text, without LF or CRLF.
std::vector<std::string_view> LinesOf(std::string_view text);

}  // namespace opcompat
