#include "verify/compare/baseline_change.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace opcompat {
namespace {

// Expects the baseline's results, either exactly or with the bounds of the right results.
judge::Expectation ExpectEarlier(const Outcome& before, const judge::Expectation& right,
                                 bool keeps_bounds) {
  judge::Expectation earlier;
  for (const Tensor& tensor : before.outputs) {
    const judge::Array& specified = right.outputs[earlier.outputs.size()];
    judge::Array& output = earlier.outputs.emplace_back(judge::ArrayOf(tensor));
    if (output.shape != specified.shape) continue;
    for (std::size_t offset = 0; offset < output.elements.size(); ++offset) {
      const judge::Element& bounds = specified.elements[offset];
      judge::Element& element = output.elements[offset];
      if (!bounds.IsSpecified()) {
        element = judge::Unspecified();
      } else if (keeps_bounds) {
        element.bound = bounds.bound;
        element.roundings = bounds.roundings;
        element.size = bounds.size;
      }
    }
  }
  return earlier;
}

}  // namespace

double SizeOfChange(const WrongElement& change) {
  return change.ulps > 0 ? change.ulps : std::numeric_limits<double>::infinity();
}

bool IsLargerChange(const WrongElement& a, const WrongElement& b) {
  return std::pair(a.is_gross, SizeOfChange(a)) > std::pair(b.is_gross, SizeOfChange(b));
}

std::optional<Fault> FindChange(const OpCall& call, const Outcome& now, const Outcome& before,
                                const judge::Expectation& expectation) {
  if (now.kind != Outcome::Kind::kOutputs || before.kind != Outcome::Kind::kOutputs ||
      now.outputs == before.outputs || expectation.outputs.size() != before.outputs.size()) {
    return std::nullopt;
  }
  for (const bool is_beyond_bound : {true, false}) {
    judge::Expectation earlier = ExpectEarlier(before, expectation, is_beyond_bound);
    OutcomeCheck check = CheckOutcome(call, now, earlier, "baseline");
    if (!check.fault) continue;
    // A fault describes its worst element, so all but the largest change are left out.
    if (const auto& changed = check.comparison.wrong_elements; !changed.empty()) {
      const WrongElement largest = std::ranges::max(changed, {}, SizeOfChange);
      for (const WrongElement& other : changed) {
        if (other.output != largest.output || other.offset != largest.offset)
          earlier.outputs[other.output].elements[other.offset] = judge::Unspecified();
      }
      check = CheckOutcome(call, now, earlier, "baseline");
    }
    check.fault.value().kind = Fault::Kind::kChangedResult;
    check.fault.value().worst.is_gross = is_beyond_bound;
    return check.fault;
  }
  return std::nullopt;
}

}  // namespace opcompat
