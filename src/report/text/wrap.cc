#include "report/text/wrap.h"

#include <algorithm>

#include "base/text.h"

namespace opcompat {

std::vector<std::string> WrapLines(std::string_view text, std::size_t first_indent,
                                   std::size_t indent) {
  std::vector<std::string> lines;
  std::size_t column = first_indent, line_start = 0;
  for (std::size_t word_start = 0; word_start < text.size();) {
    const bool is_command = text.substr(word_start).starts_with("opcompat ");
    const std::size_t word_end =
        is_command ? text.size() : std::min(text.find(' ', word_start), text.size());
    if (word_start > line_start && column + word_end - line_start > kTextWidth) {
      lines.emplace_back(text.substr(line_start, word_start - 1 - line_start));
      line_start = word_start;
      column = indent;
    }
    word_start = word_end + 1;
  }
  lines.emplace_back(text.substr(line_start));
  return lines;
}

std::string Wrap(std::string_view text, std::size_t first_indent, std::size_t indent) {
  return Join(WrapLines(text, first_indent, indent), "\n" + std::string(indent, ' '));
}

}  // namespace opcompat
