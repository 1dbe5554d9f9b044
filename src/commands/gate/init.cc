#include "commands/gate/init.h"

#include <algorithm>
#include <filesystem>

#include "base/error.h"
#include "base/file.h"
#include "base/inputs.h"
#include "base/text.h"
#include "commands/gate/hidden_ops.h"
#include "commands/gate/past_releases.h"
#include "compat/rules.h"
#include "policy/path_guard.h"
#include "policy/starting_config.h"
#include "registry/validity.h"
#include "source/project_files.h"

namespace opcompat {
namespace {

// A dangling link counts too, because writing to it would create a file somewhere else.
bool IsTaken(const std::string& path) {
  return std::filesystem::exists(std::filesystem::symlink_status(path));
}

std::string PathFromFolder(const std::string& path, const std::string& folder) {
  return std::filesystem::relative(std::filesystem::absolute(path), folder);
}

// How a config in `folder` names a source, or "" if a config may not name it.
std::string SpellingInConfig(const std::string& source, const std::string& folder) {
  if (IsReleaseSpelling(source)) return source;
  if (source.find(':') != std::string::npos || !HazardOfPath(source).empty()) return "";
  const std::string path = PathFromFolder(source, folder);
  return path == "-" ? "./-" : path;
}

// The history is made with these flags, so `check` must have them too.
Config CppSettings(const CppOptions& flags, const std::string& folder) {
  Config config{.defines = flags.defines,
                .excludes = flags.excludes,
                .excluded_ops = flags.excluded_ops,
                .release = flags.release};
  for (const std::string& path : flags.include_folders)
    config.include_folders.push_back(path.starts_with('/') ? path : PathFromFolder(path, folder));
  return config;
}

// Writes the entries of `past`, and then today's ops that do not break them. Returns false, with
// nothing written, if an op is invalid. `findings` gets the errors.
bool StartHistory(const Sources& sources, const History& past, const Registry& registry,
                  const std::string& path, Findings& findings) {
  UpdatePlan plan = PlanUpdate(past, registry, {});
  findings = SkipRefusedOps(plan);
  const auto is_invalid = [](const Finding& finding) {
    return finding.rule == &kInvalidOp || finding.rule == &kOpDuplicated;
  };
  if (std::ranges::any_of(findings, is_invalid)) return false;
  UpdatePlan whole;
  for (const auto& [name, entries] : past.ops()) {
    for (const OpEntry& entry : entries) whole.appended.push_back(&entry);
  }
  whole.appended.insert(whole.appended.end(), plan.appended.begin(), plan.appended.end());
  std::ranges::stable_sort(whole.appended, {}, &OpEntry::name);
  const StoredHistory stored = sources.LoadStoredHistory(path);
  std::filesystem::create_directories(stored.is_folder ? path : ParentOf(path));
  WriteChanges(ChangedFiles(stored, whole));
  MarkAsInput(path);
  return true;
}

std::vector<std::string> NotesOnPast(const std::vector<PastRelease>& releases,
                                     const FirstHistory& past, bool breaks_today) {
  std::vector<std::string> names;
  names.reserve(releases.size());
  for (const PastRelease& release : releases) names.push_back(release.name);
  std::vector<std::string> notes{
      fmt::format("The history starts from {}, in that order.", JoinWithAnd(names))};
  notes.push_back(
      past.shipped_breaks.empty()
          ? "None of them broke an earlier one."
          : fmt::format("They shipped {}. The signatures that {} cannot load were left out.",
                        Count(past.shipped_breaks.size(), "break"), names.back()));
  if (breaks_today)
    notes.emplace_back(
        "The errors are in no release yet, so 'opcompat check' fails until they are fixed.");
  return notes;
}

std::string CheckCommandLine(const WorkspaceOptions& flags, const SourceList& ops) {
  return "opcompat check" + (flags.folder == "." ? "" : " " + ShellQuote(flags.folder)) +
         (ops.empty() ? "" : " --ops " + ShellQuote(JoinSources(ops))) +
         (flags.config_path.empty() ? "" : " --config " + ShellQuote(flags.config_path));
}

}  // namespace

CommandResult RunInit(Workspace& workspace, const InitRequest& request) {
  const std::string& project_folder = workspace.Project().folder;
  const Descriptor lock = LockFolder(project_folder);
  const std::string& config_path = workspace.config_path();
  if (IsTaken(config_path)) {
    throw Error("{} exists already; to make or extend the history, run: {}", config_path,
                workspace.UpdateCommandLine());
  }
  const ReadingFindings& reading = workspace.CollectReadingFindings();
  Sources& sources = workspace.sources();
  const SourceList ops = workspace.Ops();
  const Registry registry = sources.LoadRegistry(ops);
  const std::string history =
      workspace.FindHistoryOf(ops).value_or(DefaultHistoryPath(project_folder, ops));
  if (NormalPath(history) == NormalPath(config_path))
    throw Error("the config and the history cannot both be {}", config_path);
  const std::string folder = ParentOf(config_path);
  SourceList ops_in_config;
  for (const std::string& source : ops) ops_in_config.push_back(SpellingInConfig(source, folder));
  const std::string config = StartingConfig(ops_in_config, SpellingInConfig(history, folder)) +
                             CppTable(CppSettings(workspace.options().cpp, folder));
  const bool names_ops = !ParseConfig(config, config_path, folder).ops.empty();

  const bool has_history =
      IsTaken(history) || history == "-" || history.find(':') != std::string::npos;
  if (has_history && !request.releases.empty())
    throw Error("--from starts a new history, but {} exists already", history);
  // Only today's C++ can still be changed, so only its findings are reported.
  const Findings todays_reading = reading.all();
  const std::vector<PastRelease> releases = LoadPastReleases(workspace, request.releases, registry);
  const FirstHistory past = HistoryOfReleases(releases);

  workspace.outputs().CheckAll();
  Report report;
  if (has_history) {
    report.title = fmt::format("Wrote {}, and kept {} ({}).", config_path, history,
                               Count(sources.LoadHistory(history).ops().size(), "op"));
  } else if (StartHistory(sources, past.history, registry, history, report.findings)) {
    report.title = fmt::format("Wrote {}, and {} with the {} of {}.", config_path, history,
                               Count(registry.ops().size(), "op"), registry.label());
    if (!releases.empty()) report.notes = NotesOnPast(releases, past, !report.findings.empty());
    Append(report.findings, past.shipped_breaks);
  } else {
    report.title = fmt::format("Wrote nothing, since {} has invalid ops.", registry.label());
    return {.report = std::move(report), .has_failed = true};
  }
  Append(report.findings, WithHiddenOpsSummarized(todays_reading, registry, config_path));
  Append(report.findings, sources.ExcludedOps());
  WriteFileAtomically(config_path, config);
  MarkAsInput(config_path);
  report.notes.push_back("Commit both, then run: " +
                         CheckCommandLine(workspace.options(), names_ops ? SourceList() : ops));
  return {.report = std::move(report)};
}

}  // namespace opcompat
