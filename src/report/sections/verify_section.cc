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
#include "kernels/dtype_traits.h"
#include "registry/dtype.h"
#include "report/dtype_grid.h"
#include "report/escape.h"

namespace opcompat {
namespace {

// With more ops than this, those of which nothing ran get no row.
constexpr std::size_t kMostOpsInFull = 40;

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

bool IsCommonDtype(pb::DataType dtype) {
  using enum DtypeKind;
  const DtypeKind kind = KindOf(dtype);
  return kind != kQuantized && kind != kFloat8 && kind != kNarrowInt && kind != kHandle;
}

class VerifySection : public Section {
 public:
  VerifySection(std::vector<Cell> cells, std::optional<CaseTally> cases)
      : cells_(std::move(cells)), cases_(cases) {}

  std::string Text(const Palette& palette) const override {
    std::string text = Grid(true).Text(palette);
    if (!text.empty() && OpCount() > kMostOpsInFull) {
      text += "Rare dtypes in which nothing fails are left out; --format html shows them.\n";
    }
    if (!text.empty()) text += "\n";
    for (const std::string& line : Lines()) text += Printable(line) + "\n";
    return text;
  }

  std::string Markdown() const override {
    std::string text = Grid().Markdown() + "\n";
    for (const std::string& line : Lines()) text += "- " + EscapeMarkdown(line) + "\n";
    return text;
  }

  std::string Html() const override {
    std::string text = "<ul>\n";
    for (const std::string& line : Lines()) text += "<li>" + EscapeHtml(line) + "</li>\n";
    return text + "</ul>\n" + Grid().Html();
  }

  void AddToJson(nlohmann::ordered_json& report) const override {
    using Json = nlohmann::ordered_json;
    Json& cells = report["cells"] = Json::array();
    for (const Cell& cell : cells_) {
      cells.push_back({{"op", cell.op},
                       {"attr", cell.attr},
                       {"dtype", DtypeName(cell.dtype)},
                       {"status", CellStatusName(cell.status)},
                       {"max_ulp", cell.max_ulp ? Json(*cell.max_ulp) : Json()},
                       {"reason", cell.reason}});
    }
    if (!cases_) return;
    report["cases"] = {
        {"passed", cases_->passed}, {"failed", cases_->failed}, {"untested", cases_->untested}};
  }

 private:
  std::size_t OpCount() const {
    std::set<std::string_view> ops;
    for (const Cell& cell : cells_) ops.insert(cell.op);
    return ops.size();
  }

  // `is_narrow` is for a terminal: of many ops, it shows rare dtypes only if one fails in them.
  DtypeGrid Grid(bool is_narrow = false) const {
    const bool is_large = OpCount() > kMostOpsInFull;
    std::map<std::string, std::set<std::string>> attrs;
    std::set<std::string> ran;
    for (const Cell& cell : cells_) {
      attrs[cell.op].insert(cell.attr);
      if (HasRun(cell)) ran.insert(cell.op);
    }
    std::set<pb::DataType> failing;
    for (const Cell& cell : cells_) {
      if (cell.status == CellStatus::kFail) failing.insert(cell.dtype);
    }
    DtypeGrid grid;
    for (const Cell& cell : cells_) {
      const bool has_column =
          !is_narrow || IsCommonDtype(cell.dtype) || failing.contains(cell.dtype);
      if (cell.dtype == pb::DT_INVALID || (is_large && (!ran.contains(cell.op) || !has_column)))
        continue;
      std::string detail = cell.max_ulp ? fmt::format("at most {:.3g} ULP", *cell.max_ulp) : "";
      if (!cell.reason.empty()) detail += (detail.empty() ? "" : "; ") + cell.reason;
      grid.Set(attrs[cell.op].size() > 1 ? cell.op + "." + cell.attr : cell.op,
               DtypeName(cell.dtype), StateOfVerified(cell.status), detail);
    }
    return grid;
  }

  // The totals, then the commonest reasons for which cells are untested.
  std::vector<std::string> Lines() const {
    constexpr std::size_t kMostReasons = 6, kMostNamed = 4;
    std::map<CellStatus, std::size_t> totals;
    std::map<std::string, std::set<std::string>> ops_by_reason;
    std::set<std::string> ran;
    for (const Cell& cell : cells_) {
      ++totals[cell.status];
      if (HasRun(cell)) ran.insert(cell.op);
      if (cell.status == CellStatus::kUntested) ops_by_reason[cell.reason].insert(cell.op);
    }
    std::vector<std::string> lines{fmt::format(
        "Ran {} of {}. By dtype: {} pass, {} fail, {} no-kernel, {} untested.", ran.size(),
        Count(OpCount(), "op"), totals[CellStatus::kPass], totals[CellStatus::kFail],
        totals[CellStatus::kNoKernel], totals[CellStatus::kUntested])};
    if (cases_) {
      lines.push_back(fmt::format("Recorded cases: {} passed, {} failed, {} untested.",
                                  cases_->passed, cases_->failed, cases_->untested));
    }
    std::vector<std::pair<std::string, std::set<std::string>>> reasons(ops_by_reason.begin(),
                                                                       ops_by_reason.end());
    std::ranges::stable_sort(reasons, std::greater(),
                             [](auto& each) { return each.second.size(); });
    for (std::size_t n = 0; n < std::min(reasons.size(), kMostReasons); ++n) {
      const auto& [reason, ops] = reasons[n];
      lines.push_back(fmt::format("Untested in {}: {}.",
                                  JoinFirstFew({ops.begin(), ops.end()}, kMostNamed), reason));
    }
    if (reasons.size() > kMostReasons) lines.emplace_back("--format json gives every reason.");
    return lines;
  }

  std::vector<Cell> cells_;
  std::optional<CaseTally> cases_;
};

}  // namespace

std::shared_ptr<const Section> MakeVerifySection(std::vector<Cell> cells,
                                                 std::optional<CaseTally> cases) {
  return std::make_shared<VerifySection>(std::move(cells), cases);
}

}  // namespace opcompat
