#include "commands/model.h"

#include <algorithm>
#include <set>
#include <utility>

#include "base/error.h"
#include "base/file.h"
#include "base/inputs.h"
#include "base/text.h"
#include "commands/apply_config.h"
#include "graph/file/model_writer.h"
#include "model/advice.h"
#include "model/assessment.h"
#include "model/strip.h"
#include "report/sections/model_section.h"

namespace opcompat {
namespace {

std::string DescribeProducers(ModelJudge& judge) {
  std::set<std::string> producers;
  for (const auto& graph : judge.graphs()) producers.insert(graph.producer.Describe());
  return JoinWithAnd({producers.begin(), producers.end()});
}

// A range such as "tf:1.14.0 to tf:2.19.1" must not be read as a claim about every release in it.
std::string DescribeBundledReleases(const std::vector<Release>& releases) {
  std::vector<std::string> versions;
  versions.reserve(releases.size());
  for (const Release& release : releases) versions.push_back(release.version);
  return fmt::format("Only these releases were checked: {}.", Join(versions, ", "));
}

std::vector<Target> LoadTargets(const ModelRequest& request, Targets& loader) {
  if (!request.like.empty() && std::ranges::all_of(request.against, IsReleaseSpelling))
    throw Error("--like is for a plain list of ops, but --against names none");
  std::vector<std::string> spellings = request.against;
  if (spellings.empty()) {
    for (const Release& release : loader.releases()) spellings.push_back(release.label);
  }
  std::vector<Target> targets;
  for (std::string& spelling : spellings) {
    for (const std::string& custom : request.custom_ops) spelling += "+" + custom;
    targets.push_back(loader.Load(spelling, request.like));
  }
  return targets;
}

void NoteWhatWasNotChecked(const Assessment& assessment, Targets& loader, Report& report) {
  if (assessment.is_survey) report.notes.push_back(DescribeBundledReleases(loader.releases()));
  for (const Target* target : assessment.targets) {
    if (!assessment.is_survey)
      report.notes.insert(report.notes.end(), target->notes.begin(), target->notes.end());
  }
  std::vector<const Target*> without_kernels = assessment.UsableOn();
  std::erase_if(without_kernels, [](const Target* target) { return target->ListsCpuKernels(); });
  if (!without_kernels.empty()) {
    report.notes.push_back(
        fmt::format("Kernels were not checked for {}.", DescribeTargets(without_kernels)));
  }
  report.notes.emplace_back("Shapes and tensor values were not checked.");
}

void AddVerdicts(const ModelRequest& request, ModelJudge& judge, Targets& loader,
                 const std::vector<Target>& targets, Report& report) {
  const Model& model = judge.model();
  const Assessment assessment = Assess(judge, targets, request.against.empty());
  // A survey fails only if no release at all can use the model.
  const bool passes_anyway = assessment.is_survey && !assessment.UsableOn().empty();
  Adviser adviser(judge, loader);
  std::vector<Advice> advice;
  std::size_t blocking = 0;
  for (const AssessedFault& assessed : assessment.faults) {
    advice.push_back(adviser.For(assessed));
    Finding& finding = report.findings.emplace_back(FindingOf(assessed, model));
    finding.fix = advice.back().fix;
    if (passes_anyway) finding.severity = std::min(finding.severity, Severity::kWarning);
    blocking += static_cast<std::size_t>(assessed.impact.Blocks());
  }
  report.title = fmt::format("{} is {}.", model.label, model.Describe());
  report.sections.insert(report.sections.begin(),
                         MakeModelSection(assessment, advice, DescribeProducers(judge)));
  if (!request.stripped_path.empty() && blocking > 0) {
    report.notes.push_back(
        fmt::format("Stripping defaults could not fix {}.", Count(blocking, "fault")));
  }
  NoteWhatWasNotChecked(assessment, loader, report);
}

}  // namespace

CommandResult RunModel(Workspace& workspace, const ModelRequest& request) {
  Model model = ReadModel(ReadModelFile(request.path));
  if (const auto folder = SavedModelFolderOf(*model.file)) MarkAsInput(*folder);
  Targets loader(workspace.sources());
  const std::vector<Target> targets = LoadTargets(request, loader);
  const std::optional<Target> named =
      request.producer.empty() ? std::nullopt : std::optional(loader.Load(request.producer));
  const Target* producer = named ? &*named : nullptr;
  const std::string& release = workspace.options().cpp.release;
  if (!release.empty() && request.against.empty()) {
    workspace.Warn(fmt::format("--tf does not choose the release to check; use --against {}{}",
                               IsReleaseSpelling(release) ? "" : "tf:", release));
  }

  Report report;
  if (!request.stripped_path.empty()) {
    workspace.outputs().CheckAll();
    workspace.outputs().Check(request.stripped_path, OutputKind::kModel);
    StripPlan plan;
    {
      ModelJudge judge(model, producer, loader);
      plan = PlanStripping(judge, targets);
    }
    const std::string written =
        WriteModel(ApplyEdits(std::move(model), std::move(plan.edits)), request.stripped_path);
    report.sections.push_back(MakeStripSection(plan.attrs, written));
    // The verdict is about the file that was written.
    model = ReadModel(ParseModelFile(ReadFile(written, kMaxModelBytes), written));
  }
  ModelJudge judge(model, producer, loader);
  AddVerdicts(request, judge, loader, targets, report);
  return ApplyConfig(workspace, std::move(report));
}

}  // namespace opcompat
