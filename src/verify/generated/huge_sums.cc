#include "verify/generated/huge_sums.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <mutex>
#include <utility>

#include "kernels/inputs/case_set.h"
#include "kernels/judge/arithmetic.h"
#include "verify/compare/describe.h"

namespace opcompat {
namespace {

using judge::Real;

constexpr std::int64_t kHugeCount = std::int64_t{1} << 24;
// Once a float total is past 2^23, adding this term raises it by 2, so the error grows quickly.
constexpr Real kHugeSumTerm = 1.53L;
constexpr std::array<std::int64_t, 3> kSmallCounts{64, 128, 256};

using AtSmallCounts = std::array<Real, kSmallCounts.size()>;

// The value at kHugeCount, if the values grow linearly with the count, as a sum does, or as a power
// of it, as a norm or a softmax does.
std::optional<Real> Extrapolate(const AtSmallCounts& values) {
  const auto [a, b, c] = values;
  const auto is_near = [](Real x, Real y) { return std::abs(x - y) <= 1e-15L * std::abs(y); };
  const Real growth = static_cast<Real>(kHugeCount) / kSmallCounts[0];
  if (is_near(a, c) && is_near(b, c)) return c;
  if (is_near(b + 2 * (b - a), c)) return a + (b - a) * (growth - 1);
  if (is_near(b * (b / a), c)) return a * std::pow(b / a, std::log2(growth));
  return std::nullopt;
}

std::int64_t OffsetOfEnd(std::int64_t size, bool is_last) { return is_last ? size - 1 : 0; }

// What the first or the last element of an output must be after kHugeCount terms.
judge::Element ExpectedEnd(std::span<const judge::Expectation> small, std::size_t output,
                           bool is_last) {
  AtSmallCounts values{}, sizes{};
  for (std::size_t n = 0; n < small.size(); ++n) {
    const judge::Array& array = small[n].outputs[output];
    if (array.dtype != pb::DT_FLOAT || array.elements.empty()) return judge::Unspecified();
    const judge::Element& end = array.elements[OffsetOfEnd(std::ssize(array.elements), is_last)];
    if (!end.IsSpecified() || end.other_choice) return judge::Unspecified();
    values[n] = end.real();
    sizes[n] = std::max(std::abs(end.real()), end.is_sum ? end.size : 0);
  }
  const std::optional<Real> value = Extrapolate(values), size = Extrapolate(sizes);
  // A result of 0 may be what is left of terms that cancel, whose size is not known here.
  if (!value || !size || *size == 0) return judge::Unspecified();
  return {.value = *value,
          .bound = judge::Bound::kApproximate,
          .roundings = judge::RoundingsOfTerms(kHugeCount, pb::DT_FLOAT),
          .size = *size};
}

// Replaces each output with its first or its last element.
Outcome EndsOf(const Outcome& outcome, bool is_last) {
  Outcome ends{.kind = outcome.kind, .message = outcome.message};
  for (const Tensor& output : outcome.outputs) {
    Tensor& end = ends.outputs.emplace_back(Tensor::Zeros(output.dtype, {}));
    if (output.dtype == pb::DT_FLOAT && output.size() > 0)
      end.Set(0, output.Get<float>(OffsetOfEnd(output.size(), is_last)));
  }
  return ends;
}

std::optional<Fault> FindFaultInEnds(const OpCall& call, const Outcome& outcome,
                                     std::span<const judge::Expectation> small) {
  for (const bool is_last : {true, false}) {
    judge::Expectation ends;
    for (std::size_t output = 0; output < small[0].outputs.size(); ++output) {
      ends.outputs.push_back(
          {small[0].outputs[output].dtype, {}, {ExpectedEnd(small, output, is_last)}});
    }
    std::optional<Fault> fault = CheckOutcome({call.node}, EndsOf(outcome, is_last), ends).fault;
    if (!fault) continue;
    fault->described_call = DescribeCall(call);
    const std::size_t output = fault->worst.output;
    if (output < outcome.outputs.size() && outcome.outputs[output].size() > 1)
      fault->details.front().value += is_last ? " in the last element" : " in the first element";
    return fault;
  }
  return std::nullopt;
}

bool SpecifiesAnEnd(std::span<const judge::Expectation> small) {
  for (std::size_t output = 0; output < small[0].outputs.size(); ++output) {
    if (ExpectedEnd(small, output, true).IsSpecified()) return true;
    if (ExpectedEnd(small, output, false).IsSpecified()) return true;
  }
  return false;
}

std::optional<Fault> FindFaultInSum(const OpUnderTest& tested, const inputs::LongSum& sum,
                                    Backend* baseline, std::set<std::string>& remarks) {
  const auto skip = [&](const std::string& reason) {
    remarks.insert("a sum of 2^24 terms was not checked, since " + reason);
    return std::nullopt;
  };
  std::vector<judge::Expectation> small;
  small.reserve(kSmallCounts.size());
  for (const std::int64_t count : kSmallCounts) {
    const std::optional<OpCall> call = inputs::MakeLongSum(tested.node, sum, count, kHugeSumTerm);
    if (!call) return std::nullopt;
    small.push_back(judge::Judge(tested.reference, *call));
    if (small.back().outputs.empty()) return std::nullopt;
  }
  if (std::ranges::count(small[0].outputs, pb::DT_FLOAT, &judge::Array::dtype) == 0)
    return std::nullopt;
  if (!SpecifiesAnEnd(small)) return skip("its result cannot be extrapolated");

  // Each of these takes up to a few GiB.
  static std::mutex one_at_a_time;
  const std::lock_guard lock(one_at_a_time);
  const auto call = inputs::MakeLongSum(tested.node, sum, kHugeCount, kHugeSumTerm);
  // Some records, such as the LSTMs, make fewer terms than they are asked for. The extrapolated
  // result would then be wrong, so such a sum is skipped.
  const auto is_huge = [](const Tensor& input) { return input.size() >= kHugeCount; };
  if (!call || std::ranges::none_of(call->inputs, is_huge)) return skip("no input can be so large");
  const Outcome outcome = tested.backend.Run(*call);
  // A kernel may have a limit on its sizes.
  if (outcome.kind == Outcome::Kind::kRefused || outcome.kind == Outcome::Kind::kNoKernel)
    return skip("it could not be run");
  std::optional<Fault> fault = FindFaultInEnds(*call, outcome, small);
  if (fault && baseline != nullptr) {
    const std::optional<Fault> before = FindFaultInEnds(*call, baseline->Run(*call), small);
    fault->is_preexisting = before && before->kind == fault->kind;
  }
  return fault;
}

}  // namespace

std::optional<Fault> FindHugeSumFault(const OpUnderTest& tested, Backend* baseline,
                                      std::set<std::string>& remarks) {
  std::optional<Fault> worst;
  inputs::ForEachLongSum(tested.reference, tested.node, [&](const inputs::LongSum& sum) {
    if (!worst || worst->is_preexisting) {
      if (std::optional<Fault> fault = FindFaultInSum(tested, sum, baseline, remarks))
        worst = std::move(fault);
    }
  });
  return worst;
}

}  // namespace opcompat
