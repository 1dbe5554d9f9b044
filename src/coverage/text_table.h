#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace opcompat {

// A table of a Markdown or CSV file. Its cells are plain text, without markup or quotes.
struct TextTable {
  struct Row {
    std::vector<std::string> cells{};
    int line = 0;

    // A row may have fewer cells than the header. The missing ones are empty.
    std::string_view Cell(std::size_t column) const {
      return column < cells.size() ? std::string_view(cells[column]) : std::string_view();
    }
  };

  // The Markdown heading above the table, or "".
  std::string title{};
  // The title and the headings that it stands under, nearest first.
  std::vector<std::string> headings{};
  // The last few lines of text between the title or the previous table and this one.
  std::vector<std::string> lead_in{};
  std::vector<std::string> header{};
  std::vector<Row> rows{};
};

// Returns the tables of a Markdown text, except those in comments and in code blocks. Text that is
// struck out is dropped.
std::vector<TextTable> ReadMarkdownTables(std::string_view text);

// The first line that is neither blank nor a `#` comment is the header, and decides whether commas,
// semicolons or tabs separate the cells. Throws if a quote is never closed.
TextTable ReadCsvTable(std::string_view text, const std::string& path);

}  // namespace opcompat
