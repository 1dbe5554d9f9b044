#include "report/changelog/grid.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "base/text.h"
#include "compat/rules.h"
#include "registry/dtype.h"
#include "registry/op_def.h"
#include "report/changelog/notes.h"

namespace opcompat {
namespace {

constexpr CellState kGainedCell{"+", "gained", Tone::kGood};
constexpr CellState kLostCell{"\u2212", "lost", Tone::kBad};
constexpr CellState kUndoneCell{"\u00b1", "changed and changed back", Tone::kWarn};
constexpr CellState kKeptCell{"\u00b7", "also allowed", Tone::kMuted};

// What happened to one dtype of one attr.
struct DtypeFate {
  int gains = 0, losses = 0;
  std::vector<std::string> story{};

  const CellState& State() const {
    if (gains == losses) return kUndoneCell;
    return gains > losses ? kGainedCell : kLostCell;
  }
};

struct AttrFate {
  std::string label{};
  std::map<std::string, DtypeFate> dtypes{};
  // The attr as it was after the last change to its dtypes.
  const pb::AttrDef* attr = nullptr;
  bool has_loss = false;
};

std::map<std::string, AttrFate> FollowTypeAttrs(const Changelog& changelog) {
  std::map<std::string, AttrFate> fates;
  for (const ChangelogStep& step : changelog.steps) {
    for (const Change& change : step.changes) {
      const bool is_loss = change.finding.rule == &kDtypeRemoved;
      for (const std::string& dtype : ChangedDtypes(change.finding)) {
        AttrFate& row = fates[TypeAttrLabel(change.finding)];
        row.attr = FindAttr(*change.op, change.finding.subject);
        row.has_loss = row.has_loss || is_loss;
        DtypeFate& cell = row.dtypes[dtype];
        ++(is_loss ? cell.losses : cell.gains);
        cell.story.push_back(fmt::format("{} in {}", is_loss ? "lost" : "gained", step.to));
      }
    }
  }
  return fates;
}

// Attrs whose changes touch the same dtypes stay together.
std::vector<AttrFate> RarestFirst(const std::map<std::string, AttrFate>& fates) {
  std::map<std::pair<bool, std::vector<std::string>>, std::vector<AttrFate>> by_pattern;
  for (const auto& [label, row] : fates) {
    std::vector<std::string> dtypes;
    for (const auto& [dtype, cell] : row.dtypes) dtypes.push_back(dtype);
    by_pattern[{row.has_loss, dtypes}].emplace_back(row).label = label;
  }
  std::vector<std::vector<AttrFate>> groups;
  groups.reserve(by_pattern.size());
  for (auto& [pattern, group] : by_pattern) groups.push_back(std::move(group));
  std::ranges::sort(groups, {}, [](const std::vector<AttrFate>& group) {
    return std::tuple(!group[0].has_loss, group.size(), group[0].label);
  });
  std::vector<AttrFate> rows;
  for (std::vector<AttrFate>& group : groups) std::ranges::move(group, std::back_inserter(rows));
  return rows;
}

}  // namespace

DtypeGrid GridOfDtypeChanges(const Changelog& changelog) {
  const std::vector<AttrFate> rows = RarestFirst(FollowTypeAttrs(changelog));
  std::set<std::string> columns;
  for (const AttrFate& row : rows) {
    for (const auto& [dtype, cell] : row.dtypes) columns.insert(dtype);
  }
  DtypeGrid grid;
  for (const AttrFate& row : rows) {
    for (const pb::DataType dtype : AllowedDtypes(*row.attr)) {
      if (columns.contains(DtypeName(dtype))) grid.Set(row.label, DtypeName(dtype), kKeptCell);
    }
    for (const auto& [dtype, cell] : row.dtypes) {
      grid.Set(row.label, dtype, cell.State(),
               changelog.steps.size() > 1 ? Join(cell.story, ", ") : "");
    }
  }
  return grid;
}

}  // namespace opcompat
