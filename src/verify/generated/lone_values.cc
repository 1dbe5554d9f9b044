#include "verify/generated/lone_values.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "kernels/inputs/tensor_slices.h"
#include "verify/compare/describe.h"

namespace opcompat {
namespace {

// The most elements that a vector register holds: 512 bits of half.
constexpr std::int64_t kWidestVector = 32;

std::int64_t LengthOf(const OpCall& call) {
  std::int64_t length = 0;
  for (const Tensor& input : call.inputs) length = std::max(length, input.size());
  return length;
}

OpCall PlaceAlone(const OpCall& call, std::int64_t place) {
  OpCall alone{.node = call.node};
  for (const Tensor& input : call.inputs)
    alone.inputs.push_back(input.rank() == 1 ? PickAlong(input, 0, {place}) : input);
  return alone;
}

std::optional<Fault> FindFaultAt(const OpUnderTest& tested, const OpCall& call,
                                 const Tensor& in_vector, std::int64_t place) {
  const OpCall alone = PlaceAlone(call, place);
  const judge::Expectation expectation = judge::Judge(tested.reference, alone);
  if (expectation.kind != judge::Expectation::Kind::kOutputs) return std::nullopt;
  const Outcome outcome = tested.backend.Run(alone);
  OutcomeCheck check = CheckOutcome(alone, outcome, expectation);
  if (check.fault || outcome.outputs.empty()) return std::move(check.fault);

  const judge::Element& right = expectation.outputs[0].elements[0];
  const judge::Element lone{judge::Load(outcome.outputs[0], 0)};
  const judge::Element together{judge::Load(in_vector, place)};
  if (!right.HasOneRightValue() || !check.comparison.deviations.empty() ||
      IsSameNumber(lone.value, together.value))
    return std::nullopt;
  const auto describe = [&](const judge::Element& element) {
    return DescribeElement(element, in_vector.dtype);
  };
  const std::string got = fmt::format("{} alone, and {} in a vector of {}", describe(lone),
                                      describe(together), in_vector.size());
  return Fault{.kind = Fault::Kind::kDependsOnLength,
               .call = alone,
               .what = "gives " + got,
               .worst = {.is_gross = false},
               .details = {{"got", got}, {"right", describe(right)}}};
}

}  // namespace

std::vector<Fault> FindFaultsOfLoneValues(const OpUnderTest& tested,
                                          std::span<const inputs::Case> cases, int count) {
  std::vector<Fault> faults;
  for (const inputs::Case& given : cases) {
    const std::int64_t length = LengthOf(given.call);
    if (!given.is_elementwise || length < kWidestVector) continue;
    const Outcome outcome = tested.backend.Run(given.call);
    if (outcome.outputs.size() != 1 || outcome.outputs[0].shape != Shape{length}) continue;
    // Only floats are rounded. Any other result has already been compared exactly.
    if (judge::FloatFormatOf(outcome.outputs[0].dtype) == nullptr) continue;
    const std::int64_t in_whole_vectors = length / kWidestVector * kWidestVector;
    // Each case gets half of the runs that are left. That favours the first cases, whose ordinary
    // values are the most likely to give a rounded result.
    const std::int64_t places = std::min<std::int64_t>(in_whole_vectors, (count + 1) / 2);
    count -= static_cast<int>(places);
    for (std::int64_t n = 0; n < places; ++n) {
      std::optional<Fault> fault =
          FindFaultAt(tested, given.call, outcome.outputs[0], n * in_whole_vectors / places);
      if (!fault) continue;
      faults.push_back(*std::move(fault));
      if (faults.back().StoppedTheBackend()) return faults;
    }
    if (count == 0) break;
  }
  return faults;
}

}  // namespace opcompat
