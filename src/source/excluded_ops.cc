// The methods of Sources that keep track of the ops that are excluded by name.

#include <tuple>

#include "base/text.h"
#include "compat/unknown_parts.h"
#include "extract/extract_rules.h"
#include "source/sources.h"

namespace opcompat {

void Sources::RecordExcludedOps(const std::vector<OpEntry>& ops) const {
  // The two sides of a change are read at once. Today's path wins, as it has no revision in front.
  const auto rank = [](const Location& place) {
    return std::tuple(place.path.size(), place.path, place.line);
  };
  const std::scoped_lock lock(report_mutex_);
  for (const OpEntry& op : ops) {
    if (!IsExcludedOp(op)) continue;
    Location& known = excluded_ops_.try_emplace(op.name(), op.location).first->second;
    if (rank(op.location) < rank(known)) known = op.location;
  }
}

Findings Sources::ExcludedOps() const {
  const std::scoped_lock lock(report_mutex_);
  Findings findings;
  for (const auto& [name, location] : excluded_ops_) {
    findings.push_back(MakeFinding(
        kOpExcluded, name, "",
        "not checked: its registration cannot be read, and it is excluded by name", location));
  }
  return findings;
}

std::vector<std::string> Sources::NotesOnExcludedOps() const {
  std::vector<std::string> names;
  for (const Finding& finding : ExcludedOps()) names.push_back(finding.op);
  if (names.empty()) return {};
  return {"Not checked, since they cannot be read and are excluded by name: " + JoinWithAnd(names) +
          "."};
}

}  // namespace opcompat
