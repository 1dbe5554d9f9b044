#include "commands/changelog.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "report/changelog/skipped_commits.h"
#include "source/git/changelog.h"
#include "source/internal_ops.h"

namespace opcompat {
namespace {

// The changelog has one step for each two neighbouring sources.
void AddLiteChanges(Sources& sources, const std::vector<std::string>& spellings,
                    Changelog& changelog) {
  std::vector<std::string> unsure;
  for (std::size_t index = 1; index < spellings.size(); ++index) {
    const NamedRelease* before = sources.FindRelease(SplitSources(spellings[index - 1]).front());
    const NamedRelease* after = sources.FindRelease(SplitSources(spellings[index]).front());
    if (before == nullptr || after == nullptr || before->loader || after->loader) continue;
    changelog.steps[index - 1].lite_changes =
        LiteChangesBetween(*before->release, *after->release, sources.releases().all());
    for (const NamedRelease* side : {before, after}) {
      const bool is_known =
          !side->release->is_dated() && !side->release->lite.measured.values.empty();
      if (!is_known && std::ranges::count(unsure, side->label) == 0) unsure.push_back(side->label);
    }
  }
  if (unsure.empty()) return;
  changelog.notes.push_back(fmt::format(
      "No TFLite interpreter was measured in {}, so changes to TFLite's ops may be missing.",
      JoinWithAnd(unsure)));
}

Changelog ChangelogOfSources(Workspace& workspace, const std::vector<std::string>& spellings) {
  if (spellings.size() < 2)
    throw Error("changelog needs two or more sources, oldest first, or --git A..B");
  if (!workspace.options().ops.empty()) throw Error("--ops goes only with --git");
  Registry before = workspace.sources().LoadRegistry(spellings.front());
  Changelog changelog{.from = before.label()};
  for (std::size_t index = 1; index < spellings.size(); ++index) {
    Registry after = workspace.sources().LoadRegistry(spellings[index]);
    changelog.steps.push_back({before.label(), after.label(), ChangesBetween(before, after)});
    ExcuseInternalOps(before, after, changelog.steps.back().changes, changelog.notes);
    before = std::move(after);
  }
  changelog.to = before.label();
  for (std::string& note : workspace.sources().NotesOnReleases())
    changelog.notes.push_back(std::move(note));
  AddLiteChanges(workspace.sources(), spellings, changelog);
  return changelog;
}

Changelog ChangelogOfRange(Workspace& workspace, const ChangelogRequest& request) {
  if (!request.sources.empty()) {
    throw Error("--git takes no sources; to name the path of the ops, use --ops {}",
                ShellQuote(request.sources.front()));
  }
  const OpsInCommits ops{.paths = workspace.FindOps(),
                         .may_search = workspace.options().ops.empty()};
  Changelog changelog = ChangelogOfCommits(request.range, ops, workspace.sources());
  for (const std::string& warning : WarningsAboutSkippedCommits(changelog, request.is_verbose))
    workspace.Warn(warning);
  return changelog;
}

}  // namespace

Changelog RunChangelog(Workspace& workspace, const ChangelogRequest& request) {
  Changelog changelog = request.range.empty() ? ChangelogOfSources(workspace, request.sources)
                                              : ChangelogOfRange(workspace, request);
  for (std::string& note : workspace.sources().NotesOnExcludedOps())
    changelog.notes.push_back(std::move(note));
  return changelog;
}

}  // namespace opcompat
