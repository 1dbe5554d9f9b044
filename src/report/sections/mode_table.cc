#include "report/sections/mode_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "base/name_list.h"
#include "registry/dtype.h"

namespace opcompat {
namespace {

using CellsByMode = std::vector<const Cell*>;

bool ModesDiffer(const CellsByMode& cells) {
  std::set<CellStatus> statuses;
  for (const Cell* cell : cells) {
    if (cell->mode != Mode::kGraph) {
      statuses.insert(cell->status);
    } else if (cell->status == CellStatus::kFail) {
      return true;
    }
  }
  // A cell that one mode lacks a kernel for and another cannot test shows nothing.
  return statuses.size() > 1 &&
         (statuses.contains(CellStatus::kPass) || statuses.contains(CellStatus::kFail));
}

}  // namespace

CellState StateOfVerified(const Cell& cell) {
  const std::string_view word = CellStatusName(cell.status);
  if (cell.status == CellStatus::kFail) return {"X", word, Tone::kBad};
  if (cell.status == CellStatus::kNoKernel) return {"-", word, Tone::kWarn};
  if (cell.status == CellStatus::kUntested) return {"?", word, Tone::kMuted};
  if (cell.basis == CellBasis::kCrossDtype) return {"~", "agrees with other dtypes", Tone::kNote};
  if (cell.basis == CellBasis::kUnoptimized) return {"=", "same when optimized", Tone::kNote};
  return {"+", word, Tone::kGood};
}

DtypeGrid GridOfModeDifferences(std::span<const Cell> cells) {
  std::map<std::tuple<std::string_view, std::string_view, pb::DataType>, CellsByMode> by_dtype;
  std::map<std::string_view, std::set<std::string_view>> attrs_of_op;
  for (const Cell& cell : cells) {
    by_dtype[{cell.op, cell.attr, cell.dtype}].push_back(&cell);
    attrs_of_op[cell.op].insert(cell.attr);
  }
  // The key is an op, with its attr if it has several, and the marks of its modes.
  std::map<std::pair<std::string, std::string>, std::vector<const CellsByMode*>> rows;
  for (const auto& [key, by_mode] : by_dtype) {
    if (!ModesDiffer(by_mode)) continue;
    const Cell& first = *by_mode.front();
    std::string marks;
    for (const Cell* cell : by_mode) marks += StateOfVerified(*cell).symbol;
    rows[{attrs_of_op[first.op].size() > 1 ? first.op + "." + first.attr : first.op, marks}]
        .push_back(&by_mode);
  }
  DtypeGrid grid;
  for (const auto& [key, alike] : rows) {
    constexpr std::size_t kMostNamed = 3;
    std::vector<std::string> dtypes;
    for (const CellsByMode* by_mode : alike)
      dtypes.push_back(DtypeShortName(by_mode->front()->dtype));
    const std::string label = fmt::format("{} in {}", key.first, JoinFirstFew(dtypes, kMostNamed));
    for (const Cell* cell : *alike.front())
      grid.Set(label, std::string(ModeName(cell->mode.value())), StateOfVerified(*cell),
               cell->reason);
  }
  return grid;
}

}  // namespace opcompat
