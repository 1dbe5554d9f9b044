#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "report/palette.h"

namespace opcompat {

// A colour with a meaning.
enum class Tone { kGood, kBad, kWarn, kNote, kMuted };

// Returns the tone's class in page.css.
std::string_view ToneClass(Tone tone);

// Returns "bfloat16" for "DT_BFLOAT16".
std::string DtypeLabel(std::string_view name);

// What a cell shows. The symbol is one character wide, and tells states apart without colour. The
// grid does not copy the two strings, so they must be constants.
struct CellState {
  std::string_view symbol, word;
  Tone tone;
};

struct GridExcerpt;

// A table of ops by dtypes. Rows come in the order in which they were first set. There is a column
// for each dtype that has a cell, with related dtypes together. The grid takes text that is not
// escaped. An empty grid is written as "".
class DtypeGrid {
 public:
  struct LegendEntry {
    CellState state;
    std::size_t count;
  };

  // Sets or replaces a cell. `row` is the op, with its attr where that helps: "Cast.SrcT". `dtype`
  // is a DT_ name. `detail` is added to the cell's tooltip.
  void Set(const std::string& row, const std::string& dtype, const CellState& state,
           std::string detail = {});

  std::size_t row_count() const { return rows_.size(); }

  // Returns how many cells are in each state.
  std::vector<LegendEntry> Legend() const;

  // Returns as much of the grid as a short report has room for: all of it, or else the rows with a
  // cell of the tone kBad, or else nothing.
  GridExcerpt Excerpt() const;

  // Each of these includes the legend. Text that would be too wide is split into several tables.
  std::string Text(const Palette& palette) const;
  std::string Markdown() const;
  // Returns a fragment for the body of an HtmlPage. Each `tr` has its label in `data-row`.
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

  std::vector<std::string> Columns() const;
  std::string TextOfColumns(const std::vector<std::string>& columns, std::size_t label_width,
                            const Palette& palette) const;

  std::vector<Row> rows_;
  std::map<std::string, std::size_t> row_positions_;
};

struct GridExcerpt {
  DtypeGrid grid{};
  // Says which rows were left out and how to see them. Empty if there are none.
  std::string note{};
};

}  // namespace opcompat
