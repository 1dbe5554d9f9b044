#include "gate/plain_check.h"

#include "base/error.h"
#include "compat/compare_registries.h"
#include "gate/outranked_history.h"
#include "source/git/work_tree.h"

namespace opcompat {

GateResult CheckToday(Sources& sources, const ProjectSpec& spec) {
  const std::shared_ptr<const FileTree> tree = FilesAround(spec.folder);
  const ProjectFiles files = LocateProject(spec, *tree, spec.config);
  GateResult result{.today = LoadToday(sources, *tree, files)};
  if (!result.today.ops) throw Error("{}", DescribeMissingOps(spec.folder));
  const Registry& ops = *result.today.ops;
  const OutrankedHistories outranked = BorrowOutrankedEntries(sources, *tree, result.today);
  if (!result.today.history) {
    throw Error(
        "{}; 'opcompat update' starts one, and --base REV checks against a revision instead",
        files.history ? "there is no history at " + *files.history
                      : "found no history for " + ops.label());
  }
  const History& history = *result.today.history;
  result.title = history.ops().empty()
                     ? fmt::format(
                           "The history {} is empty, so nothing was compared. Checked {} "
                           "for validity alone.",
                           history.label(), Describe(ops))
                     : fmt::format("Checked {} against {}.", Describe(ops), Describe(history));
  result.findings = CheckAgainstHistory(history, ops);
  outranked.AddTo(result);
  return result;
}

}  // namespace opcompat
