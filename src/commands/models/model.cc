#include "commands/models/model.h"

#include <algorithm>
#include <utility>

#include "base/file.h"
#include "base/text.h"
#include "commands/apply_config.h"
#include "commands/models/model_lite.h"
#include "commands/models/model_report.h"
#include "convert/obstacles.h"
#include "convert/strip.h"
#include "graph/file/model_writer.h"
#include "lite/lite_model.h"
#include "model/summary/answer.h"
#include "report/sections/conversion_section.h"

namespace opcompat {
namespace {

std::string ConvertCommandFor(const ModelRequest& request, const std::vector<std::string>& labels) {
  std::string command = "opcompat convert " + ShellQuote(request.path);
  const auto add = [&](const char* flag, const std::string& value) {
    if (!value.empty()) command += fmt::format(" {} {}", flag, ShellQuote(value));
  };
  for (const std::string& label : labels) add("--to", label);
  for (const std::string& tags : request.tags) add("--tags", tags);
  add("--like", request.like);
  add("--loader", request.loader);
  add("--device", request.device);
  add("--producer", request.producer);
  return command + " -o OUT";
}

// Says which faults `convert` would remove. A survey asks only about the releases that decide its
// answer.
void AdviseConverting(const ModelRequest& request, JudgedModel& judged, Report& report) {
  const Assessment& assessment = judged.assessment;
  const std::set<const Target*> deciding =
      assessment.is_survey ? DecidingTargets(assessment) : std::set<const Target*>();
  std::vector<std::string> reachable;
  for (const TargetVerdict& own : assessment.verdicts) {
    const bool is_flawed = !own.verdict.usable() || own.CountIgnoredAttrs() > 0;
    if (!is_flawed || (assessment.is_survey && !deciding.contains(own.target))) continue;
    const ConversionLog log = ForeseeConversion(judged.judge, {{own.target}}, judged.loader);
    bool removes_all = true;
    for (std::size_t index = 0; index < judged.advice.size(); ++index) {
      const AssessedFault& assessed = assessment.faults[index];
      if (std::ranges::count(assessed.targets, own.target) == 0 ||
          !IsObstacle(assessed, judged.judge, judged.loader)) {
        continue;
      }
      const bool is_removed = Removes(log, assessed.fault);
      if (is_removed) judged.advice[index].convertible_for.push_back(own.target->label);
      removes_all = removes_all && is_removed;
    }
    if (removes_all) reachable.push_back(own.target->label);
  }
  for (std::size_t index = 0; index < judged.advice.size(); ++index) {
    Advice& advice = judged.advice[index];
    if (advice.convertible_for.empty()) continue;
    advice.fix =
        fmt::format("{} 'opcompat convert' would fix it for {}.",
                    advice.fix.empty() ? assessment.faults[index].fault.rule->fix : advice.fix,
                    JoinWithAnd(advice.convertible_for));
  }
  if (reachable.empty()) return;
  report.sections.push_back(MakeConvertAdviceSection(ConvertCommandFor(request, reachable)));
}

// Returns the model that was written.
Model WriteStripped(Model model, const std::string& path, ModelTargets& targets, Report& report) {
  StripPlan plan;
  {
    ModelJudge judge(model, targets.options.producer, targets.loader, targets.options.tags);
    plan = PlanStripping(judge, targets.all);
  }
  const std::string written = WriteModel(ApplyEdits(std::move(model), std::move(plan.edits)), path);
  report.sections.push_back(MakeStripSection(plan.attrs, written));
  return ReadModel(ParseModelFile(ReadFile(written, kMaxModelBytes), written));
}

}  // namespace

CommandResult RunModel(Workspace& workspace, const ModelRequest& request) {
  workspace.CaptureIfInstalled(request.against);
  if (IsLiteFile(request.path)) return RunLiteModel(workspace, request);
  if (request.forbids_flex || !request.lite_ops.empty())
    workspace.Warn("--no-flex and --custom-op have an effect only on a TFLite file");
  Model model = ReadInputModel(ReadModelFile(request.path));
  ModelTargets targets(workspace, request);
  const std::string& release = workspace.options().cpp.release;
  if (!release.empty() && request.against.empty()) {
    workspace.Warn(fmt::format("--tf does not choose the release to check; use --against {}{}",
                               IsReleaseSpelling(release) ? "" : "tf:", release));
  }

  Report report;
  const bool strips = !request.stripped_path.empty();
  if (strips) {
    workspace.outputs().CheckAll();
    workspace.outputs().Check(request.stripped_path, OutputKind::kModel);
    model = WriteStripped(std::move(model), request.stripped_path, targets, report);
  }
  ModelJudge judge(model, targets.options.producer, targets.loader, targets.options.tags);
  JudgedModel judged(judge, targets, request.against.empty());
  AdviseConverting(request, judged, report);
  const auto blocking =
      std::ranges::count_if(judged.assessment.faults,
                            [](const AssessedFault& assessed) { return assessed.impact.Blocks(); });
  if (strips && blocking > 0) {
    report.notes.push_back(
        fmt::format("Stripping defaults could not fix {}.", Count(blocking, "fault")));
  }
  judged.AddTo(report);
  return ApplyConfig(workspace, std::move(report));
}

}  // namespace opcompat
