#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/text.h"
#include "capture/lite/kernel_probe.h"
#include "capture/lite/lite_probe.h"

namespace opcompat {
namespace {

// A failure counts only if another probe of the op runs, which shows that the probes suit this
// interpreter. It is not recorded if a missing type or a more general failure implies it.
void ConcludeLiteKernel(const std::vector<LiteKernelProbe>& probes,
                        std::span<const LiteOutcome> outcomes, pb::LiteInterpreter& interpreter) {
  const auto op =
      std::ranges::find(*interpreter.mutable_op(), probes[0].file.ops[0].code, &pb::LiteOp::code);
  if (op == interpreter.mutable_op()->end()) return;
  std::set<std::string> passed, failed;
  for (std::size_t index = 0; index < probes.size(); ++index) {
    const LiteKernelProbe& probe = probes[index];
    if (outcomes[index].runs && outcomes[index].output == probe.output) passed.insert(probe.key);
  }
  if (passed.empty()) return;
  const auto has_known_type = [&](const ProbeTensor& tensor) {
    return std::ranges::count(interpreter.tensor_type(), tensor.type) > 0;
  };
  for (const LiteKernelProbe& probe : probes) {
    const std::string types = probe.file.Operands().ByTypes().key;
    if (!passed.contains(probe.key) && (probe.key == types || passed.contains(types)) &&
        std::ranges::all_of(probe.file.tensors, has_known_type)) {
      failed.insert(probe.key);
    }
  }
  op->set_refused_kernels(Join({failed.begin(), failed.end()}, " "));
}

}  // namespace

std::vector<LiteExperiment> LiteKernelExperiments() {
  std::map<int, std::vector<LiteKernelProbe>> by_op;
  for (const auto make : {TabledKernelProbes, WeightScaleProbes}) {
    for (LiteKernelProbe& probe : make()) by_op[probe.file.ops[0].code].push_back(std::move(probe));
  }
  std::vector<LiteExperiment> experiments;
  for (const auto& entry : by_op) {
    LiteExperiment& experiment = experiments.emplace_back();
    for (const LiteKernelProbe& probe : entry.second) {
      experiment.probes.push_back({probe.file.Bytes(), probe.output.empty()
                                                           ? LiteProbe::Steps::kRun
                                                           : LiteProbe::Steps::kReadOutput});
    }
    experiment.conclude = std::bind_front(ConcludeLiteKernel, entry.second);
  }
  return experiments;
}

}  // namespace opcompat
