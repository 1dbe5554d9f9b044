#include "verify/cross_dtype/dtype_probe.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "verify/compare/scratch_outputs.h"
#include "verify/compare/shape_function.h"
#include "verify/cross_dtype/blame.h"
#include "verify/cross_dtype/comparisons.h"
#include "verify/cross_dtype/eligibility.h"
#include "verify/cross_dtype/samples.h"
#include "verify/cross_dtype/stated_calls.h"
#include "verify/modes/optimizer_check.h"

namespace opcompat::cross_dtype {
namespace {

std::optional<Fault> FindCrashOrHang(const OpCall& call, const Outcome& outcome) {
  return CheckOutcome(call, outcome, {.kind = judge::Expectation::Kind::kUnspecified}).fault;
}

// Runs the calls of a probe. It keeps each dtype's first crash or hang and then runs no more of
// that dtype, since each costs a restart. It also empties the outputs that are scratch space.
class ProbeBackend : public Backend {
 public:
  ProbeBackend(Backend& backend, std::string attr) : backend_(backend), attr_(std::move(attr)) {}

  Outcome Run(const OpCall& call) override {
    const pb::DataType dtype = DtypeIn(call, attr_);
    if (crashes_.contains(dtype)) return {.kind = Outcome::Kind::kCrashed};
    Outcome outcome = backend_.Run(call);
    if (auto stop = FindCrashOrHang(call, outcome)) {
      stop->worst.is_gross = !outcome.is_abort;
      crashes_[dtype] = *std::move(stop);
    }
    const std::vector<const pb::ArgDef*> args = FlatOutputArgs(call.node);
    for (std::size_t n = 0; n < std::min(args.size(), outcome.outputs.size()); ++n) {
      if (IsScratchOutput(*args[n]))
        outcome.outputs[n] = Tensor::Zeros(outcome.outputs[n].dtype, {0});
    }
    return outcome;
  }
  bool MayHaveKernel(std::string_view op, std::string_view attr,
                     pb::DataType dtype) const override {
    return backend_.MayHaveKernel(op, attr, dtype);
  }
  std::optional<InferredOutputs> InferShapes(const OpNode& node,
                                             const std::vector<PartialInput>& inputs) override {
    return backend_.InferShapes(node, inputs);
  }

  // An abort is marked as not gross.
  std::map<pb::DataType, Fault>& crashes() { return crashes_; }

 private:
  Backend& backend_;
  std::string attr_;
  std::map<pb::DataType, Fault> crashes_;
};

// Returns why the op's results cannot be compared between dtypes, or nothing if they can.
std::optional<std::string> FindReasonNotToCompare(const OpCall& sample, Backend& backend) {
  if (DrawsRandomNumbers(*sample.node.op)) return "it draws random numbers";
  const Outcome first = backend.Run(sample);
  if (first.kind != Outcome::Kind::kOutputs) return std::nullopt;
  if (first.outputs.empty()) return "it has no results";
  if (sample.node.op->is_stateful() && backend.Run(sample).outputs != first.outputs)
    return "it gives other results each time";
  return std::nullopt;
}

void CheckShapeFunction(DtypeResult& tested, const InputMaker& inputs, Backend& backend,
                        Backend* baseline) {
  const OpCall& sample = tested.sample.value();
  const bool is_guess = !StatesEveryShape(inputs.stated(), *sample.node.op);
  ShapeFunctionCheck check(backend, baseline);
  std::vector<OpCall> calls = inputs.Reshaped(sample);
  calls.insert(calls.begin(), sample);
  for (const OpCall& call : calls) {
    if (is_guess && FindRefusalOfShapeFunction(call, backend)) continue;
    const Outcome outcome = backend.Run(call);
    if (FindCrashOrHang(call, outcome)) break;
    if (outcome.kind == Outcome::Kind::kOutputs) check.Add(call, outcome.outputs);
  }
  tested.result.has_shape_check = check.has_compared();
  tested.result.shape_fault = check.worst_fault();
}

// A new wrong result is a changed one too, which need not be said.
void DropExplainedChange(std::vector<Fault>& faults) {
  const auto is_newly_wrong = [](const Fault& fault) {
    return (fault.kind == Fault::Kind::kWrongResult ||
            fault.kind == Fault::Kind::kDtypesDisagree) &&
           !fault.is_preexisting;
  };
  if (std::ranges::none_of(faults, is_newly_wrong)) return;
  std::erase_if(faults,
                [](const Fault& fault) { return fault.kind == Fault::Kind::kChangedResult; });
}

void CompareSamples(DtypeProbe& probe, Backend& backend, const VerifyOptions& options) {
  const auto first = std::ranges::find_if(
      probe.dtypes, [](auto& entry) { return entry.second.sample.has_value(); });
  if (first == probe.dtypes.end()) return;
  const std::optional<std::string> reason =
      FindReasonNotToCompare(*first->second.sample, *probe.backend);
  for (auto& [dtype, tested] : probe.dtypes) {
    if (!tested.sample) continue;
    tested.skip_reason = reason.value_or("it has no other dtype to be compared with");
    if (reason || options.mode != Mode::kGraph) continue;
    const inputs::Case sample{*tested.sample};
    tested.result = CheckOptimizer("", {&sample, 1}, dtype == first->first, backend, options);
  }
  if (options.mode == Mode::kGraph) return;
  if (!reason) {
    probe.is_elementwise = CompareWithElementsAlone(probe);
    CompareAndBlame(probe);
    CheckPrecisionOfDouble(probe);
  }
  CheckShapeFunction(first->second, probe.inputs, backend, options.baseline);
}

}  // namespace

ResultsByDtype ProbeDtypes(const pb::OpDef& op, const std::string& attr, Backend& backend,
                           const VerifyOptions& options) {
  const auto found = options.stated_inputs.find(op.name());
  const StatedInputs stated = found != options.stated_inputs.end() ? found->second : StatedInputs();
  ProbeBackend watched(backend, attr);
  std::optional<ProbeBackend> baseline;
  if (options.baseline != nullptr) baseline.emplace(*options.baseline, attr);
  DtypeProbe probe{.inputs = {attr, stated},
                   .seed = options.seed,
                   .backend = &watched,
                   .baseline = baseline ? &*baseline : nullptr};
  FindSamples(op, attr, probe);
  CompareSamples(probe, backend, options);
  for (auto& [dtype, stop] : watched.crashes()) {
    // A kernel may abort on purpose when its inputs are invalid, as a guess can be.
    if (StatesEveryShape(stated, op)) stop.worst.is_gross = true;
    stop.is_preexisting =
        options.baseline != nullptr && FindCrashOrHang(stop.call, options.baseline->Run(stop.call));
    probe.dtypes[dtype].result.faults.push_back(std::move(stop));
  }
  for (auto& [dtype, tested] : probe.dtypes) DropExplainedChange(tested.result.faults);
  return std::move(probe.dtypes);
}

}  // namespace opcompat::cross_dtype
