#include "verify/cross_dtype/whole_numbers.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "kernels/variables.h"
#include "registry/dtype.h"
#include "verify/compare/case_run.h"
#include "verify/compare/other_result.h"
#include "verify/compare/shrink.h"

namespace opcompat::cross_dtype {
namespace {

// Returns what an integer output must be, and sets `divides` if some element of `result` is not
// whole.
judge::Array ExpectedIntegers(const Tensor& result, pb::DataType dtype, bool& divides) {
  judge::Array array = judge::ArrayOf(result);
  array.dtype = dtype;
  const judge::FloatFormat* format = judge::FloatFormatOf(result.dtype);
  const judge::Real largest_exact = format != nullptr ? 1 / format->epsilon() : judge::kInfinity;
  const judge::IntegerRange range = judge::IntegerRangeOf(dtype);
  for (judge::Element& element : array.elements) {
    const judge::Real below = std::floor(element.real()), above = std::ceil(element.real());
    if (!(std::abs(below) < largest_exact) || !range.Holds(below) || !range.Holds(above)) {
      element = judge::Unspecified();
    } else if (below != above) {
      divides = true;
      element = judge::Either(judge::Exactly(below), judge::Exactly(above));
    }
  }
  return array;
}

class WholeNumberCheck {
 public:
  WholeNumberCheck(const DtypeProbe& probe, pb::DataType other) : probe_(probe), other_(other) {}

  CaseRun Compare(const OpCall& call) {
    const judge::Expectation expectation = Expect(call);
    CaseRun run = RunCase(expectation, "in " + DtypeShortName(other_), call, *probe_.backend,
                          probe_.baseline);
    if (run.fault && run.fault->kind != Fault::Kind::kWrongResult) run.fault.reset();
    if (run.fault && !IsOnlyALittleApart(call, run.comparison, expectation)) is_far_apart_ = true;
    return run;
  }

  bool MayBeRounding() const { return divides_ && !is_far_apart_; }

 private:
  judge::Expectation Expect(const OpCall& call) {
    const OpCall other_call = Converted(call, probe_.dtypes.at(other_).sample.value().node);
    const Outcome outcome = probe_.backend->Run(other_call);
    const std::vector<pb::DataType> dtypes = CallResultDtypes(call.node);
    if (outcome.outputs.size() != dtypes.size())
      return {.kind = judge::Expectation::Kind::kUnspecified};
    const judge::Real epsilon =
        std::max(CoarsestEpsilon(call.node), CoarsestEpsilon(other_call.node));
    judge::Expectation expectation;
    for (const Tensor& result : outcome.outputs) {
      const pb::DataType dtype = dtypes[expectation.outputs.size()];
      expectation.outputs.push_back(IsPlainInteger(dtype)
                                        ? ExpectedIntegers(result, dtype, divides_)
                                        : ExpectedFrom(result, dtype, epsilon, false));
    }
    return expectation;
  }

  bool IsOnlyALittleApart(const OpCall& call, const Comparison& comparison,
                          const judge::Expectation& expectation) const {
    const Outcome outcome = probe_.backend->Run(call);
    return !comparison.wrong_elements.empty() &&
           std::ranges::all_of(comparison.wrong_elements, [&](const WrongElement& wrong) {
             if (wrong.output >= outcome.outputs.size()) return false;
             const judge::Real wanted =
                 expectation.outputs[wrong.output].elements[wrong.offset].real();
             const judge::Real got =
                 judge::Load(outcome.outputs[wrong.output], static_cast<std::int64_t>(wrong.offset))
                     .real();
             return std::abs(got - wanted) <= 2 + std::abs(wanted) / 2;
           });
  }

  const DtypeProbe& probe_;
  pb::DataType other_;
  bool divides_ = false, is_far_apart_ = false;
};

}  // namespace

std::optional<JobResult> CompareWholeNumbers(const DtypeProbe& probe, std::span<const OpCall> calls,
                                             pb::DataType other) {
  WholeNumberCheck check(probe, other);
  JobResult result;
  for (const OpCall& call : calls) result.Add(check.Compare(call));
  const auto wrong = std::ranges::find(result.faults, Fault::Kind::kWrongResult, &Fault::kind);
  if (wrong == result.faults.end()) return result;
  if (check.MayBeRounding()) return std::nullopt;
  if (probe.is_elementwise) {
    constexpr int kBudget = 40;
    *wrong = Shrink(
        *wrong, [&](const OpCall& call) { return check.Compare(call).fault; }, kBudget);
  }
  return result;
}

}  // namespace opcompat::cross_dtype
