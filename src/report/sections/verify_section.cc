#include "report/sections/verify_section.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <span>
#include <string>
#include <utility>

#include "base/name_list.h"
#include "base/text.h"
#include "registry/dtype.h"
#include "report/sections/mode_table.h"

namespace opcompat {
namespace {

// The cells of one op.
struct OpResults {
  std::vector<const Cell*> cells{};
  std::set<std::string_view> attrs{};
  bool has_run = false, has_failed = false;
};

// Returns the ops that failed, then those that passed, then those of which nothing ran.
std::vector<OpResults> ResultsByOp(std::span<const Cell> cells) {
  std::map<std::string_view, OpResults> by_name;
  for (const Cell& cell : cells) {
    OpResults& op = by_name[cell.op];
    op.cells.push_back(&cell);
    op.attrs.insert(cell.attr);
    op.has_run |= cell.has_run;
    op.has_failed |= cell.status == CellStatus::kFail;
  }
  std::vector<OpResults> ops;
  ops.reserve(by_name.size());
  for (auto& [name, op] : by_name) ops.push_back(std::move(op));
  std::ranges::stable_sort(ops, std::greater(), [](const OpResults& op) {
    return std::pair(op.has_failed, op.has_run);
  });
  return ops;
}

std::string TooltipOf(const Cell& cell) {
  std::vector<std::string> parts;
  if (cell.max_ulp) parts.push_back(fmt::format("at most {:.3g} ULP", *cell.max_ulp));
  if (!cell.reason.empty()) parts.push_back(cell.reason);
  if (cell.basis != CellBasis::kNone)
    parts.push_back(fmt::format("basis: {}", CellBasisName(cell.basis)));
  return Join(parts, "; ");
}

// Comparing an op with itself in other dtypes misses a fault that they all share.
std::optional<SectionLine> WeakPassesLine(std::span<const Cell> cells) {
  std::size_t count = 0;
  std::set<std::string_view> ops;
  for (const Cell& cell : cells) {
    if (cell.status != CellStatus::kPass || cell.basis != CellBasis::kCrossDtype) continue;
    ++count;
    ops.insert(cell.op);
  }
  if (count == 0) return std::nullopt;
  return SectionLine{
      .text = fmt::format("{} of the passes, in {}, had no reference: the op's dtypes were only "
                          "compared with each other.",
                          count, Count(ops.size(), "op"))};
}

std::string CountsOf(std::span<const Cell> cells, const std::vector<OpResults>& ops) {
  const auto count = [&](CellStatus status) {
    return std::ranges::count(cells, status, &Cell::status);
  };
  return fmt::format("Ran {} of {}. By dtype: {} pass, {} fail, {} no-kernel, {} untested.",
                     std::ranges::count_if(ops, &OpResults::has_run), Count(ops.size(), "op"),
                     count(CellStatus::kPass), count(CellStatus::kFail),
                     count(CellStatus::kNoKernel), count(CellStatus::kUntested));
}

// Returns what a pass in this mode does not show, or "".
std::string LimitOfMode(std::span<const Cell> cells) {
  if (cells.front().mode == Mode::kGraph)
    return " A pass shows only that the graph optimizer keeps the result, and not that it is "
           "right.";
  const auto sampled = std::ranges::count_if(
      cells, [](const Cell& cell) { return cell.status == CellStatus::kPass && cell.is_sampled; });
  return sampled == 0
             ? ""
             : fmt::format(" {} of the passes rest on a sample of the cases; --thorough runs all.",
                           sampled);
}

std::size_t CountShapeChecks(std::span<const Cell> cells) {
  std::set<std::string_view> ops;
  for (const Cell& cell : cells) {
    if (cell.has_shape_check) ops.insert(cell.op);
  }
  return ops.size();
}

// The cells of each mode are next to each other.
std::vector<std::span<const Cell>> SplitByMode(std::span<const Cell> cells) {
  std::vector<std::span<const Cell>> parts;
  while (!cells.empty()) {
    const auto count = std::ranges::count(cells, cells.front().mode, &Cell::mode);
    parts.push_back(cells.first(count));
    cells = cells.subspan(count);
  }
  return parts;
}

DtypeGrid GridOfResults(const std::vector<OpResults>& ops) {
  DtypeGrid grid;
  for (const OpResults& op : ops) {
    for (const Cell* cell : op.cells) {
      if (cell->dtype == pb::DT_INVALID) continue;
      grid.Set(op.attrs.size() > 1 ? cell->op + "." + cell->attr : cell->op, DtypeName(cell->dtype),
               StateOfVerified(*cell), TooltipOf(*cell));
    }
  }
  return grid;
}

// Returns a line for each of the commonest reasons why cells are untested.
std::vector<SectionLine> UntestedReasons(std::span<const Cell> cells) {
  constexpr std::size_t kMostReasons = 6, kMostNamed = 4;
  std::map<std::string, std::set<std::string>> ops_by_reason;
  for (const Cell& cell : cells) {
    if (cell.status == CellStatus::kUntested) ops_by_reason[cell.reason].insert(cell.op);
  }
  std::vector<std::pair<std::string, std::set<std::string>>> reasons(ops_by_reason.begin(),
                                                                     ops_by_reason.end());
  std::ranges::stable_sort(reasons, std::greater(), [](auto& each) { return each.second.size(); });
  std::vector<SectionLine> lines;
  for (std::size_t index = 0; index < std::min(reasons.size(), kMostReasons); ++index) {
    const auto& [reason, ops] = reasons[index];
    lines.push_back(
        {.text = fmt::format("Untested in {}: {}.",
                             JoinFirstFew({ops.begin(), ops.end()}, kMostNamed), reason)});
  }
  if (reasons.size() > kMostReasons) lines.push_back({.text = "--format json gives every reason."});
  return lines;
}

class VerifySection : public Section {
 public:
  VerifySection(std::vector<Cell> cells, std::optional<CaseTally> cases)
      : cells_(std::move(cells)), cases_(cases) {}

  void AddTo(SectionContent& content) const override {
    const std::vector<std::span<const Cell>> modes = SplitByMode(cells_);
    if (modes.empty()) content.answer.push_back({.text = CountsOf({}, {})});
    for (const std::span<const Cell> cells : modes) {
      const std::vector<OpResults> ops = ResultsByOp(cells);
      const std::string mode(modes.size() > 1 ? ModeName(cells.front().mode.value()) : "");
      content.answer.push_back({mode, CountsOf(cells, ops) + (cases_ ? "" : LimitOfMode(cells))});
      content.tables.push_back({mode.empty() ? "" : "Mode " + mode, GridOfResults(ops)});
    }
    if (modes.size() > 1) {
      const DtypeGrid differences = GridOfModeDifferences(cells_);
      content.tables.push_back({"Where the modes differ", differences});
      if (differences.row_count() == 0)
        content.answer.push_back({.text = "No cell's result depends on the mode."});
    }
    if (auto line = WeakPassesLine(cells_)) content.answer.push_back(*std::move(line));
    if (const std::size_t count = CountShapeChecks(cells_); count > 0) {
      content.answer.push_back(
          {.text = fmt::format("Compared the shape functions of {} with their kernels' outputs.",
                               Count(count, "op"))});
    }
    if (cases_) {
      content.answer.push_back(
          {.text = fmt::format("Recorded cases: {} passed, {} failed, {} untested.", cases_->passed,
                               cases_->failed, cases_->untested)});
    }
    for (SectionLine& line : UntestedReasons(cells_)) content.remarks.push_back(std::move(line));
  }

  void AddToJson(nlohmann::ordered_json& report) const override {
    using Json = nlohmann::ordered_json;
    Json& cells = report["cells"] = Json::array();
    for (const Cell& cell : cells_) {
      cells.push_back(
          {{"op", cell.op},
           {"attr", cell.attr},
           {"dtype", DtypeName(cell.dtype)},
           {"status", CellStatusName(cell.status)},
           {"basis", cell.basis == CellBasis::kNone ? Json() : Json(CellBasisName(cell.basis))},
           {"max_ulp", cell.max_ulp ? Json(*cell.max_ulp) : Json()},
           {"reason", cell.reason}});
      if (cell.mode) cells.back()["mode"] = ModeName(*cell.mode);
    }
    if (!cells_.empty() && cells_.front().mode)
      report["shape_functions"] = CountShapeChecks(cells_);
    if (!cases_) return;
    report["cases"] = {
        {"passed", cases_->passed}, {"failed", cases_->failed}, {"untested", cases_->untested}};
  }

 private:
  std::vector<Cell> cells_;
  std::optional<CaseTally> cases_;
};

}  // namespace

std::shared_ptr<const Section> MakeVerifySection(std::vector<Cell> cells,
                                                 std::optional<CaseTally> cases) {
  return std::make_shared<VerifySection>(std::move(cells), cases);
}

}  // namespace opcompat
