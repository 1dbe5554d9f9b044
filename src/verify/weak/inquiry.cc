#include "verify/weak/inquiry.h"

#include <algorithm>
#include <utility>

#include "registry/dtype.h"
#include "registry/op_def.h"
#include "verify/weak/comparisons.h"
#include "verify/weak/eligibility.h"
#include "verify/weak/guessed_inputs.h"
#include "verify/weak/guessed_nodes.h"

namespace opcompat::weak {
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
  return Examine(call, outcome, {.kind = judge::Verdict::Kind::kOpen}).fault;
}

// Keeps a dtype's first crash or hang, and runs no more of that dtype: each costs a restart.
class WatchedBackend : public Backend {
 public:
  WatchedBackend(Backend& backend, std::string attr) : backend_(backend), attr_(std::move(attr)) {}

  Outcome Run(const OpCall& call) override {
    const pb::DataType dtype = DtypeIn(call, attr_);
    if (stops_.contains(dtype)) return {.kind = Outcome::Kind::kCrashed};
    Outcome outcome = backend_.Run(call);
    if (auto stop = FindCrashOrHang(call, outcome)) stops_[dtype] = *std::move(stop);
    return outcome;
  }

  std::map<pb::DataType, Fault>& stops() { return stops_; }

 private:
  Backend& backend_;
  std::string attr_;
  std::map<pb::DataType, Fault> stops_;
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
InputSearch FindSample(const pb::OpDef& op, const Inquiry& inquiry,
                       const std::vector<pb::DataType>& dtypes, int budget) {
  for (std::size_t n = 0; n < std::min<std::size_t>(dtypes.size(), 2); ++n) {
    for (const OpNode& node : GuessNodes(op, inquiry.attr, dtypes[n])) {
      InputSearch search = FindAcceptedInputs(node, inquiry.attr, *inquiry.backend, budget);
      if (search.accepted) return search;
      if (search.has_kernel) break;
    }
  }
  return {};
}

// In two real float dtypes the numbers are the same, so one has no reason to refuse them. But a
// complaint that both make is about the inputs, and the one that took these did so by mistake.
Evidence WeighRefusal(const OpCall& call, const Outcome& outcome, const InputSearch& search,
                      const Inquiry& inquiry) {
  const pb::DataType other = DtypeIn(*search.accepted, inquiry.attr);
  if (outcome.kind != Outcome::Kind::kRefused || KindOf(other) != DtypeKind::kFloat ||
      KindOf(DtypeIn(call, inquiry.attr)) != DtypeKind::kFloat ||
      search.complaints.contains(ComplaintIn(outcome.message))) {
    return {.doubt = "it refuses the inputs that were guessed"};
  }
  Fault refusal = Examine(call, outcome, {}).fault.value();
  refusal.what = "runs in " + DtypeShortName(other) + ", but " + refusal.what;
  refusal.is_preexisting =
      inquiry.baseline != nullptr && inquiry.baseline->Run(call).kind == outcome.kind;
  return {.result = {.faults = {std::move(refusal)}}};
}

Evidence TrySample(const InputSearch& search, pb::DataType dtype, const Inquiry& inquiry) {
  const OpCall& sample = *search.accepted;
  for (const OpNode& node : GuessNodes(*sample.node.op, inquiry.attr, dtype)) {
    OpCall call = Converted(sample, node);
    const Outcome outcome = inquiry.backend->Run(call);
    if (outcome.kind == Outcome::Kind::kNoKernel) continue;
    if (outcome.kind != Outcome::Kind::kOutputs) {
      return WeighRefusal(call, outcome, search, inquiry);
    }
    // TensorFlow itself refuses any other mismatch.
    if (!std::ranges::equal(outcome.outputs, node.OutputDtypes(), {}, &Tensor::dtype)) {
      return {.doubt = "it leaves an output unset, as control flow does"};
    }
    return {.sample = std::move(call)};
  }
  return {.doubt = "it has no kernel with the other dtypes that were guessed"};
}

// A new wrong result is a changed one too, which need not be said.
void DropExplainedChange(std::vector<Fault>& faults) {
  const auto is_wrong_anew = [](const Fault& fault) {
    return fault.kind == Fault::Kind::kWrongResult && !fault.is_preexisting;
  };
  if (std::ranges::none_of(faults, is_wrong_anew)) return;
  std::erase_if(faults,
                [](const Fault& fault) { return fault.kind == Fault::Kind::kChangedResult; });
}

}  // namespace

EvidenceByDtype Inquire(const pb::OpDef& op, const std::string& attr, Backend& backend,
                        const VerifyOptions& options) {
  WatchedBackend watched(backend, attr);
  Inquiry inquiry{
      .attr = attr, .seed = options.seed, .backend = &watched, .baseline = options.baseline};
  const std::vector<pb::DataType> dtypes = DtypesToTry(op, attr, backend);
  const bool has_precisions = std::ranges::count_if(dtypes, IsInexact) > 1;
  const InputSearch search =
      FindSample(op, inquiry, dtypes, has_precisions ? kSearchBudget : kElementwiseSearchBudget);
  const Evidence none{.doubt =
                          has_precisions ? "it takes none of the inputs that were guessed" : ""};
  for (const pb::DataType dtype : dtypes) {
    inquiry.dtypes[dtype] = search.accepted ? TrySample(search, dtype, inquiry) : none;
  }
  CompareWithWidest(inquiry, CompareWithElementsAlone(inquiry));
  for (auto& [dtype, stop] : watched.stops()) {
    stop.is_preexisting =
        options.baseline != nullptr && FindCrashOrHang(stop.call, options.baseline->Run(stop.call));
    inquiry.dtypes[dtype].result.faults.push_back(std::move(stop));
  }
  for (auto& [dtype, evidence] : inquiry.dtypes) DropExplainedChange(evidence.result.faults);
  return std::move(inquiry.dtypes);
}

}  // namespace opcompat::weak
