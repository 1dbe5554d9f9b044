#include "commands/show.h"

namespace opcompat {
namespace {

// The timeline shows the op's signature in the release `spelling`, or by default in the newest.
Timeline TraceInReleases(const std::string& op, const Catalog& bundle,
                         const std::optional<std::string>& spelling) {
  const Release& chosen = spelling ? *bundle.Find(*spelling).release : bundle.NewestMeasured();
  std::vector<Registry> releases;
  for (const Release& release : bundle.all()) releases.push_back(release.contents->AllOps());
  return TimelineInReleases(op, releases, &chosen - bundle.all().data());
}

}  // namespace

Timeline RunShow(Workspace& workspace, const std::string& op) {
  Sources& sources = workspace.sources();
  const WorkspaceOptions& flags = workspace.options();
  if (!flags.history.empty()) {
    const History history = sources.LoadHistory(flags.history);
    return TimelineInHistory(
        op, history, flags.ops.empty() ? history.Latest() : sources.LoadRegistry(flags.ops));
  }
  const std::optional<std::string> ops = workspace.FindOps();
  if (!ops || IsReleaseSpelling(*ops)) return TraceInReleases(op, sources.releases(), ops);
  const Registry today = sources.LoadRegistry(*ops);
  const std::optional<std::string> history = workspace.FindHistoryOf(*ops);
  return TimelineInHistory(op, history ? sources.LoadHistory(*history) : History(), today);
}

}  // namespace opcompat
