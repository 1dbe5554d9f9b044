#include "verify/compare/fault.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "kernels/variables.h"
#include "registry/dtype.h"
#include "verify/compare/baseline_change.h"
#include "verify/compare/describe.h"
#include "verify/compare/extreme_values.h"

namespace opcompat {
namespace {

constexpr std::size_t kMaxMessageBytes = 160;

std::string FirstLineOf(const std::string& message) {
  return Abbreviate(Trim(std::string_view(message).substr(0, message.find('\n'))),
                    kMaxMessageBytes);
}

std::string DescribeOutput(const OpCall& call, std::size_t output, std::size_t count) {
  const std::vector<const pb::ArgDef*> variables = VariableArgs(*call.node.op);
  if (output + variables.size() >= count) {
    return fmt::format(" in variable '{}'", variables[output + variables.size() - count]->name());
  }
  return count > 1 ? fmt::format(" in output {}", output) : "";
}

Fault WrongResult(const OpCall& call, const std::string& got, std::string_view origin,
                  const std::string& expected) {
  return {.call = call,
          .what = fmt::format("gives {} ({}: {})", got, origin, expected),
          .details = {{"got", got}, {std::string(origin), expected}}};
}

std::optional<Fault> FindShapeMismatch(const OpCall& call, const std::vector<Tensor>& got,
                                       const std::vector<judge::Array>& want,
                                       std::string_view origin) {
  if (got.size() != want.size())
    return WrongResult(call, Count(got.size(), "output"), origin, Count(want.size(), "output"));
  const auto type_of = [](const auto& tensor) {
    return DtypeShortName(tensor.dtype) + DescribeShape(tensor.shape);
  };
  for (std::size_t output = 0; output < got.size(); ++output) {
    if (got[output].dtype == want[output].dtype && got[output].shape == want[output].shape)
      continue;
    return WrongResult(call, type_of(got[output]) + DescribeOutput(call, output, got.size()),
                       origin, type_of(want[output]));
  }
  return std::nullopt;
}

// An input of the output's shape is taken to affect only the element in the same place.
void MarkExtremeInputs(const OpCall& call, const std::vector<Tensor>& outputs,
                       std::vector<WrongElement>& wrong_elements) {
  for (const Tensor& input : call.inputs) {
    if (!HasExtremeElement(input)) continue;
    for (WrongElement& wrong : wrong_elements) {
      wrong.has_extreme_input |= input.shape != outputs[wrong.output].shape ||
                                 IsExtreme(input, static_cast<std::int64_t>(wrong.offset));
    }
  }
}

Fault FaultOfElement(const OpCall& call, const WrongElement& wrong, const std::vector<Tensor>& got,
                     const std::vector<judge::Array>& want, std::string_view origin) {
  const Tensor& tensor = got[wrong.output];
  Fault fault =
      WrongResult(call,
                  DescribeElement(tensor, static_cast<std::int64_t>(wrong.offset)) +
                      DescribePosition(tensor.shape, wrong.offset) +
                      DescribeOutput(call, wrong.output, got.size()),
                  origin, DescribeElement(want[wrong.output].elements[wrong.offset], tensor.dtype));
  fault.worst = wrong;
  if (wrong.ulps == 0) return fault;
  std::string error = fmt::format("{:.3g} ULP", wrong.ulps);
  if (wrong.allowed_ulps > 0)
    error += fmt::format(", where {:.3g} are allowed", wrong.allowed_ulps);
  fault.what += ", off by " + error;
  fault.details.push_back({"off by", std::move(error)});
  return fault;
}

}  // namespace

bool Fault::IsWorseThan(const Fault& other) const {
  if (kind == Kind::kChangedResult) return IsLargerChange(worst, other.worst);
  if (worst.IsWorseThan(other.worst) || other.worst.IsWorseThan(worst)) {
    return worst.IsWorseThan(other.worst);
  }
  // An empty input shows little.
  const auto size = [](const OpCall& of) {
    std::int64_t total = 0;
    for (const Tensor& input : of.inputs)
      total += input.size() > 0 ? input.size() : kMaxTensorElements;
    return total;
  };
  return size(call) < size(other.call);
}

OutcomeCheck CheckOutcome(const OpCall& call, const Outcome& outcome,
                          const judge::Expectation& expectation, std::string_view origin) {
  using Kind = Fault::Kind;
  const auto faulty = [&](Kind kind, std::string_view lead, std::string label, std::string value) {
    return OutcomeCheck{.fault = Fault{.kind = kind,
                                       .call = call,
                                       .what = fmt::format("{} {}", lead, value),
                                       .details = {{std::move(label), std::move(value)}}}};
  };
  const std::string message = FirstLineOf(outcome.message);
  if (outcome.kind == Outcome::Kind::kCrashed)
    return faulty(Kind::kCrash, "crashes:", "crash", message);
  if (outcome.kind == Outcome::Kind::kHung)
    return faulty(Kind::kHang, "does not return:", "hang", message);
  if (outcome.kind == Outcome::Kind::kNoKernel ||
      expectation.kind == judge::Expectation::Kind::kUnspecified) {
    return {};
  }
  const bool is_refused = outcome.kind == Outcome::Kind::kRefused;
  if (expectation.kind == judge::Expectation::Kind::kInvalid) {
    return is_refused ? OutcomeCheck{}
                      : faulty(Kind::kAcceptsInvalid, "gives a result, though", "invalid",
                               expectation.reason);
  }
  if (is_refused) return faulty(Kind::kRefusal, "fails with:", "error", message);
  if (auto mismatch = FindShapeMismatch(call, outcome.outputs, expectation.outputs, origin))
    return {.fault = std::move(mismatch)};
  OutcomeCheck check{.comparison = CompareOutputs(outcome.outputs, expectation.outputs)};
  std::vector<WrongElement>& wrong_elements = check.comparison.wrong_elements;
  if (wrong_elements.empty()) {
    if (!expectation.law) return check;
    if (const auto broken = judge::FindBrokenLaw(expectation.law, call, outcome.outputs)) {
      check = faulty(Kind::kWrongResult, "gives a result in which", "law", broken->what());
      if (broken->excess && *broken->excess <= kGrossExcess)
        check.fault->worst = {.weight = static_cast<double>(*broken->excess)};
      check.fault->worst.has_extreme_input = std::ranges::any_of(call.inputs, HasExtremeElement);
      return check;
    }
    for (const judge::Array& output : expectation.outputs) {
      check.comparison.compared +=
          std::ranges::count(output.elements, judge::Bound::kByLaw, &judge::Element::bound);
    }
    return check;
  }
  MarkExtremeInputs(call, outcome.outputs, wrong_elements);
  const WrongElement worst = std::ranges::min(
      wrong_elements,
      [](const WrongElement& a, const WrongElement& b) { return a.IsWorseThan(b); });
  check.fault = FaultOfElement(call, worst, outcome.outputs, expectation.outputs, origin);
  return check;
}

std::optional<Fault> FindOutputMismatch(const OpCall& call,
                                        const std::vector<pb::DataType>& dtypes) {
  const std::vector<pb::DataType> declared = CallResultDtypes(call.node);
  if (dtypes == declared) return std::nullopt;
  const auto describe = [](const std::vector<pb::DataType>& list) {
    return list.empty() ? "nothing" : DescribeDtypes(list);
  };
  Fault fault = WrongResult(call, describe(dtypes), "declared", describe(declared));
  fault.kind = Fault::Kind::kOutputMismatch;
  return fault;
}

}  // namespace opcompat
