#include "commands/show.h"

#include <algorithm>

namespace opcompat {
namespace {

// The timeline shows the op's signature in `named`. A release file takes its place among the
// bundled releases by its version.
Timeline TraceInReleases(const std::string& op, const Catalog& catalog, const NamedRelease& named) {
  std::vector<const Release*> releases;
  for (const Release& release : catalog.all()) releases.push_back(&release);
  auto chosen = std::ranges::find(releases, named.release);
  if (chosen == releases.end()) {
    chosen = releases.insert(
        std::ranges::upper_bound(releases, named.release->number, {}, &Release::number),
        named.release);
  }
  Timeline timeline = TimelineInReleases(op, releases, chosen - releases.begin());
  timeline.notes.insert(timeline.notes.end(), named.notes.begin(), named.notes.end());
  return timeline;
}

}  // namespace

Timeline RunShow(Workspace& workspace, const std::string& op) {
  Sources& sources = workspace.sources();
  const WorkspaceOptions& flags = workspace.options();
  if (!flags.history.empty()) {
    const History history = sources.LoadHistory(flags.history);
    Timeline timeline = TimelineInHistory(
        op, history, flags.ops.empty() ? history.Latest() : sources.LoadRegistry(flags.ops));
    timeline.notes = sources.NotesOnReleases();
    return timeline;
  }
  const std::optional<std::string> ops = workspace.FindOps();
  if (const NamedRelease* named =
          sources.FindRelease(ops ? *ops : sources.releases().NewestMeasured().label))
    return TraceInReleases(op, sources.releases(), *named);
  const Registry today = sources.LoadRegistry(*ops);
  const std::optional<std::string> history = workspace.FindHistoryOf(*ops);
  return TimelineInHistory(op, history ? sources.LoadHistory(*history) : History(), today);
}

}  // namespace opcompat
