#include "capture/capture.h"

#include <unistd.h>

#include <functional>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "capture/installed.h"
#include "capture/lite/lite_probe.h"
#include "capture/observation.h"
#include "capture/record.h"
#include "capture/tensorflow_tree.h"
#include "runtime/runtime.h"

namespace opcompat {
namespace {

pb::ReleaseRecord Measure(
    const std::function<Observation(const std::vector<pb::GraphDef>&)>& observe) {
  std::vector<Experiment> experiments;
  std::vector<pb::GraphDef> probes;
  // XLA's probes come last, so that no crash can take its kernels away before they are listed.
  for (const auto make : {ImportExperiments, KernelExperiments, XlaExperiments}) {
    for (Experiment& experiment : make()) {
      probes.insert(probes.end(), experiment.probes.begin(), experiment.probes.end());
      experiments.push_back(std::move(experiment));
    }
  }
  Observation observed = observe(probes);
  if (!ParseVersion(observed.facts.version()))
    throw Error("'{}' is not a version of TensorFlow", Printable(observed.facts.version()));
  observed.facts.set_graph_def_version(observed.versions.producer());
  observed.facts.set_min_consumer(observed.versions.min_consumer());
  pb::ReleaseRecord record = MakeRecord(observed.facts, std::move(observed.ops), observed.kernels);
  auto first = observed.outcomes.begin();
  for (const Experiment& experiment : experiments) {
    const auto last = first + std::ssize(experiment.probes);
    experiment.conclude({first, last}, record);
    first = last;
  }
  AddCompiledOps(observed.kernels_after_probes, record);
  return record;
}

// Links are not followed, because the interpreter of a venv is a link that must be run by that
// name.
std::string InterpreterAt(const TreePath& place) {
  const std::string label = place.tree->Label(place.path);
  const bool is_folder = place.tree->KindOf(place.path) == FileTree::Kind::kFolder;
  const std::string path = is_folder ? JoinPath(place.path, "bin/python") : place.path;
  if (label == place.path && ::access(path.c_str(), X_OK) == 0)
    return path.starts_with('/') ? path : "./" + path;
  throw Error(
      "cannot capture {}: it is not a Python interpreter, an environment with bin/python, a "
      "library on disk, or a source tree with tensorflow/core/public/version.h",
      label);
}

// A name such as python3 always means the program on PATH, so that a pull request cannot put its
// own file in that place.
bool IsProgramOnPath(const std::string& spelling) {
  constexpr std::string_view kPython = "python";
  if (spelling.starts_with(kPython) &&
      spelling.find_first_not_of("0123456789.", kPython.size()) == std::string::npos)
    return true;
  return spelling.find_first_of("/:") == std::string::npos && !Disk().Has(spelling);
}

}  // namespace

pb::ReleaseRecord CapturePython(const std::string& interpreter,
                                const std::vector<std::string>& modules) {
  pb::ReleaseRecord record =
      Measure([&](const auto& probes) { return ObservePython(interpreter, modules, probes); });
  if (std::optional<pb::LiteInterpreter> lite = MeasureLiteInterpreter(interpreter))
    *record.mutable_facts()->mutable_lite() = std::move(*lite);
  return record;
}

pb::ReleaseRecord Capture(const CaptureTarget& target, Sources& sources) {
  const std::string& spelling = target.spelling;
  const auto refuse_modules = [&] {
    if (!target.modules.empty()) throw Error("--import is for a Python, and {} is none", spelling);
  };
  if (IsReleaseSpelling(spelling))
    throw Error("{} is bundled, so every command takes it without a capture", spelling);
  if (IsLibraryPath(spelling) && Disk().KindOf(spelling) != FileTree::Kind::kFolder) {
    refuse_modules();
    return Measure(
        [&](const auto& probes) { return ObserveLibrary(spelling, target.loads, probes); });
  }
  if (spelling == kInstalled)
    return CapturePython(FindInstalledTensorFlow().python, target.modules);
  if (IsProgramOnPath(spelling)) return CapturePython(spelling, target.modules);
  const TreePath place = sources.Locate(spelling);
  if (!IsTensorFlowTree(place)) return CapturePython(InterpreterAt(place), target.modules);
  refuse_modules();
  return ReadTensorFlowTree(place, sources);
}

}  // namespace opcompat
