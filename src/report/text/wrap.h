#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace opcompat {

// The width that text reports try to stay within. It is fixed, so that a report is the same on a
// terminal and in a log.
inline constexpr std::size_t kTextWidth = 120;

// Breaks `text` at spaces into one or more lines, for a column that starts `first_indent`
// characters from the left on the first line and `indent` on the others. The lines hold neither
// the indents nor line ends. A word is never broken, and neither is a command for the user to copy:
// the word "opcompat" and all that follows it.
std::vector<std::string> WrapLines(std::string_view text, std::size_t first_indent,
                                   std::size_t indent);

// Returns those lines joined, with `indent` spaces before each but the first.
std::string Wrap(std::string_view text, std::size_t first_indent, std::size_t indent);

}  // namespace opcompat
