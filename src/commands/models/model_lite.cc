#include "commands/models/model_lite.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "commands/apply_config.h"
#include "commands/models/verdict_report.h"
#include "lite/mapped_file.h"
#include "report/sections/lite_section.h"

namespace opcompat {
namespace {

void CheckFlagsForLite(Workspace& workspace, const ModelRequest& request) {
  if (!request.stripped_path.empty()) {
    throw Error("--strip-defaults is for a TensorFlow graph, and {} is a TFLite file",
                request.path);
  }
  for (const auto& [flag, is_given] : {std::pair{"--loader", !request.loader.empty()},
                                       {"--tags", !request.tags.empty()},
                                       {"--like", !request.like.empty()},
                                       {"--producer", !request.producer.empty()}}) {
    if (is_given) workspace.Warn(fmt::format("{} has no effect on a TFLite file", flag));
  }
  if (!request.device.empty() && Lowercase(request.device) != "cpu") {
    throw Error("a TFLite file is checked only on the CPU, without delegates; leave out --device");
  }
  if (!workspace.options().cpp.release.empty() && request.against.empty()) {
    workspace.Warn("--tf does not choose the release to check; use --against");
  }
}

std::vector<Target> LoadLiteTargets(const ModelRequest& request, Targets& loader) {
  std::vector<std::string> spellings = request.against;
  for (const Release& release : loader.releases()) {
    if (request.against.empty() && release.lite.Exists() == Support::kYes) {
      spellings.push_back(release.label);
    }
  }
  std::vector<Target> targets;
  for (std::string& spelling : spellings) {
    for (const std::string& custom : request.custom_ops) spelling += "+" + custom;
    Target& target = targets.emplace_back(loader.Load(spelling));
    if (!target.is_release || target.loader) {
      throw Error(
          "{} has no TFLite interpreter; name a release, such as tf:2.15, or a release file",
          target.label);
    }
    target.is_lite = true;
  }
  return targets;
}

std::string ProducerOfLite(const LiteModel& model) {
  constexpr std::size_t kLongest = 100;
  if (!model.tensorflow_version.empty()) {
    return "TensorFlow " + Printable(Abbreviate(model.tensorflow_version, kLongest));
  }
  if (model.description.empty()) return "unknown";
  return fmt::format("unknown; the file says '{}'",
                     Printable(Abbreviate(model.description, kLongest)));
}

}  // namespace

CommandResult RunLiteModel(Workspace& workspace, const ModelRequest& request) {
  CheckFlagsForLite(workspace, request);
  const MappedFile file(request.path);
  const LiteModel model = ReadLiteModel(file.bytes(), request.path);
  Targets loader(workspace.sources());
  const std::vector<Target> targets = LoadLiteTargets(request, loader);
  LiteJudge judge(model,
                  {.has_flex_delegate = !request.forbids_flex,
                   .custom_ops = {request.lite_ops.begin(), request.lite_ops.end()}},
                  loader);
  for (const std::string& name : request.lite_ops) {
    const auto found = judge.needs().customs.find(name);
    if (found != judge.needs().customs.end() && !found->second.is_flex) continue;
    workspace.Warn(fmt::format("--custom-op {} has no effect, since the file has no such custom op",
                               ShellQuote(name)));
  }
  Assessment assessment = Assess(judge, targets, request.against.empty());
  Survey survey(judge, loader, assessment);
  std::vector<Advice> advice;
  advice.reserve(assessment.faults.size());
  for (const AssessedFault& fault : assessment.faults) advice.push_back(Advise(fault, survey));
  Report report;
  report.sections.push_back(
      MakeLiteSection(judge, CompareRuntimeClaim(model.min_runtime_version, survey.Get())));
  ReportVerdicts(judge.Outline(), assessment, advice, survey, ProducerOfLite(model),
                 loader.releases(), report);
  const auto is_measured = [](const Target& target) {
    return target.release->lite.Exists() == Support::kYes;
  };
  if (std::ranges::any_of(targets, is_measured)) {
    report.notes.emplace_back(
        "Ops and versions were checked for the CPU, and the types and ranks of most ops, but not "
        "the sizes and options of nodes.");
  }
  return ApplyConfig(workspace, std::move(report));
}

}  // namespace opcompat
