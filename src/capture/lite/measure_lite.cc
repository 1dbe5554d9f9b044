#include <boost/algorithm/hex.hpp>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/error.h"
#include "base/file.h"
#include "base/temp_folder.h"
#include "base/text.h"
#include "capture/lite/lite_probe.h"
#include "capture/lite/probe_file.h"
#include "capture/observation.h"

namespace opcompat {
namespace {

// Returns no outcomes if there is no interpreter.
std::vector<LiteOutcome> RunLiteProbes(const std::string& python,
                                       const std::vector<LiteProbe>& probes) {
  nlohmann::json requests;
  for (const LiteProbe& probe : probes) {
    requests.push_back({{"file", boost::algorithm::hex(probe.file)},
                        {"runs", probe.steps >= LiteProbe::Steps::kRun},
                        {"reads", probe.steps == LiteProbe::Steps::kReadOutput}});
  }
  const TempFolder work;
  work.Write("probes.json", requests.dump());
  const std::string results = work.path() + "/outcomes.jsonl";
  RunCaptureScript(python, "inspect_tflite.py", {work.path()}, results);
  const std::string text = ReadFileUntracked(results);
  std::vector<LiteOutcome> outcomes;
  for (const std::string_view line : Split(text, '\n')) {
    const auto json = nlohmann::json::parse(line);
    if (json.is_null()) return {};
    outcomes.push_back({json.value("opens", false), json.value("runs", false),
                        json.value("message", ""), json.value("output", "")});
  }
  if (outcomes.size() != probes.size()) {
    throw Error("cannot capture {}: its TFLite interpreter answered {} of {}", python,
                outcomes.size(), Count(probes.size(), "probe"));
  }
  return outcomes;
}

}  // namespace

std::optional<pb::LiteInterpreter> MeasureLiteInterpreter(const std::string& python) {
  // The first two probes show that the interpreter looks at an op that no node uses.
  constexpr int kAbsurdVersion = 9999;
  std::vector<LiteProbe> probes{{ProbeFile{.ops = {{}}}.Bytes()},
                                {ProbeFile{.ops = {{.version = kAbsurdVersion}}}.Bytes()}};
  std::vector<LiteExperiment> experiments;
  for (const auto make : {LiteFormatExperiments, LiteKernelExperiments}) {
    for (LiteExperiment& experiment : make()) {
      probes.insert(probes.end(), experiment.probes.begin(), experiment.probes.end());
      experiments.push_back(std::move(experiment));
    }
  }
  const std::vector<LiteOutcome> outcomes = RunLiteProbes(python, probes);
  pb::LiteInterpreter interpreter;
  if (outcomes.empty()) return interpreter;
  if (!outcomes[0].opens || outcomes[1].opens) return std::nullopt;
  interpreter.set_exists(true);
  std::span<const LiteOutcome> rest = std::span(outcomes).subspan(2);
  for (const LiteExperiment& experiment : experiments) {
    experiment.conclude(rest.first(experiment.probes.size()), interpreter);
    rest = rest.subspan(experiment.probes.size());
  }
  return interpreter;
}

}  // namespace opcompat
