#include "report/sections/verify_section.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <string>
#include <utility>

#include "base/name_list.h"
#include "base/text.h"
#include "registry/dtype.h"
#include "report/dtype_grid.h"

namespace opcompat {
namespace {

CellState StateOfVerified(CellStatus status) {
  const std::string_view word = CellStatusName(status);
  if (status == CellStatus::kPass) return {"+", word, Tone::kGood};
  if (status == CellStatus::kFail) return {"X", word, Tone::kBad};
  return status == CellStatus::kNoKernel ? CellState{"-", word, Tone::kWarn}
                                         : CellState{"?", word, Tone::kMuted};
}

bool HasRun(const Cell& cell) {
  return cell.status == CellStatus::kPass || cell.status == CellStatus::kFail;
}

// The cells of one op.
struct OpResults {
  std::vector<const Cell*> cells{};
  std::set<std::string_view> attrs{};
  bool has_run = false, has_failed = false;
};

// Returns the ops that failed, then those that passed, then those of which nothing ran.
std::vector<OpResults> ResultsByOp(const std::vector<Cell>& cells) {
  std::map<std::string_view, OpResults> by_name;
  for (const Cell& cell : cells) {
    OpResults& op = by_name[cell.op];
    op.cells.push_back(&cell);
    op.attrs.insert(cell.attr);
    op.has_run |= HasRun(cell);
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
std::optional<SectionLine> WeakPassesLine(const std::vector<Cell>& cells) {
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

DtypeGrid GridOfResults(const std::vector<OpResults>& ops) {
  DtypeGrid grid;
  for (const OpResults& op : ops) {
    for (const Cell* cell : op.cells) {
      if (cell->dtype == pb::DT_INVALID) continue;
      grid.Set(op.attrs.size() > 1 ? cell->op + "." + cell->attr : cell->op, DtypeName(cell->dtype),
               StateOfVerified(cell->status), TooltipOf(*cell));
    }
  }
  return grid;
}

// Returns a line for each of the commonest reasons why cells are untested.
std::vector<SectionLine> UntestedReasons(const std::vector<Cell>& cells) {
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
    const std::vector<OpResults> ops = ResultsByOp(cells_);
    const auto count = [&](CellStatus status) {
      return std::ranges::count(cells_, status, &Cell::status);
    };
    content.answer.push_back(
        {.text =
             fmt::format("Ran {} of {}. By dtype: {} pass, {} fail, {} no-kernel, {} untested.",
                         std::ranges::count_if(ops, &OpResults::has_run), Count(ops.size(), "op"),
                         count(CellStatus::kPass), count(CellStatus::kFail),
                         count(CellStatus::kNoKernel), count(CellStatus::kUntested))});
    if (auto line = WeakPassesLine(cells_)) content.answer.push_back(*std::move(line));
    if (cases_) {
      content.answer.push_back(
          {.text = fmt::format("Recorded cases: {} passed, {} failed, {} untested.", cases_->passed,
                               cases_->failed, cases_->untested)});
    }
    content.tables.push_back({.grid = GridOfResults(ops)});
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
    }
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
