#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "coverage/text_table.h"

namespace opcompat {
namespace {

char CsvSeparatorOf(std::string_view header) {
  constexpr std::string_view kSeparators = ",;\t";
  return *std::ranges::max_element(
      kSeparators, {}, [&](char separator) { return std::ranges::count(header, separator); });
}

// Removes one record from the front of `text`, and adds the line ends in it to `line`.
std::vector<std::string> TakeCsvRecord(std::string_view& text, char separator, int& line,
                                       const std::string& path) {
  const int first_line = line;
  std::vector<std::string> cells(1);
  bool is_quoted = false;
  while (!text.empty()) {
    const char next = text.front();
    text.remove_prefix(1);
    if (next == '\n') ++line;
    if (is_quoted && next == '"') {
      is_quoted = text.starts_with('"');
      if (!is_quoted) continue;
      cells.back() += '"';
      text.remove_prefix(1);
    } else if (next == '"' && cells.back().empty()) {
      is_quoted = true;
    } else if (!is_quoted && next == separator) {
      cells.emplace_back();
    } else if (!is_quoted && next == '\n') {
      break;
    } else if (next != ' ' || !cells.back().empty()) {
      cells.back() += next;
    }
  }
  if (is_quoted) throw Error("{}:{}: this quote is never closed", path, first_line);
  for (std::string& cell : cells) cell = std::string(Trim(cell));
  return cells;
}

}  // namespace

TextTable ReadCsvTable(std::string_view text, const std::string& path) {
  TextTable table;
  char separator = ',';
  for (int line = 1; !text.empty();) {
    const std::string_view ahead = text.substr(0, text.find('\n'));
    // "#" is also the header of a column of row numbers.
    const bool is_header = table.header.empty() && ahead.find_first_of(",;\t") == 1;
    if (Trim(ahead).empty() || (ahead.starts_with('#') && !is_header)) {
      text.remove_prefix(std::min(ahead.size() + 1, text.size()));
      ++line;
    } else if (table.header.empty()) {
      separator = CsvSeparatorOf(ahead);
      table.header = TakeCsvRecord(text, separator, line, path);
    } else {
      TextTable::Row& row = table.rows.emplace_back();
      row.line = line;
      row.cells = TakeCsvRecord(text, separator, line, path);
    }
  }
  return table;
}

}  // namespace opcompat
