#include "verify/cross_dtype/samples.h"

#include <algorithm>
#include <utility>

#include "kernels/variables.h"
#include "registry/dtype.h"
#include "registry/op_def.h"
#include "verify/compare/other_result.h"
#include "verify/cross_dtype/eligibility.h"
#include "verify/cross_dtype/guessed_nodes.h"
#include "verify/cross_dtype/stated_calls.h"

namespace opcompat::cross_dtype {
namespace {

// The most guesses that one search for inputs makes.
constexpr int kSearchBudget = 80;

struct Attempt {
  std::optional<OpCall> call{};
  Outcome outcome{.kind = Outcome::Kind::kNoKernel};

  bool IsRefused() const { return outcome.kind == Outcome::Kind::kRefused; }
  bool IsAccepted() const { return outcome.kind == Outcome::Kind::kOutputs; }
  // An unset output comes back as an empty float. TensorFlow itself refuses any other mismatch.
  bool LeavesOutputUnset() const {
    return IsAccepted() &&
           !std::ranges::equal(outcome.outputs, CallResultDtypes(call->node), {}, &Tensor::dtype);
  }
};
using Attempts = std::map<pb::DataType, Attempt>;

class SampleFinder {
 public:
  SampleFinder(const pb::OpDef& op, const std::string& attr, DtypeProbe& probe)
      : op_(op),
        attr_(attr),
        probe_(probe),
        is_stated_(StatesEveryShape(probe.inputs.stated(), op)) {}

  void Run() {
    const std::vector<pb::DataType> dtypes = DtypesToTry();
    // A kernel may fail on everything in one dtype, so two are asked.
    for (std::size_t n = 0; n < std::min<std::size_t>(dtypes.size(), 2) && !search_.accepted; ++n)
      search_ = Search(dtypes[n]);
    if (!search_.accepted) {
      for (const pb::DataType dtype : dtypes) probe_.dtypes[dtype].skip_reason = WhyNoSample();
      return;
    }
    Attempts attempts = TryInEach(dtypes);
    // The dtype that took the guess may have done so by mistake. One that checks its inputs more
    // closely can then find a better guess for all.
    const auto refusing =
        std::ranges::find_if(attempts, [](const auto& entry) { return entry.second.IsRefused(); });
    if (refusing != attempts.end() && !is_stated_) {
      if (InputSearch stricter = Search(refusing->first); stricter.accepted) {
        search_ = std::move(stricter);
        was_searched_twice_ = true;
        attempts = TryInEach(dtypes);
      }
    }
    for (const auto& [dtype, attempt] : attempts) probe_.dtypes[dtype] = ResultOf(dtype, attempts);
  }

 private:
  // Returns those with a kernel, float and double first.
  std::vector<pb::DataType> DtypesToTry() const {
    if (attr_.empty()) return {FirstFixedDtype(op_)};
    std::vector<pb::DataType> dtypes = AllowedDtypes(*FindAttr(op_, attr_));
    // An op that takes no numbers gets this far only if the user allowed it.
    const bool tries_text = std::ranges::none_of(dtypes, IsPlainNumber);
    std::erase_if(dtypes, [&](pb::DataType dtype) {
      return (tries_text ? dtype != pb::DT_STRING : !IsPlainNumber(dtype)) ||
             !probe_.backend->MayHaveKernel(op_.name(), attr_, dtype);
    });
    std::ranges::sort(dtypes, {},
                      [](pb::DataType dtype) { return std::pair(!IsInexact(dtype), dtype); });
    return dtypes;
  }

  std::vector<OpNode> NodesIn(pb::DataType dtype) const {
    return GuessNodes(op_, attr_, dtype, StatedAttrs(probe_.inputs.stated(), op_));
  }

  InputSearch Search(pb::DataType dtype) const {
    InputSearch search{.no_kernel = "a value for one of its attrs cannot be guessed"};
    for (const OpNode& node : NodesIn(dtype)) {
      for (const auto& all : {CallInputDtypes(node), CallResultDtypes(node)}) {
        const auto opaque = std::ranges::find_if_not(all, IsStorable);
        if (opaque != all.end())
          return {.no_kernel = fmt::format("a {} cannot be passed to it or read back",
                                           DtypeShortName(*opaque))};
      }
      if (is_stated_) return {.accepted = probe_.inputs.FirstGuess(node)};
      search = probe_.inputs.FindAccepted(node, *probe_.backend, kSearchBudget);
      if (!search.no_kernel) break;
    }
    return search;
  }

  std::string WhyNoSample() const {
    return search_.no_kernel.value_or(
        "it takes none of the guessed inputs; the config can state them");
  }

  Attempts TryInEach(const std::vector<pb::DataType>& dtypes) const {
    Attempts attempts;
    for (const pb::DataType dtype : dtypes) {
      Attempt& attempt = attempts[dtype];
      for (const OpNode& node : NodesIn(dtype)) {
        attempt.call = Converted(search_.accepted.value(), node);
        attempt.outcome = probe_.backend->Run(*attempt.call);
        if (attempt.outcome.kind != Outcome::Kind::kNoKernel) break;
      }
    }
    return attempts;
  }

  // Real float dtypes get the same numbers, so one has no reason to refuse what most of them take.
  // A complaint that was also made about other guesses is about the inputs.
  bool IsRefusalAFault(pb::DataType dtype, const Attempts& attempts) const {
    if (is_stated_) return IsInexact(dtype) || attempts.size() == 1;
    int accepting = 0, refusing = 0;
    for (const auto& [other, attempt] : attempts) {
      if (KindOf(other) != DtypeKind::kFloat) continue;
      accepting += attempt.IsAccepted() ? 1 : 0;
      refusing += attempt.IsRefused() ? 1 : 0;
    }
    return KindOf(dtype) == DtypeKind::kFloat && accepting > refusing && !was_searched_twice_ &&
           !search_.error_words.contains(ErrorWordsOf(attempts.at(dtype).outcome.message));
  }

  DtypeResult ResultOf(pb::DataType dtype, const Attempts& attempts) const {
    const auto& [call, outcome] = attempts.at(dtype);
    if (!call || outcome.kind == Outcome::Kind::kNoKernel)
      return {.skip_reason = "it has no kernel with the other dtypes that were guessed"};
    if (std::ranges::any_of(attempts, [](auto& other) { return other.second.LeavesOutputUnset(); }))
      return {.skip_reason = "it leaves an output unset, as control flow does"};
    if (outcome.kind == Outcome::Kind::kOutputs) return {.sample = call};
    if (outcome.kind != Outcome::Kind::kRefused || !IsRefusalAFault(dtype, attempts))
      return {.skip_reason = "it refuses the inputs that were tried"};
    Fault refusal = CheckOutcome(*call, outcome, {}).fault.value();
    if (!is_stated_) {
      const std::string other = DtypeShortName(DtypeIn(search_.accepted.value(), attr_));
      refusal.what = "runs in " + other + ", but " + refusal.what;
      refusal.details.push_back({"runs in", other});
    }
    refusal.is_preexisting =
        probe_.baseline != nullptr && probe_.baseline->Run(*call).kind == outcome.kind;
    return {.result = {.faults = {std::move(refusal)}}};
  }

  const pb::OpDef& op_;
  const std::string& attr_;
  DtypeProbe& probe_;
  // The config gives every shape, so nothing is searched for and the call is valid.
  bool is_stated_;
  bool was_searched_twice_ = false;
  InputSearch search_;
};

}  // namespace

void FindSamples(const pb::OpDef& op, const std::string& attr, DtypeProbe& probe) {
  SampleFinder(op, attr, probe).Run();
}

pb::DataType DtypeIn(const OpCall& call, const std::string& attr) {
  if (attr.empty()) return FirstFixedDtype(*call.node.op);
  const pb::AttrValue& value = *call.node.Find(attr);
  return value.has_list() ? value.list().type(0) : value.type();
}

}  // namespace opcompat::cross_dtype
