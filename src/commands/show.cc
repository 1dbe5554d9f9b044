#include "commands/show.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "compat/unknown_parts.h"

namespace opcompat {
namespace {

constexpr std::string_view kLiteOpPrefix = "tflite:";

// A release file takes its place among the bundled releases by its version.
std::vector<const Release*> BundledReleasesWith(const NamedRelease& named, const Catalog& catalog) {
  std::vector<const Release*> releases;
  for (const Release& release : catalog.all()) releases.push_back(&release);
  if (std::ranges::count(releases, named.release) == 0) {
    releases.insert(std::ranges::upper_bound(releases, named.release->number, {}, &Release::number),
                    named.release);
  }
  return releases;
}

// The timeline shows the op's signature in `named`.
Timeline TraceInReleases(const std::string& op, const Catalog& catalog, const NamedRelease& named) {
  const std::vector<const Release*> releases = BundledReleasesWith(named, catalog);
  const auto chosen = std::ranges::find(releases, named.release);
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

bool NamesLiteOp(const std::string& op) { return Lowercase(op).starts_with(kLiteOpPrefix); }

LiteTimeline RunShowLiteOp(Workspace& workspace, const std::string& op) {
  Sources& sources = workspace.sources();
  const SourceList& ops = workspace.options().ops;
  const NamedRelease* named =
      sources.FindRelease(ops.empty() ? sources.releases().NewestMeasured().label : ops.front());
  if (named == nullptr || !workspace.options().history.empty())
    throw Error("only a release has TFLite ops; name one with --ops, and give no --history");
  LiteTimeline timeline = LiteTimelineOf(std::string_view(op).substr(kLiteOpPrefix.size()),
                                         BundledReleasesWith(*named, sources.releases()));
  timeline.notes = named->notes;
  if (named->release->lite.Exists() != Support::kYes)
    timeline.notes.push_back(fmt::format("No TFLite interpreter is known in {}.", named->label));
  return timeline;
}

}  // namespace opcompat
