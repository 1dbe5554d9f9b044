#include <algorithm>
#include <array>
#include <utility>

#include "base/text.h"
#include "coverage/text_table.h"

namespace opcompat {
namespace {

// Drops all from each `open` to the next `close`, except line ends. If there is no `close`, the
// rest of the text stays.
std::string WithoutSpans(std::string_view text, std::string_view open, std::string_view close) {
  std::string kept;
  for (std::size_t start = text.find(open); start != std::string::npos; start = text.find(open)) {
    const std::size_t end = text.find(close, start + open.size());
    if (end == std::string::npos) break;
    kept += text.substr(0, start);
    kept.append(std::ranges::count(text.substr(start, end - start), '\n'), '\n');
    text.remove_prefix(end + close.size());
  }
  return kept += text;
}

std::string WithReplaced(std::string_view text, std::string_view old, std::string_view with) {
  std::string result;
  for (std::size_t at = text.find(old); at != std::string::npos; at = text.find(old)) {
    result.append(text.substr(0, at)).append(with);
    text.remove_prefix(at + old.size());
  }
  return result += text;
}

std::string WithoutMarkup(std::string_view cell) {
  using Pair = std::pair<std::string_view, std::string_view>;
  constexpr std::array<Pair, 7> kDropped{{{"~~", "~~"},
                                          {"<del>", "</del>"},
                                          {"<s>", "</s>"},
                                          {"<sup>", "</sup>"},
                                          {"[^", "]"},
                                          {"](", ")"},
                                          {"<", ">"}}};
  constexpr std::array<Pair, 5> kReplaced{
      {{"&gt;", ">"}, {"&lt;", "<"}, {"&nbsp;", " "}, {"\u00a0", " "}, {"\\_", "_"}}};
  std::string text(cell);
  for (const std::string_view ticked_box : {"[x]", "[X]"}) {
    text = WithReplaced(text, ticked_box, "\u2713");
  }
  text = WithReplaced(text, "[ ]", "\u2717");
  for (const std::string_view line_break : {"<br>", "<br/>", "<br />"}) {
    text = WithReplaced(text, line_break, ", ");
  }
  for (const auto& [open, close] : kDropped) text = WithoutSpans(text, open, close);
  for (const auto& [old, with] : kReplaced) text = WithReplaced(text, old, with);
  std::erase_if(text,
                [](char c) { return std::string_view("`*[]\\").find(c) != std::string::npos; });
  return std::string(Trim(text));
}

std::vector<std::string> MarkdownCells(std::string_view line) {
  if (line.starts_with('|')) line.remove_prefix(1);
  const std::string unescaped = WithReplaced(line, "\\|", "/");
  std::vector<std::string> cells;
  for (const std::string_view cell : Split(unescaped, '|')) cells.push_back(WithoutMarkup(cell));
  return cells;
}

// The line under a table's header, such as "| --- | :-: |".
bool IsHeaderRule(std::string_view line) {
  return line.find_first_not_of("|-: \t") == std::string::npos &&
         line.find('|') != std::string::npos && line.find('-') != std::string::npos;
}

bool IsHeadingUnderline(std::string_view line) {
  return line.size() > 2 && line.find_first_not_of("=-_") == std::string::npos;
}

// The headings that are open at some line of a page, and the last lines of text below them.
class PageOutline {
 public:
  void Open(std::size_t level, std::string_view heading) {
    headings_.resize(std::min(level, kDeepestHeading) - 1);
    headings_.push_back(Abbreviate(WithoutMarkup(heading), kLongestText));
    lead_in_.clear();
  }

  void AddText(std::string_view line) {
    if (line.empty()) return;
    if (lead_in_.size() == kMostLeadInLines) lead_in_.erase(lead_in_.begin());
    lead_in_.push_back(Abbreviate(WithoutMarkup(line), kLongestText));
  }

  TextTable StartTable(std::vector<std::string> header) {
    return {.title = headings_.empty() ? "" : headings_.back(),
            .headings = {headings_.rbegin(), headings_.rend()},
            .lead_in = std::exchange(lead_in_, {}),
            .header = std::move(header)};
  }

 private:
  static constexpr std::size_t kDeepestHeading = 6, kMostLeadInLines = 4, kLongestText = 500;
  std::vector<std::string> headings_, lead_in_;
};

}  // namespace

std::vector<TextTable> ReadMarkdownTables(std::string_view text) {
  const std::string visible = WithoutSpans(text, "<!--", "-->");
  std::vector<TextTable> tables;
  PageOutline outline;
  std::string_view previous;
  bool is_in_code = false, is_in_table = false;
  int number = 0;
  for (const std::string_view untrimmed : Split(visible, '\n')) {
    const std::string_view line = Trim(untrimmed);
    ++number;
    if (line.starts_with("```") || line.starts_with("~~~")) is_in_code = !is_in_code;
    const bool has_cells = !is_in_code && line.find('|') != std::string::npos;
    // A row that is commented out does not end its table.
    is_in_table = is_in_table && (has_cells || line.empty());
    if (is_in_code) continue;
    if (IsHeaderRule(line) && !previous.empty()) {
      if (is_in_table && !tables.back().rows.empty()) tables.back().rows.pop_back();
      tables.push_back(outline.StartTable(MarkdownCells(previous)));
      is_in_table = true;
    } else if (is_in_table && has_cells) {
      tables.back().rows.push_back({MarkdownCells(line), number});
    } else if (line.starts_with('#')) {
      const std::size_t level = std::min(line.find_first_not_of('#'), line.size());
      outline.Open(level, line.substr(level));
    } else if (IsHeadingUnderline(line) && !previous.empty()) {
      outline.Open(line.starts_with('=') ? 1 : 2, previous);
    } else if (!has_cells) {
      outline.AddText(line);
    }
    previous = line;
  }
  return tables;
}

}  // namespace opcompat
