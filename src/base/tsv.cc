#include "base/tsv.h"

#include <algorithm>

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"

namespace opcompat {
namespace {

std::vector<std::string_view> TsvCells(std::string_view line) {
  if (line.ends_with('\r')) line.remove_suffix(1);
  std::vector<std::string_view> cells = Split(line, '\t');
  // Split leaves out an empty last cell.
  cells.resize(std::ranges::count(line, '\t') + 1);
  return cells;
}

}  // namespace

std::vector<TsvRow> ParseTsv(std::string_view bytes, const std::string& path,
                             const std::vector<std::string>& required) {
  const std::vector<std::string_view> lines = Split(AsText(bytes, path), '\n');
  if (lines.empty()) throw Error("{}: the file is empty", path);
  const std::vector<std::string_view> columns = TsvCells(lines[0]);
  for (const std::string& column : required) {
    if (std::ranges::count(columns, column) == 0) {
      throw Error("{}:1: the column '{}' is missing", path, column);
    }
  }
  std::vector<TsvRow> rows;
  for (std::size_t line = 1; line < lines.size(); ++line) {
    const std::vector<std::string_view> cells = TsvCells(lines[line]);
    if (cells.size() != columns.size()) {
      throw Error("{}:{}: expected {}, but found {}", path, line + 1,
                  Count(columns.size(), "tab-separated cell"), cells.size());
    }
    TsvRow& row = rows.emplace_back();
    for (std::size_t column = 0; column < columns.size(); ++column) {
      row.emplace(columns[column], cells[column]);
    }
  }
  return rows;
}

std::vector<TsvRow> ReadTsv(const std::string& path, const std::vector<std::string>& required) {
  return ParseTsv(ReadFile(path), DisplayPath(path), required);
}

}  // namespace opcompat
