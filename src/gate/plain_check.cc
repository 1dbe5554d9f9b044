#include "gate/plain_check.h"

#include "base/error.h"
#include "compat/compare_registries.h"
#include "compat/rules.h"
#include "gate/outranked_history.h"
#include "source/git/submodules.h"
#include "source/git/work_tree.h"

namespace opcompat {

namespace {

// The ops of a submodule that is not checked out would all seem to be removed.
void RefuseMissingSubmodule(const FileTree& tree, const ProjectState& today) {
  const std::optional<std::string> root = tree.Root();
  if (!root || today.reading.files.empty() || !tree.Has(JoinPath(*root, ".gitmodules"))) return;
  const auto is_read = [&](const std::string& path) {
    return std::ranges::any_of(today.files.ops, [&](const std::string& ops) {
      return IsWithin(path, tree.Resolve(ops)) &&
             ExcludesMatching(today.files.cpp.excludes, tree, ops, path).empty();
    });
  };
  const std::vector<UnseenSubmodule> missing =
      FindUnseenSubmodules(GitRepository(*root), "", {GitSide::Kind::kIndex}, is_read);
  if (!missing.empty()) throw Error("{}", missing.front().problem);
}

}  // namespace

GateResult CheckToday(Sources& sources, const ProjectSpec& spec) {
  const std::shared_ptr<const FileTree> tree = FilesAround(spec.folder);
  const ProjectFiles files = LocateProject(spec, *tree, spec.config);
  GateResult result{.today = LoadToday(sources, *tree, files, FilesAround(spec.folder).get())};
  if (!result.today.ops) throw Error("{}", DescribeMissingOps(spec));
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
  if (std::ranges::count(result.findings, &kOpRemoved, &Finding::rule) > 0)
    RefuseMissingSubmodule(*tree, result.today);
  outranked.AddTo(result);
  return result;
}

}  // namespace opcompat
