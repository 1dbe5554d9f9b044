#include "report/dtype_grid.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "base/text.h"
#include "registry/dtype.h"
#include "registry/dtype_table.h"
#include "report/escape.h"
#include "report/text/wrap.h"

namespace opcompat {
namespace {

// Columns come in the order of the table of dtypes. Any other dtype follows, under its own name.
auto FindKnownColumn(std::string_view dtype) {
  return std::ranges::find(kDtypeTable, DtypeFromName(dtype).value_or(pb::DT_INVALID),
                           &DtypeRow::dtype);
}

std::string NarrowColumnHeading(std::string_view dtype) {
  const auto* known = FindKnownColumn(dtype);
  if (known != kDtypeTable.end()) return std::string(known->abbreviation);
  constexpr std::string_view kFloat8 = "DT_FLOAT8_";
  return Printable(DtypeLabel(dtype.substr(dtype.starts_with(kFloat8) ? kFloat8.size() : 0)));
}

std::string PaintSymbol(const CellState& state, const Palette& palette) {
  if (state.tone == Tone::kGood) return palette.Good(state.symbol);
  if (state.tone == Tone::kMuted) return palette.Faint(state.symbol);
  if (state.tone == Tone::kBad) return palette.OfSeverity(Severity::kError, state.symbol);
  return palette.OfSeverity(state.tone == Tone::kWarn ? Severity::kWarning : Severity::kInfo,
                            state.symbol);
}

}  // namespace

std::string_view ToneClass(Tone tone) {
  constexpr std::array<std::string_view, 5> kClasses{"good", "bad", "warn", "note", "muted"};
  return kClasses.at(static_cast<std::size_t>(tone));
}

std::string DtypeLabel(std::string_view name) {
  return Lowercase(name.starts_with("DT_") ? name.substr(3) : name);
}

void DtypeGrid::Set(const std::string& row, const std::string& dtype, const CellState& state,
                    std::string detail) {
  const auto [slot, is_new] = row_positions_.try_emplace(row, rows_.size());
  if (is_new) rows_.push_back({.label = row});
  rows_[slot->second].cells.insert_or_assign(dtype, Cell{state, std::move(detail)});
}

const DtypeGrid::Cell* DtypeGrid::Row::Find(const std::string& dtype) const {
  const auto found = cells.find(dtype);
  return found == cells.end() ? nullptr : &found->second;
}

std::vector<std::string> DtypeGrid::Columns() const {
  std::set<std::string> used;
  for (const Row& row : rows_) {
    for (const auto& [dtype, cell] : row.cells) used.insert(dtype);
  }
  std::vector<std::string> columns(used.begin(), used.end());
  std::ranges::stable_sort(columns, {}, FindKnownColumn);
  return columns;
}

std::vector<DtypeGrid::LegendEntry> DtypeGrid::Legend() const {
  std::map<std::pair<Tone, std::string_view>, LegendEntry> by_state;
  for (const Row& row : rows_) {
    for (const auto& [dtype, cell] : row.cells) {
      const std::pair key(cell.state.tone, cell.state.word);
      ++by_state.try_emplace(key, LegendEntry{cell.state, 0}).first->second.count;
    }
  }
  std::vector<LegendEntry> legend;
  legend.reserve(by_state.size());
  for (const auto& [key, entry] : by_state) legend.push_back(entry);
  return legend;
}

GridExcerpt DtypeGrid::Excerpt() const {
  constexpr std::size_t kMostRows = 40;
  if (rows_.size() <= kMostRows) return {*this};
  DtypeGrid bad_rows;
  std::string_view bad_word;
  for (const Row& row : rows_) {
    const auto bad = std::ranges::find(row.cells, Tone::kBad,
                                       [](const auto& entry) { return entry.second.state.tone; });
    if (bad == row.cells.end()) continue;
    bad_word = bad->second.state.word;
    for (const auto& [dtype, cell] : row.cells) bad_rows.Set(row.label, dtype, cell.state);
  }
  constexpr std::string_view kWaysToSeeIt =
      "Narrow it with --op or --dtype, or see it all with --verbose or --format html.";
  if (bad_rows.rows_.empty() || bad_rows.rows_.size() > kMostRows) {
    return {.note = fmt::format("The table has {} rows. {}", rows_.size(), kWaysToSeeIt)};
  }
  return {bad_rows, fmt::format("The table has {} rows, and only those with '{}' are shown. {}",
                                rows_.size(), bad_word, kWaysToSeeIt)};
}

std::string DtypeGrid::TextOfColumns(const std::vector<std::string>& columns,
                                     std::size_t label_width, const Palette& palette) const {
  std::vector<std::string> headings(columns.size());
  std::ranges::transform(columns, headings.begin(), NarrowColumnHeading);
  std::string text = std::string(label_width + 2, ' ') + palette.Bold(Join(headings, " ")) + "\n";
  for (const Row& row : rows_) {
    std::string cells;
    for (std::size_t column = 0; column < columns.size(); ++column) {
      const Cell* cell = row.Find(columns[column]);
      const std::size_t room = headings[column].size();
      cells.append((room + 1) / 2, ' ');
      cells += cell == nullptr ? " " : PaintSymbol(cell->state, palette);
      cells.append(room / 2, ' ');
    }
    cells.erase(cells.find_last_not_of(' ') + 1);
    if (!cells.empty()) text += fmt::format("{:{}} {}\n", Printable(row.label), label_width, cells);
  }
  return text;
}

std::string DtypeGrid::Text(const Palette& palette) const {
  if (rows_.empty()) return "";
  // One very long name must not widen every line.
  constexpr std::size_t kWidestLabel = 50;
  std::size_t label_width = 0;
  for (const Row& row : rows_) label_width = std::max(label_width, Printable(row.label).size());
  label_width = std::min(label_width, kWidestLabel);

  std::string text;
  std::vector<std::string> columns;
  std::size_t width = label_width + 1;
  for (const std::string& dtype : Columns()) {
    const std::size_t room = NarrowColumnHeading(dtype).size() + 1;
    if (!columns.empty() && width + room > kTextWidth) {
      text += TextOfColumns(std::exchange(columns, {}), label_width, palette) + "\n";
      width = label_width + 1;
    }
    columns.push_back(dtype);
    width += room;
  }
  text += TextOfColumns(columns, label_width, palette);
  std::vector<std::string> legend;
  for (const auto& [state, count] : Legend()) {
    legend.push_back(fmt::format("{} {} ({})", PaintSymbol(state, palette), state.word, count));
  }
  return text + Join(legend, "   ") + "\n";
}

std::string DtypeGrid::Markdown() const {
  if (rows_.empty()) return "";
  const std::vector<std::string> columns = Columns();
  std::string text = "| op |";
  std::string rule = "|:--|";
  for (const std::string& dtype : columns) {
    text += fmt::format(" {} |", EscapeMarkdown(DtypeLabel(dtype)));
    rule += ":-:|";
  }
  text += "\n" + rule + "\n";
  for (const Row& row : rows_) {
    text += fmt::format("| {} |", MarkdownCodeInCell(row.label));
    for (const std::string& dtype : columns) {
      const Cell* cell = row.Find(dtype);
      text += cell == nullptr ? " |" : fmt::format(" {} |", EscapeMarkdown(cell->state.symbol));
    }
    text += "\n";
  }
  std::vector<std::string> legend;
  for (const auto& [state, count] : Legend()) {
    legend.push_back(fmt::format("{} {} ({})", MarkdownCode(state.symbol), state.word, count));
  }
  return text + "\n" + Join(legend, ", ") + "\n";
}

std::string DtypeGrid::Html() const {
  if (rows_.empty()) return "";
  std::string html = "<p class=\"legend\">";
  for (const auto& [state, count] : Legend()) {
    html += fmt::format("<span class=\"badge {}\">{}</span> {} ({}) ", ToneClass(state.tone),
                        EscapeHtml(state.symbol), EscapeHtml(state.word), count);
  }
  html += "</p>\n<div class=\"scroll\"><table class=\"grid\">\n<thead><tr><th>op</th>";
  const std::vector<std::string> columns = Columns();
  for (const std::string& dtype : columns) {
    html += fmt::format("<th scope=\"col\"><span>{}</span></th>", EscapeHtml(DtypeLabel(dtype)));
  }
  html += "</tr></thead>\n<tbody>\n";
  for (const Row& row : rows_) {
    html += fmt::format(R"(<tr data-row="{0}"><th scope="row">{0}</th>)", EscapeHtml(row.label));
    for (const std::string& dtype : columns) {
      const Cell* cell = row.Find(dtype);
      if (cell == nullptr) {
        html += "<td></td>";
        continue;
      }
      const std::string tooltip =
          fmt::format("{}, {}: {}{}", row.label, DtypeLabel(dtype), cell->state.word,
                      cell->detail.empty() ? "" : " (" + cell->detail + ")");
      html += fmt::format(R"(<td class="{}" title="{}">{}</td>)", ToneClass(cell->state.tone),
                          EscapeHtml(tooltip), EscapeHtml(cell->state.symbol));
    }
    html += "</tr>\n";
  }
  return html + "</tbody>\n</table></div>\n";
}

}  // namespace opcompat
