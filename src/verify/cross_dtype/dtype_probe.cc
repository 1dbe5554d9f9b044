#include "verify/cross_dtype/dtype_probe.h"

#include <algorithm>
#include <utility>

#include "registry/dtype.h"
#include "registry/op_def.h"
#include "verify/cross_dtype/comparisons.h"
#include "verify/cross_dtype/eligibility.h"
#include "verify/cross_dtype/guessed_inputs.h"
#include "verify/cross_dtype/guessed_nodes.h"

namespace opcompat::cross_dtype {
namespace {

// Calls that the search for inputs may make. Without two precisions only an elementwise op can be
// checked, and the first two guesses suit that.
constexpr int kSearchBudget = 80, kElementwiseSearchBudget = 2;

pb::DataType DtypeIn(const OpCall& call, const std::string& attr) {
  if (attr.empty()) return call.node.op->input_arg(0).type();
  const pb::AttrValue& value = *call.node.Find(attr);
  return value.has_list() ? value.list().type(0) : value.type();
}

std::optional<Fault> FindCrashOrHang(const OpCall& call, const Outcome& outcome) {
  return CheckOutcome(call, outcome, {.kind = judge::Expectation::Kind::kUnspecified}).fault;
}

// Keeps a dtype's first crash or hang, and runs no more of that dtype: each costs a restart.
class CrashCatchingBackend : public Backend {
 public:
  CrashCatchingBackend(Backend& backend, std::string attr)
      : backend_(backend), attr_(std::move(attr)) {}

  Outcome Run(const OpCall& call) override {
    const pb::DataType dtype = DtypeIn(call, attr_);
    if (crashes_.contains(dtype)) return {.kind = Outcome::Kind::kCrashed};
    Outcome outcome = backend_.Run(call);
    if (auto stop = FindCrashOrHang(call, outcome)) crashes_[dtype] = *std::move(stop);
    return outcome;
  }

  std::map<pb::DataType, Fault>& crashes() { return crashes_; }

 private:
  Backend& backend_;
  std::string attr_;
  std::map<pb::DataType, Fault> crashes_;
};

// Those with a kernel, float and double first.
std::vector<pb::DataType> DtypesToTry(const pb::OpDef& op, const std::string& attr,
                                      const Backend& backend) {
  if (attr.empty()) return {op.input_arg(0).type()};
  std::vector<pb::DataType> dtypes = AllowedDtypes(*FindAttr(op, attr));
  std::erase_if(dtypes, [&](pb::DataType dtype) {
    return !IsPlainNumber(dtype) || !backend.MayHaveKernel(op.name(), attr, dtype);
  });
  std::ranges::sort(dtypes, {},
                    [](pb::DataType dtype) { return std::pair(!IsInexact(dtype), dtype); });
  return dtypes;
}

// A kernel may fail on everything in one dtype, so two are asked.
InputSearch FindSample(const pb::OpDef& op, const DtypeProbe& probe,
                       const std::vector<pb::DataType>& dtypes, int budget) {
  for (std::size_t n = 0; n < std::min<std::size_t>(dtypes.size(), 2); ++n) {
    for (const OpNode& node : GuessNodes(op, probe.attr, dtypes[n])) {
      InputSearch search = FindAcceptedInputs(node, probe.attr, *probe.backend, budget);
      if (search.accepted) return search;
      if (search.has_kernel) break;
    }
  }
  return {};
}

// In two real float dtypes the numbers are the same, so one has no reason to refuse them. But a
// complaint that both make is about the inputs, and the one that took these did so by mistake.
DtypeResult ClassifyRefusal(const OpCall& call, const Outcome& outcome, const InputSearch& search,
                            const DtypeProbe& probe) {
  const pb::DataType other = DtypeIn(*search.accepted, probe.attr);
  if (outcome.kind != Outcome::Kind::kRefused || KindOf(other) != DtypeKind::kFloat ||
      KindOf(DtypeIn(call, probe.attr)) != DtypeKind::kFloat ||
      search.error_words.contains(ErrorWordsOf(outcome.message))) {
    return {.skip_reason = "it refuses the inputs that were guessed"};
  }
  Fault refusal = CheckOutcome(call, outcome, {}).fault.value();
  refusal.what = "runs in " + DtypeShortName(other) + ", but " + refusal.what;
  refusal.details.push_back({"runs in", DtypeShortName(other)});
  refusal.is_preexisting =
      probe.baseline != nullptr && probe.baseline->Run(call).kind == outcome.kind;
  return {.result = {.faults = {std::move(refusal)}}};
}

DtypeResult TrySample(const InputSearch& search, pb::DataType dtype, const DtypeProbe& probe) {
  const OpCall& sample = *search.accepted;
  for (const OpNode& node : GuessNodes(*sample.node.op, probe.attr, dtype)) {
    OpCall call = Converted(sample, node);
    const Outcome outcome = probe.backend->Run(call);
    if (outcome.kind == Outcome::Kind::kNoKernel) continue;
    if (outcome.kind != Outcome::Kind::kOutputs) {
      return ClassifyRefusal(call, outcome, search, probe);
    }
    // TensorFlow itself refuses any other mismatch.
    if (!std::ranges::equal(outcome.outputs, node.OutputDtypes(), {}, &Tensor::dtype)) {
      return {.skip_reason = "it leaves an output unset, as control flow does"};
    }
    return {.sample = std::move(call)};
  }
  return {.skip_reason = "it has no kernel with the other dtypes that were guessed"};
}

// A new wrong result is a changed one too, which need not be said.
void DropExplainedChange(std::vector<Fault>& faults) {
  const auto is_newly_wrong = [](const Fault& fault) {
    return fault.kind == Fault::Kind::kWrongResult && !fault.is_preexisting;
  };
  if (std::ranges::none_of(faults, is_newly_wrong)) return;
  std::erase_if(faults,
                [](const Fault& fault) { return fault.kind == Fault::Kind::kChangedResult; });
}

}  // namespace

ResultsByDtype ProbeDtypes(const pb::OpDef& op, const std::string& attr, Backend& backend,
                           const VerifyOptions& options) {
  CrashCatchingBackend watched(backend, attr);
  DtypeProbe probe{
      .attr = attr, .seed = options.seed, .backend = &watched, .baseline = options.baseline};
  const std::vector<pb::DataType> dtypes = DtypesToTry(op, attr, backend);
  const bool has_precisions = std::ranges::count_if(dtypes, IsInexact) > 1;
  const InputSearch search =
      FindSample(op, probe, dtypes, has_precisions ? kSearchBudget : kElementwiseSearchBudget);
  const DtypeResult none{.skip_reason =
                             has_precisions ? "it takes none of the inputs that were guessed" : ""};
  for (const pb::DataType dtype : dtypes) {
    probe.dtypes[dtype] = search.accepted ? TrySample(search, dtype, probe) : none;
  }
  CompareWithWidest(probe, CompareWithElementsAlone(probe));
  for (auto& [dtype, stop] : watched.crashes()) {
    stop.is_preexisting =
        options.baseline != nullptr && FindCrashOrHang(stop.call, options.baseline->Run(stop.call));
    probe.dtypes[dtype].result.faults.push_back(std::move(stop));
  }
  for (auto& [dtype, dtype_result] : probe.dtypes) DropExplainedChange(dtype_result.result.faults);
  return std::move(probe.dtypes);
}

}  // namespace opcompat::cross_dtype
