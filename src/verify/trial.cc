#include "verify/trial.h"

#include <algorithm>
#include <set>
#include <utility>

namespace opcompat {
namespace {

template <typename Output>
std::vector<pb::DataType> DtypesOfOutputs(const std::vector<Output>& outputs) {
  std::vector<pb::DataType> dtypes;
  dtypes.reserve(outputs.size());
  for (const Output& output : outputs) dtypes.push_back(output.dtype);
  return dtypes;
}

bool SaysNothing(const judge::Verdict& verdict) {
  if (verdict.kind != judge::Verdict::Kind::kOutputs) {
    return verdict.kind == judge::Verdict::Kind::kOpen;
  }
  return std::ranges::all_of(verdict.outputs, [](const judge::Array& output) {
    return !output.elements.empty() &&
           std::ranges::none_of(output.elements, &judge::Element::IsSpecified);
  });
}

// Marks the fault as the baseline's too, unless some element is wrong anew or grossly so anew. It
// then becomes the fault in such an element.
void WeighAgainstBaseline(Trial& trial, const Outcome& outcome, const Examination& before,
                          judge::Verdict verdict, std::string_view standard) {
  if (!before.fault || before.fault->kind != trial.fault->kind) return;
  if (trial.comparison.misses.empty() != before.comparison.misses.empty()) return;
  std::set<std::pair<std::size_t, std::size_t>> gross_now;
  for (const Miss& miss : trial.comparison.misses) {
    if (miss.is_gross) gross_now.emplace(miss.output, miss.offset);
  }
  for (const Miss& miss : before.comparison.misses) {
    if (!miss.is_gross && gross_now.contains({miss.output, miss.offset})) continue;
    verdict.outputs[miss.output].elements[miss.offset] = judge::Open();
  }
  std::optional<Fault> fresh;
  if (!trial.comparison.misses.empty()) {
    fresh = Examine(trial.fault->call, outcome, verdict, standard).fault;
  }
  if (fresh) {
    trial.fault = std::move(fresh);
  } else {
    trial.fault->is_preexisting = true;
  }
}

std::optional<Fault> FindChange(const OpCall& call, const Outcome& now, const Outcome& before,
                                const judge::Verdict& verdict) {
  if (now.kind != Outcome::Kind::kOutputs || before.kind != Outcome::Kind::kOutputs ||
      now.outputs == before.outputs || verdict.outputs.size() != before.outputs.size()) {
    return std::nullopt;
  }
  judge::Verdict earlier;
  for (const Tensor& tensor : before.outputs) {
    const judge::Array& specified = verdict.outputs[earlier.outputs.size()];
    judge::Array& output = earlier.outputs.emplace_back(judge::ArrayOf(tensor));
    if (output.shape != specified.shape) continue;
    for (std::size_t offset = 0; offset < output.elements.size(); ++offset) {
      if (!specified.elements[offset].IsSpecified()) output.elements[offset] = judge::Open();
    }
  }
  std::optional<Fault> change = Examine(call, now, earlier, "came from the baseline").fault;
  if (change) change->kind = Fault::Kind::kChangedResult;
  return change;
}

}  // namespace

Trial RunTrial(std::string_view reference, const OpCall& call, Backend& backend,
               Backend* baseline) {
  return RunTrial(judge::Judge(reference, call), "is right", call, backend, baseline);
}

Trial RunTrial(const judge::Verdict& verdict, std::string_view standard, const OpCall& call,
               Backend& backend, Backend* baseline) {
  Trial trial;
  if (SaysNothing(verdict)) return trial;
  if (verdict.kind == judge::Verdict::Kind::kOutputs) {
    trial.fault = FindOutputMismatch(call, DtypesOfOutputs(verdict.outputs));
    if (trial.fault) return trial;
  }
  const Outcome outcome = backend.Run(call);
  if (outcome.kind == Outcome::Kind::kNoKernel) trial.no_kernel = outcome.message;
  static_cast<Examination&>(trial) = Examine(call, outcome, verdict, standard);
  if (baseline == nullptr) return trial;

  const Outcome before = baseline->Run(call);
  if (trial.fault) {
    WeighAgainstBaseline(trial, outcome, Examine(call, before, verdict), verdict, standard);
  }
  if (!trial.fault || trial.fault->is_preexisting) {
    trial.change = FindChange(call, outcome, before, verdict);
  }
  return trial;
}

}  // namespace opcompat
