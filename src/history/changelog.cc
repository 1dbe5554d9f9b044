#include "history/changelog.h"

#include <utility>

#include "compat/compare_registries.h"
#include "compat/op_rules.h"
#include "compat/rules.h"
#include "registry/successor.h"

namespace opcompat {

std::vector<Change> ChangesBetween(const Registry& before, const Registry& after) {
  std::vector<Change> changes;
  for (Finding& finding : DiffRegistries(before, after)) {
    const bool is_removal = after.Find(finding.op) == nullptr;
    const OpEntry& op = (is_removal ? before : after).Get(finding.op);
    const OpEntry* successor =
        is_removal || op.def->has_deprecation() ? FindSuccessor(op, after) : nullptr;
    std::string moves;
    if (finding.rule == &kOpSucceeded) {
      const std::string& name = finding.values.at(0);
      const OpEntry& predecessor = (after.Find(name) != nullptr ? after : before).Get(name);
      moves = DescribeMoves(*predecessor.def, *op.def);
    }
    changes.push_back({std::move(finding), op.def, successor == nullptr ? "" : successor->name(),
                       std::move(moves)});
  }
  return changes;
}

}  // namespace opcompat
