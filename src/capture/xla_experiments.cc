#include <algorithm>
#include <set>

#include "capture/probe.h"
#include "release/version.h"

namespace opcompat {
namespace {

// TensorFlow 2.19 is at version 9, and the version rises about once a year.
constexpr int kLastCallModuleVersion = 20;
constexpr int kFirstVersionWithBytecode = 4;
constexpr std::string_view kProbeStablehloVersion = "0.9.0";

// A build that runs only the function with an ordinary op ignores the request to compile it. That
// does not show whether it has XLA.
Experiment CompilerExperiment() {
  const pb::GraphDef only_for_xla = ReadProbeGraph("compiled.pbtxt");
  pb::GraphDef ordinary = only_for_xla;
  FunctionBodyOf(ordinary).set_op("Identity");
  return {{only_for_xla, ordinary}, [](const auto& outcomes, pb::ReleaseRecord& record) {
            if (outcomes[0].passes() || (outcomes[0].fails() && outcomes[1].fails()))
              record.mutable_facts()->mutable_behaviour()->set_has_xla(outcomes[0].passes());
          }};
}

void ConcludeCallModule(const std::vector<ProbeOutcome>& outcomes, pb::ReleaseRecord& record) {
  if (std::ranges::count(outcomes, ProbeOutcome::Kind::kUndecided, &ProbeOutcome::kind) > 0) return;
  pb::Behaviour::CallModuleVersions versions;
  for (std::size_t index = 0; index < outcomes.size(); ++index) {
    if (outcomes[index].passes()) versions.add_version(static_cast<int>(index) + 1);
  }
  // If the build has the op and no version runs, the fault may lie with the probe.
  if (versions.version().empty() &&
      std::ranges::count(record.op(), "XlaCallModule", &pb::OpDef::name) > 0)
    return;
  *record.mutable_facts()->mutable_behaviour()->mutable_call_module() = versions;
}

Experiment CallModuleExperiment() {
  pb::GraphDef graph = ReadProbeGraph("call_module.pbtxt");
  pb::NodeDef& call = FunctionBodyOf(graph);
  const pb::AttrValue bytecode = ProbeAttr(call, "_bytecode");
  Experiment experiment{.conclude = ConcludeCallModule};
  for (int version = 1; version <= kLastCallModuleVersion; ++version) {
    ProbeAttr(call, "version").set_i(version);
    if (version == kFirstVersionWithBytecode) ProbeAttr(call, "module") = bytecode;
    experiment.probes.push_back(graph);
  }
  return experiment;
}

// A Python package tells its versions of StableHLO. A library names the newest only when it cannot
// read a module. The oldest is then that of the probe, which is the first with a guarantee.
void ConcludeStablehlo(const std::vector<ProbeOutcome>& outcomes, pb::ReleaseRecord& record) {
  constexpr std::string_view kBeforeVersion = "using StableHLO_v";
  pb::Behaviour& behaviour = *record.mutable_facts()->mutable_behaviour();
  const std::string_view message = outcomes[1].message;
  const std::size_t found = message.find(kBeforeVersion);
  if (behaviour.has_stablehlo() || !outcomes[0].passes() || found == std::string_view::npos) return;
  const auto newest = ParseVersion(message.substr(found + kBeforeVersion.size()));
  if (!newest) return;
  behaviour.mutable_stablehlo()->set_oldest(std::string(kProbeStablehloVersion));
  behaviour.mutable_stablehlo()->set_newest(VersionText(*newest));
}

Experiment StablehloExperiment() {
  pb::GraphDef whole = ReadProbeGraph("call_module.pbtxt");
  pb::NodeDef& call = FunctionBodyOf(whole);
  ProbeAttr(call, "version").set_i(kFirstVersionWithBytecode);
  const pb::AttrValue bytecode = ProbeAttr(call, "_bytecode");
  ProbeAttr(call, "module") = bytecode;
  pb::GraphDef cut_off = whole;
  ProbeAttr(FunctionBodyOf(cut_off), "module").mutable_s()->resize(bytecode.s().size() / 2);
  return {{whole, cut_off}, ConcludeStablehlo};
}

}  // namespace

std::vector<Experiment> XlaExperiments() {
  return {CallModuleExperiment(), StablehloExperiment(), CompilerExperiment()};
}

void AddCompiledOps(const pb::KernelList& kernels, pb::ReleaseRecord& record) {
  pb::Behaviour& behaviour = *record.mutable_facts()->mutable_behaviour();
  if (!behaviour.has_xla()) return;
  std::set<std::string> ops;
  for (const pb::KernelDef& kernel : kernels.kernel()) {
    if (kernel.device_type() == "XLA_CPU_JIT") ops.insert(kernel.op());
  }
  // A few are registered from the start. The list is whole only if it has the op that was probed.
  if (ops.contains("XlaSort")) behaviour.mutable_compiled_op()->Assign(ops.begin(), ops.end());
}

}  // namespace opcompat
