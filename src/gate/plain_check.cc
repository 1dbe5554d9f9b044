#include "gate/plain_check.h"

#include "base/error.h"
#include "base/text.h"
#include "compat/compare_registries.h"

namespace opcompat {

std::string Describe(const Registry& registry) {
  return Count(registry.ops().size(), "op") + " in " + registry.label();
}

std::string Describe(const History& history) {
  return Count(history.entry_count(), "entry", "entries") + " in " + history.label();
}

ProjectState LoadToday(Sources& sources, const ProjectPaths& paths) {
  ProjectState today{.ops = sources.LoadRegistry(paths.ops.value())};
  const bool is_plain_path = paths.history && paths.history->find(':') == std::string::npos;
  if (paths.history && (!is_plain_path || Disk().Has(*paths.history))) {
    today.history = sources.LoadHistory(*paths.history);
  }
  return today;
}

GateResult CheckToday(Sources& sources, const ProjectPaths& paths) {
  GateResult result{.today = LoadToday(sources, paths)};
  const Registry& ops = *result.today.ops;
  if (!result.today.history) {
    throw Error(
        "{}; 'opcompat update' starts one, and --base REV checks against a revision instead",
        paths.history ? "there is no history at " + *paths.history
                      : "found no history for " + ops.label());
  }
  const History& history = *result.today.history;
  result.title = fmt::format("Checked {} against {}.", Describe(ops), Describe(history));
  result.findings = CheckAgainstHistory(history, ops);
  if (history.ops().empty())
    result.notes.emplace_back("The history is empty, so nothing was compared.");
  return result;
}

}  // namespace opcompat
