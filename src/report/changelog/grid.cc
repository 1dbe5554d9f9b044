#include "report/changelog/grid.h"

#include <fmt/core.h>

#include <map>
#include <set>
#include <string>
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
  std::map<std::string, DtypeFate> dtypes{};
  // As its last change of dtypes left it.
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

}  // namespace

DtypeGrid GridOfDtypeChanges(const Changelog& changelog) {
  const std::map<std::string, AttrFate> fates = FollowTypeAttrs(changelog);
  std::set<std::string> columns;
  for (const auto& [label, row] : fates) {
    for (const auto& [dtype, cell] : row.dtypes) columns.insert(dtype);
  }
  DtypeGrid grid;
  for (const bool has_loss : {true, false}) {
    for (const auto& [label, row] : fates) {
      if (row.has_loss != has_loss) continue;
      for (const pb::DataType dtype : AllowedDtypes(*row.attr)) {
        if (columns.contains(DtypeName(dtype))) grid.Set(label, DtypeName(dtype), kKeptCell);
      }
      for (const auto& [dtype, cell] : row.dtypes) {
        grid.Set(label, dtype, cell.State(),
                 changelog.steps.size() > 1 ? Join(cell.story, ", ") : "");
      }
    }
  }
  return grid;
}

}  // namespace opcompat
