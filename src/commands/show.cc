#include "commands/show.h"

#include <algorithm>

#include "base/error.h"
#include "compat/unknown_parts.h"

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

void RefuseExcludedOp(const std::string& name, const Registry& registry) {
  const OpEntry* op = registry.Find(name);
  if (op == nullptr || !IsExcludedOp(*op)) return;
  throw Error("{}: {} cannot be read, and is excluded by name", ToString(op->location), name);
}

Timeline TraceInProject(Workspace& workspace, const std::string& op) {
  Sources& sources = workspace.sources();
  const WorkspaceOptions& flags = workspace.options();
  if (!flags.history.empty()) {
    const History history = sources.LoadHistory(flags.history);
    const Registry today = flags.ops.empty() ? history.Latest() : sources.LoadRegistry(flags.ops);
    RefuseExcludedOp(op, today);
    Timeline timeline = TimelineInHistory(op, history, today);
    timeline.notes = sources.NotesOnReleases();
    return timeline;
  }
  SourceList ops = workspace.FindOps();
  if (ops.empty()) ops = {sources.releases().NewestMeasured().label};
  for (const std::string& source : ops) {
    const NamedRelease* named = sources.FindRelease(source);
    if (named != nullptr && (ops.size() == 1 || named->release->FindOp(op) != nullptr))
      return TraceInReleases(op, sources.releases(), *named);
  }
  const Registry today = sources.LoadRegistry(ops);
  RefuseExcludedOp(op, today);
  const std::optional<std::string> history = workspace.FindHistoryOf(ops);
  return TimelineInHistory(op, history ? sources.LoadHistory(*history) : History(), today);
}

}  // namespace

Timeline RunShow(Workspace& workspace, const std::string& op) {
  Timeline timeline = TraceInProject(workspace, op);
  for (std::string& note : workspace.sources().NotesOnExcludedOps())
    timeline.notes.push_back(std::move(note));
  return timeline;
}

}  // namespace opcompat
