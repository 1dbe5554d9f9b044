#include "commands/gate/check.h"

#include <algorithm>
#include <list>
#include <set>
#include <utility>

#include "base/error.h"
#include "base/inputs.h"
#include "base/text.h"
#include "commands/apply_config.h"
#include "commands/gate/check_kernels.h"
#include "commands/gate/check_models.h"
#include "commands/gate/hidden_ops.h"
#include "commands/python_only_ops.h"
#include "compat/rules.h"
#include "gate/git_check.h"
#include "gate/patch/patch_check.h"
#include "gate/plain_check.h"
#include "history/update_plan.h"
#include "registry/op_def.h"
#include "source/git/repository.h"
#include "source/internal_ops.h"
#include "source/project_files.h"

namespace opcompat {
namespace {

// Users may well type `opcompat check main` when they mean `--base main`.
void RefuseRevisionAsFolder(const WorkspaceOptions& options) {
  if (Disk().Has(options.folder) || !FindWorkTree(".")) return;
  if (GitRepository(".").FindCommit(options.folder)) {
    throw Error("there is no folder {0}; to compare with that revision, use --base {0}",
                ShellQuote(options.folder));
  }
}

GateResult JudgeForHook(Workspace& workspace, const HookCall& hook) {
  Sources& sources = workspace.sources();
  const ProjectSpec& project = workspace.Project();
  if (!hook.from_ref.empty() && !hook.to_ref.empty())
    return CheckCommits(sources, project, hook.from_ref, hook.to_ref);
  if (!hook.is_run_by_hand || IsAnythingStaged(project)) return CheckStaged(sources, project);
  // This is `pre-commit run --all-files`, which must fail on a break that is committed already.
  if (workspace.FindHistoryOf(workspace.Ops())) return CheckToday(sources, project);
  const GitRepository repository(project.folder);
  const bool is_first_commit =
      !repository.FindCommit("HEAD~") && !Disk().Has(repository.GitPath("shallow"));
  return is_first_commit ? CheckStaged(sources, project)
                         : CheckSinceBase(sources, project, "HEAD~");
}

GateResult Judge(Workspace& workspace, const CheckRequest& request) {
  std::vector<std::string> modes;
  if (!request.base.empty()) modes.emplace_back("--base");
  if (!request.patch.empty()) modes.emplace_back("--patch");
  if (request.is_staged) modes.emplace_back("--staged");
  if (modes.size() > 1) throw Error("give {} or {}, not both", modes[0], modes[1]);
  RefuseRevisionAsFolder(workspace.options());
  Sources& sources = workspace.sources();
  if (request.is_staged) return JudgeForHook(workspace, request.hook);
  if (!request.patch.empty()) return CheckPatch(sources, workspace.Project(), request.patch);
  if (!request.base.empty()) return CheckSinceBase(sources, workspace.Project(), request.base);
  return CheckToday(sources, workspace.Project());
}

// Files that were read from git's index are inputs too, although the disk's copy was not opened.
void ProtectFilesOf(const ProjectState& today) {
  for (const std::string& file : today.reading.files) MarkAsInput(file);
  for (const std::string& source : today.files.ops) {
    if (Disk().KindOf(source) == FileTree::Kind::kFile) MarkAsInput(source);
  }
}

void ExcuseInternalOpsOfPast(const GateResult& gate, Report& report) {
  const auto is_internal = [](const Finding& finding) {
    return finding.rule == &kOpRemoved && IsInternalName(finding.op);
  };
  if (!gate.today.ops || std::ranges::none_of(report.findings, is_internal)) return;
  const std::optional<History>& history =
      gate.base.history ? gate.base.history : gate.today.history;
  if (history) ExcuseInternalOps(history->Latest(), *gate.today.ops, report.findings, report.notes);
  if (gate.base.ops)
    ExcuseInternalOps(*gate.base.ops, *gate.today.ops, report.findings, report.notes);
}

// A fork's ops.pbtxt is generated, so a break in the C++ passes until someone generates it again.
void NoteUnreadCpp(const ProjectState& today, Report& report) {
  if (!today.reading.files.empty()) return;
  for (const std::string& source : today.files.ops) {
    if (!IsListBesideCpp(Disk(), source)) continue;
    report.notes.push_back(fmt::format(
        "The C++ beside {} was not read, and may be ahead of it. To check that, give --ops {}",
        source, ShellQuote(ParentOf(source))));
  }
}

std::vector<Waiver> WaiversOf(const ProjectState& base) try {
  return base.files.config ? ParseConfigFile(*base.files.config).waivers : std::vector<Waiver>();
} catch (const Error&) {
  // The change that fixes a broken config must be able to pass.
  return {};
}

WaiverScope ScopeOfCheck(const CheckRequest& request, const GateResult& gate,
                         const Config& config) {
  // A patch may show only some of the ops, so it cannot tell that a waiver is unused.
  if (!request.patch.empty()) return {.inherited = config.waivers};
  WaiverScope scope{.rules = CompatRules(), .inherited = WaiversOf(gate.base)};
  if (!gate.has_base_commit) std::erase(scope.rules, &kHistoryRewritten);
  return scope;
}

// Ops that have an error are not counted, since `update` would refuse them.
void NoteIfBehind(const Workspace& workspace, const Config& config, const ProjectState& today,
                  Report& report) {
  if (!today.ops || !today.history) return;
  std::set<std::string_view> broken;
  for (const Finding& finding : report.findings) {
    if (finding.severity == Severity::kError) broken.insert(finding.op);
  }
  const auto behind =
      std::ranges::count_if(UnrecordedOps(*today.history, *today.ops),
                            [&](const OpEntry* op) { return !broken.contains(op->name()); });
  if (behind == 0) return;
  report.notes.push_back(
      fmt::format("The history is behind by {}. {}: {}", Count(behind, "op"),
                  KeepsErrors(config, report.findings) ? "Fix the errors, then run" : "Run",
                  workspace.UpdateCommandLine()));
}

}  // namespace

CommandResult RunCheck(Workspace& workspace, const CheckRequest& request) {
  const WorkspaceOptions& flags = workspace.options();
  if (std::ranges::any_of(flags.ops, IsNamedLikeHistory) && !flags.history.empty() &&
      !IsNamedLikeHistory(flags.history))
    workspace.Warn("--ops is named like a history and --history is not; are they swapped?");
  ReadingFindings& reading = workspace.CollectReadingFindings();
  // This is never freed, since freeing every op would take a tenth of the run.
  static auto& kept = *new std::list<GateResult>;
  GateResult& gate = kept.emplace_back(Judge(workspace, request));
  ProtectFilesOf(gate.today);
  if (gate.today.files.history && !gate.today.history)
    workspace.Warn(fmt::format("there is no history at {}", *gate.today.files.history));
  const std::optional<ConfigFile>& config_file = gate.today.files.config;
  const Config config = config_file ? ParseConfigFile(*config_file) : Config();

  Report report{.title = gate.title, .findings = std::move(gate.findings), .notes = gate.notes};
  for (Finding& finding : gate.today.reading.findings) reading.Add(std::move(finding));
  reading.AddOld(std::move(gate.base.reading.findings));
  Append(report.findings, reading.all());
  ExcusePythonOnlyOps(flags.ops, workspace.sources(), report);
  if (const auto note = gate.today.ops ? NoteOnHiddenOps(*gate.today.ops) : std::nullopt)
    report.notes.push_back(*note);
  ExcuseInternalOpsOfPast(gate, report);
  NoteUnreadCpp(gate.today, report);
  NoteIfBehind(workspace, config, gate.today, report);
  if (request.verifies) VerifyChange(gate, report);
  CheckModels(request.models.empty() ? config.models : request.models, gate, workspace.sources(),
              report);

  if (gate.doubt.empty())
    return ApplyConfig(workspace, config, std::move(report), ScopeOfCheck(request, gate, config));
  report.notes.push_back("No verdict: " + gate.doubt + ".");
  CommandResult result = ApplyConfig(workspace, config, std::move(report), {});
  result.doubt = std::move(gate.doubt);
  return result;
}

}  // namespace opcompat
