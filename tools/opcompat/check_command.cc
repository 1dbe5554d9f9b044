#include <algorithm>
#include <memory>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "command.h"
#include "compat/rules.h"
#include "gate/base_check.h"
#include "gate/patch_check.h"
#include "gate/plain_check.h"
#include "history/update_plan.h"
#include "model_gate.h"
#include "project_arguments.h"
#include "report_options.h"
#include "source_arguments.h"
#include "verify_report.h"

namespace opcompat {
namespace {

class CheckCommand : public Command {
 public:
  Description Describe() const override {
    return {"check", "Check today's ops against their history",
            "opcompat check\n"
            "opcompat check --base origin/main --format github\n"
            "opcompat check --ops src --base main\n"
            "git diff | opcompat check --patch -"};
  }

  void Declare(Arguments& arguments) override {
    project_.Declare(arguments);
    arguments.Option("--base", "REV", base_, "Judge what changed since the merge base with REV");
    arguments.Option("--patch", "FILE", patch_, "Judge a unified diff; - is standard input");
    arguments.Flag("--verify", verifies_, "Also run the ops and dtypes that changed");
    arguments.List("--model", "FILE", models_, "Also say which of these models the ops break");
    sources_.Declare(arguments);
    report_.Declare(arguments);
  }

  ExitCode Run() override {
    ReadingFindings reading;
    Sources sources = sources_.Open(reading);
    GateResult result = Judge(sources);
    Report report{
        .title = result.title, .findings = std::move(result.findings), .notes = result.notes};
    reading.AddOld(std::move(result.base.reading_findings));
    Append(report.findings, reading.all());
    NoteIfBehind(result.today, report);
    if (verifies_) VerifyChange(result, report);
    if (models_.empty()) models_ = project_.config().Get().models;
    CheckModels(models_, result, sources, report);
    if (result.doubt.empty()) return report_.Publish(std::move(report), ScopeOfWaivers());
    report.notes.push_back("No verdict: " + result.doubt + ".");
    report_.Publish(std::move(report), {}, ExitCode::kCouldNotCheck);
    throw Error("{}", result.doubt);
  }

 private:
  GateResult Judge(Sources& sources) {
    if (!base_.empty() && !patch_.empty()) throw Error("give --base or --patch, not both");
    ProjectPaths paths{.folder = project_.Folder(),
                       .ops = patch_.empty() ? project_.Ops() : project_.FindOps()};
    paths.history = project_.FindHistoryOf(paths.ops.value_or("-"));
    if (!patch_.empty()) return CheckPatch(sources, paths, patch_);
    if (base_.empty()) return CheckToday(sources, paths);
    return CheckSinceBase(sources, paths, base_, [&](const GitTree& tree) {
      ConfigArgument& config = project_.config();
      // A config outside the repository is the same at every revision.
      base_config_ = tree.repository().Holds(config.Path()) ? config.In(tree) : config.Get();
      return project_.PathsIn(base_config_);
    });
  }

  // A patch may show only some of the ops, so it cannot tell that a waiver is unused.
  WaiverScope ScopeOfWaivers() const {
    if (!patch_.empty()) return {.inherited = sources_.config().waivers};
    WaiverScope scope{.rules = CompatRules(), .inherited = base_config_.waivers};
    if (base_.empty()) std::erase(scope.rules, &kHistoryRewritten);
    return scope;
  }

  // Ops that have an error are left out, since `update` would refuse them.
  void NoteIfBehind(const ProjectState& today, Report& report) const {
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
                    report_.KeepsErrors(report.findings) ? "Mend the errors, then run" : "Run",
                    project_.UpdateCommandLine() + sources_.AsTyped()));
  }

  ProjectArguments project_;
  std::string base_, patch_;
  std::vector<std::string> models_;
  bool verifies_ = false;
  Config base_config_;
  SourceArguments sources_;
  ReportOptions report_;
};

}  // namespace

std::unique_ptr<Command> MakeCheckCommand() { return std::make_unique<CheckCommand>(); }

}  // namespace opcompat
