#include <algorithm>

#include "capture/observation.h"
#include "runtime/graph_run.h"
#include "runtime/runtime.h"

namespace opcompat {
namespace {

ProbeOutcome OutcomeOfStage(const RunResult& result, ProbeOutcome::Kind failure) {
  if (result.kind == RunResult::Kind::kOutputs) return {ProbeOutcome::Kind::kPasses};
  if (result.kind == RunResult::Kind::kHung || result.kind == RunResult::Kind::kNotRun) return {};
  return {failure, result.message};
}

ProbeOutcome RunProbeInLibrary(const pb::GraphDef& probe, Runtime& runtime) {
  GraphRun run{.graph = probe};
  ProbeOutcome import = OutcomeOfStage(runtime.InferShapes(run), ProbeOutcome::Kind::kImportFails);
  if (!import.passes() || std::ranges::count(probe.node(), kFetchedNode, &pb::NodeDef::name) == 0)
    return import;
  run.fetches.push_back({std::string(kFetchedNode)});
  ProbeOutcome outcome =
      OutcomeOfStage(runtime.RunGraph(run, false), ProbeOutcome::Kind::kRunFails);
  if (outcome.fails()) outcome.message += " " + runtime.Log();
  return outcome;
}

}  // namespace

Observation ObserveLibrary(const std::string& library, const std::vector<std::string>& loads,
                           const std::vector<pb::GraphDef>& probes) {
  Runtime runtime({.library = library, .loads = loads});
  Observation observation{.ops = runtime.ListOps(),
                          .kernels = runtime.ListKernels(),
                          .versions = runtime.GraphVersions()};
  observation.facts.set_origin(pb::ReleaseFacts::LIBRARY);
  observation.facts.set_version(runtime.version());
  for (const pb::GraphDef& probe : probes)
    observation.outcomes.push_back(RunProbeInLibrary(probe, runtime));
  observation.kernels_after_probes = runtime.ListKernels();
  return observation;
}

}  // namespace opcompat
