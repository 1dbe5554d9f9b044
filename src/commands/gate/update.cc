#include "commands/gate/update.h"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "base/error.h"
#include "base/file.h"
#include "base/inputs.h"
#include "base/text.h"
#include "commands/apply_config.h"
#include "compat/unknown_parts.h"
#include "gate/outranked_history.h"
#include "report/sections/update_section.h"
#include "source/git/work_tree.h"
#include "source/internal_ops.h"
#include "source/project_files.h"

namespace opcompat {
namespace {

bool IsSamePath(const std::optional<std::string>& one, const std::string& other) {
  return one && RealPath(*one) == RealPath(other);
}

// With --ops and --history swapped, old signatures would be appended to the list of ops.
void RefuseOpsAsHistory(const Workspace& workspace, const std::string& ops,
                        const std::string& history) {
  if (workspace.options().history.empty() || !Disk().Has(history)) return;
  ProjectSpec without_flags = workspace.Project();
  without_flags.flags = {};
  const ProjectFiles usual = LocateProject(without_flags, Disk(), without_flags.config);
  if (IsNamedLikeHistory(history) || IsSamePath(usual.history, history)) return;
  const bool are_ops_a_history =
      Disk().Has(ops) && (IsNamedLikeHistory(ops) || IsSamePath(usual.history, ops) ||
                          (IsOpListFile(ops) && HasRepeatedOps(ops)));
  if (are_ops_a_history && !HasRepeatedOps(history)) {
    throw Error("{} is a history and {} is not; --ops and --history seem to be swapped", ops,
                history);
  }
  const auto is_history = [&](const std::string& source) { return IsSamePath(source, history); };
  if (usual.history && std::ranges::any_of(usual.ops, is_history))
    throw Error("will not update {}, since it is the project's list of ops", history);
}

std::string HistoryToUpdate(const Workspace& workspace, const SourceList& ops) {
  std::string path =
      workspace.FindHistoryOf(ops).value_or(DefaultHistoryPath(workspace.Project().folder, ops));
  if (path == "-" || (!Disk().Has(path) && path.find(':') != std::string::npos))
    throw Error("cannot update {}: the history must be a file or a folder on disk", path);
  for (const std::string& source : ops) RefuseOpsAsHistory(workspace, source, path);
  const std::optional<std::string> checkout = FindWorkTree(path);
  if (checkout && WorkTree(*checkout).LeavesOut(path)) {
    throw Error(
        "cannot update {}: the sparse checkout leaves it out; add it with 'git "
        "sparse-checkout add'",
        path);
  }
  return path;
}

// A history must not get a guess, or the real signature would later break it.
Registry FullyKnownOps(Workspace& workspace, const SourceList& ops) {
  Registry registry = workspace.sources().LoadRegistry(ops);
  std::vector<std::string> partly_known;
  for (const OpEntry& op : registry.ops()) {
    if (op.unknown != nullptr && !IsExcludedOp(op)) partly_known.push_back(op.name());
  }
  if (!partly_known.empty()) {
    throw Error(
        "cannot record {} in a history, since it is dated and knows {} only in part, such as {}; "
        "record the real build with `opcompat capture`",
        registry.label(), Count(partly_known.size(), "op"), partly_known.front());
  }
  return registry;
}

class Update {
 public:
  Update(Workspace& workspace, const UpdateRequest& request)
      : workspace_(workspace),
        request_(request),
        ops_(workspace.Ops()),
        registry_(FullyKnownOps(workspace, ops_)),
        path_(HistoryToUpdate(workspace, ops_)) {}

  CommandResult Run() const {
    // The lock spans reading and writing, so that two updates at once lose nothing.
    const std::string folder = ParentOf(RealPath(path_));
    Descriptor lock;
    if (!request_.is_dry_run) {
      std::filesystem::create_directories(folder);
      lock = LockFolder(folder);
      RemoveLeftoverFiles(folder);
      if (Disk().KindOf(path_) == FileTree::Kind::kFolder) RemoveLeftoverFiles(path_);
    }
    const StoredHistory stored = workspace_.sources().LoadStoredHistory(path_);
    if (const std::optional<History> completed = WithOutrankedEntries(stored)) {
      const UpdatePlan plan = Plan(*completed);
      if (KeepsErrors(workspace_.config(), plan.refusals)) return Refuse(plan);
    }
    UpdatePlan plan = Plan(stored.history);
    if (KeepsErrors(workspace_.config(), plan.refusals)) return Refuse(plan);
    WarnOfNeedlessAcceptance(plan);
    const Findings excused = SkipRefusedOps(plan);
    const std::vector<FileChange> changes = ChangedFiles(stored, plan);
    if (!request_.is_dry_run) {
      workspace_.outputs().CheckAll();
      if (stored.is_folder) std::filesystem::create_directory(path_);
      WriteChanges(changes);
      if (!stored.is_folder) MarkAsInput(path_);
    }
    return Summarize(plan, stored, excused);
  }

 private:
  UpdatePlan Plan(const History& history) const {
    std::set<const Rule*> raised;
    for (const auto& [rule, severity] : workspace_.config().severities) {
      if (severity == Severity::kError) raised.insert(rule);
    }
    UpdatePlan plan = PlanUpdate(history, registry_, request_.accepted, raised);
    const OmittedInternalOps omitted(registry_);
    std::erase_if(plan.refusals, [&](const Finding& refusal) {
      const std::span<const OpEntry> entries = history.Find(refusal.op);
      if (entries.empty() || !omitted.Contains(entries.back())) return false;
      plan.acceptable.erase(refusal.op);
      return true;
    });
    return plan;
  }

  // Returns the history plus the entries taken from outranked histories, or nullopt if there are
  // none. `check` uses those entries too, so recording an op that breaks them would hide the break.
  std::optional<History> WithOutrankedEntries(const StoredHistory& stored) const {
    const ProjectSpec& project = workspace_.Project();
    ProjectState state{.files = LocateProject(project, Disk(), project.config),
                       .ops = registry_,
                       .history = stored.history};
    if (BorrowOutrankedEntries(workspace_.sources(), Disk(), state).findings.empty())
      return std::nullopt;
    return std::move(state.history);
  }

  void WarnOfNeedlessAcceptance(const UpdatePlan& plan) const {
    for (const std::string& glob : request_.accepted) {
      const auto is_accepted = [&](const DroppedEntry& dropped) {
        return glob == dropped.entry->name() || GlobMatches(glob, dropped.entry->name());
      };
      if (std::ranges::any_of(plan.dropped, is_accepted)) continue;
      workspace_.Warn(fmt::format("--accept-breaking {} has no effect, since no such op breaks",
                                  ShellQuote(glob)));
    }
  }

  std::string_view DescribeOutcome(const UpdatePlan& plan, const StoredHistory& stored) const {
    if (plan.ChangesNothing()) return "is up to date with";
    if (request_.is_dry_run) return "is behind";
    return stored.files.empty() ? "was created from" : "was updated from";
  }

  CommandResult Summarize(const UpdatePlan& plan, const StoredHistory& stored,
                          const Findings& excused) const {
    const bool is_behind = request_.is_dry_run && !plan.ChangesNothing();
    const bool has_written = !request_.is_dry_run && !plan.ChangesNothing();
    Report report{
        .title = fmt::format("{} {} {}.", path_, DescribeOutcome(plan, stored), registry_.label()),
        .findings = plan.warnings,
        .sections = {MakeUpdateSection(plan, has_written)}};
    if (!excused.empty()) {
      Append(report.findings, excused);
      report.notes.emplace_back(
          "Ops whose errors the config waives were skipped. To record one, use --accept-breaking.");
    }
    if (is_behind) report.notes.push_back("Run: " + CommandLineAccepting(request_.accepted));
    CommandResult result = ApplyConfig(workspace_, std::move(report));
    result.has_failed = is_behind;
    return result;
  }

  CommandResult Refuse(const UpdatePlan& plan) const {
    Report report{.title = fmt::format("{} was not updated from {}.", path_, registry_.label()),
                  .findings = plan.refusals};
    if (!plan.acceptable.empty()) {
      constexpr std::size_t kMostNamed = 10;
      std::vector<std::string> ops = request_.accepted;
      if (plan.acceptable.size() > kMostNamed) {
        ops.emplace_back("OP");
      } else {
        ops.insert(ops.end(), plan.acceptable.begin(), plan.acceptable.end());
      }
      report.notes.push_back("To give up the old graphs on purpose, run: " +
                             CommandLineAccepting(ops));
    }
    CommandResult result = ApplyConfig(workspace_, std::move(report));
    result.has_failed = true;
    return result;
  }

  std::string CommandLineAccepting(const std::vector<std::string>& ops) const {
    std::string line = workspace_.UpdateCommandLine();
    for (const std::string& op : ops) line += " --accept-breaking " + ShellQuote(op);
    return line;
  }

  Workspace& workspace_;
  const UpdateRequest& request_;
  SourceList ops_;
  Registry registry_;
  std::string path_;
};

}  // namespace

CommandResult RunUpdate(Workspace& workspace, const UpdateRequest& request) {
  return Update(workspace, request).Run();
}

}  // namespace opcompat
