#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "report/palette.h"

namespace opcompat {

// A colour with a meaning; each is a class of HtmlPage.
enum class Tone { kGood, kBad, kWarn, kNote, kMuted };

// What a cell can say. The symbol is one character wide, and tells states apart without colour.
// Both are constants of the program: the grid does not copy them.
struct CellState {
  std::string_view symbol, word;
  Tone tone;
};

// A table of ops by dtypes. Rows come in the order of their first cell; the columns are the dtypes
// that have a cell, related ones together. Its strings are raw. An empty grid renders as "".
class DtypeGrid {
 public:
  // `row` is the op, with its attr where that helps: "Cast.SrcT". `dtype` is a DT_ name. `detail`
  // ends the cell's tooltip, after its row, dtype and word. Replaces what the cell held.
  void Set(const std::string& row, const std::string& dtype, const CellState& state,
           std::string detail = {});

  std::size_t row_count() const { return rows_.size(); }

  // Each has a legend that counts the cells in each state.
  std::string Text(const Palette& palette) const;
  std::string Markdown() const;
  // For the body of an HtmlPage. A script can filter on `.grid tr[data-row="ROW"]`.
  std::string Html() const;

 private:
  struct Cell {
    CellState state;
    std::string detail;
  };
  struct Row {
    std::string label{};
    std::map<std::string, Cell> cells{};

    const Cell* Find(const std::string& dtype) const;
  };
  struct LegendEntry {
    CellState state;
    std::size_t count;
  };

  std::vector<std::string> Columns() const;
  std::vector<LegendEntry> Legend() const;

  std::vector<Row> rows_;
  std::map<std::string, std::size_t> row_positions_;
};

}  // namespace opcompat
