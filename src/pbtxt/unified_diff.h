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

struct FilePatch {
  // As the patch spells them, "a/" and all; "" where the file does not exist on that side.
  std::string old_path{}, new_path{};
  // In the order of the file.
  std::vector<Hunk> hunks{};
  // The patch says only that the contents differ.
  bool is_binary = false;
  bool is_rename = false;

  const std::string& path() const { return new_path.empty() ? old_path : new_path; }
};

// The changes in the output of `git diff`, `git format-patch` or `diff -u`, in their order; a
// series can change a file more than once. Text around them is passed over. Throws, with the
// line, for a hunk that is malformed or cut off.
std::vector<FilePatch> ParseUnifiedDiff(std::string_view bytes, const std::string& path);

// The lines of a text, without LF or CRLF.
std::vector<std::string_view> LinesOf(std::string_view text);

}  // namespace opcompat
