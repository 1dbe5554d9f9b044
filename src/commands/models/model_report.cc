#include "commands/models/model_report.h"

#include <algorithm>
#include <set>
#include <utility>

#include "base/error.h"
#include "base/inputs.h"
#include "base/text.h"
#include "commands/models/verdict_report.h"
#include "graph/file/model_writer.h"

namespace opcompat {
namespace {

Device DeviceNamed(const std::string& name) {
  const std::string device = Lowercase(name);
  if (device != "cpu" && device != "gpu") throw Error("--device takes cpu or gpu, not '{}'", name);
  return device == "cpu" ? Device::kCpu : Device::kGpu;
}

std::set<std::string> TagsOf(const ModelRequest& request) {
  std::set<std::string> tags;
  for (const std::string& list : request.tags) {
    for (const std::string_view tag : Split(list, ',')) tags.emplace(Trim(tag));
  }
  return tags;
}

std::vector<Target> LoadTargets(const ModelRequest& request, Targets& loader) {
  if (!request.like.empty() && std::ranges::all_of(request.against, IsReleaseSpelling))
    throw Error("--like is for a plain list of ops, but no target is one");
  std::vector<std::string> spellings = request.against;
  if (spellings.empty()) {
    for (const Release& release : loader.releases()) spellings.push_back(release.label);
  }
  std::vector<Target> targets;
  for (std::string& spelling : spellings) {
    for (const std::string& custom : request.custom_ops) spelling += "+" + custom;
    Target& target = targets.emplace_back(loader.Load(spelling, request.like));
    if (!request.loader.empty()) target.loader = LoaderNamed(Lowercase(request.loader));
    if (!request.device.empty()) target.device = DeviceNamed(request.device);
  }
  return targets;
}

void NotePythonLimits(const Model& model, const Assessment& assessment,
                      const std::function<void(const std::string&)>& note) {
  const auto is_of_keras = [](const pb::SavedObject& object) {
    return object.user_object().identifier().starts_with("_tf_keras");
  };
  for (const TargetVerdict& judged : assessment.verdicts) {
    const Target& target = *judged.target;
    if (!judged.Passes() || target.loader.value_or(Loader::kPython) != Loader::kPython) continue;
    for (const Graph& graph : model.graphs) {
      if (std::ranges::any_of(graph.objects.nodes(), is_of_keras)) {
        note(
            "Load it with tf.saved_model.load. Keras's load_model was not checked, and often fails "
            "on a model from a newer release.");
      }
      if (!graph.objects.nodes().empty() && target.is_release && target.release->number[0] == 1) {
        note(
            "Python's loader for saved objects was experimental in 1.x, and was not fully "
            "checked.");
      }
    }
  }
}

void NoteWhatWasNotChecked(const Model& model, const Assessment& assessment, Report& report) {
  const auto note = [&](const std::string& text) {
    if (std::ranges::count(report.notes, text) == 0) report.notes.push_back(text);
  };
  std::vector<const Target*> without_kernels;
  for (const auto& [target, verdict, is_doubtful] : assessment.verdicts) {
    if (verdict.usable() && !target->ListsCpuKernels()) without_kernels.push_back(target);
    const bool asks_gpu = target->device == Device::kGpu || verdict.need >= Need::kGpu;
    if (asks_gpu && target->is_release && !target->release->gpu_kernels.borrowed_from.empty()) {
      note(fmt::format("GPU kernels are those of {}.", target->release->gpu_kernels.borrowed_from));
    }
    if (verdict.need == Need::kPython) note("To fail without Python, give --loader serving.");
    if (verdict.need >= Need::kGpu) note("To fail on what a machine lacks, give --device.");
  }
  if (!without_kernels.empty()) {
    note(fmt::format("Kernels were not checked for {}.", DescribeTargets(without_kernels)));
  }
  if (!assessment.is_survey) NotePythonLimits(model, assessment, note);
  if (model.IsSavedModel() && !SavedModelFolderOf(*model.file)) {
    note("Variables and assets were not checked, since the file is not in a SavedModel's folder.");
  }
}

}  // namespace

ModelTargets::ModelTargets(Workspace& workspace, const ModelRequest& request)
    : loader(workspace.sources()), all(LoadTargets(request, loader)) {
  if (!request.producer.empty()) producer = loader.Load(request.producer);
  options = {producer ? &*producer : nullptr, TagsOf(request)};
}

Model ReadInputModel(ModelFile file) {
  if (const auto folder = SavedModelFolderOf(file)) MarkAsInput(*folder);
  return ReadModel(std::move(file));
}

JudgedModel::JudgedModel(ModelJudge& judge, ModelTargets& targets, bool is_survey)
    : judge(judge),
      loader(targets.loader),
      assessment(Assess(judge, targets.all, is_survey)),
      survey(judge, loader, assessment) {
  for (const AssessedFault& assessed : assessment.faults)
    advice.push_back(Advise(assessed, survey));
}

void JudgedModel::AddTo(Report& report) {
  ReportVerdicts(judge.Outline(), assessment, advice, survey, DescribeProducer(judge, loader),
                 loader.releases(), report);
  NoteWhatWasNotChecked(judge.model(), assessment, report);
}

}  // namespace opcompat
