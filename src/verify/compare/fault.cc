#include "verify/compare/fault.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "registry/dtype.h"
#include "verify/compare/describe.h"

namespace opcompat {
namespace {

constexpr std::size_t kMaxMessageBytes = 160;

std::string FirstLineOf(const std::string& message) {
  return Abbreviate(Trim(std::string_view(message).substr(0, message.find('\n'))),
                    kMaxMessageBytes);
}

std::string DescribeOutput(std::size_t output, std::size_t count) {
  return count > 1 ? fmt::format(" in output {}", output) : "";
}

std::optional<std::string> FindShapeMismatch(const std::vector<Tensor>& got,
                                             const std::vector<judge::Array>& want,
                                             std::string_view origin) {
  if (got.size() != want.size()) {
    return fmt::format("gives {} where {} {}", Count(got.size(), "output"), want.size(), origin);
  }
  for (std::size_t output = 0; output < got.size(); ++output) {
    if (got[output].dtype == want[output].dtype && got[output].shape == want[output].shape)
      continue;
    return fmt::format("gives {}{}{} where {}{} {}", DtypeShortName(got[output].dtype),
                       DescribeShape(got[output].shape), DescribeOutput(output, got.size()),
                       DtypeShortName(want[output].dtype), DescribeShape(want[output].shape),
                       origin);
  }
  return std::nullopt;
}

std::string DescribeWrongElement(const WrongElement& wrong, const std::vector<Tensor>& got,
                                 const std::vector<judge::Array>& want, std::string_view origin) {
  const Tensor& tensor = got[wrong.output];
  std::string text = fmt::format(
      "gives {}{}{} where {} {}",
      DescribeElement(judge::ArrayOf(tensor).elements[wrong.offset], tensor.dtype),
      DescribePosition(tensor.shape, wrong.offset), DescribeOutput(wrong.output, got.size()),
      DescribeElement(want[wrong.output].elements[wrong.offset], tensor.dtype), origin);
  if (wrong.ulps == 0) return text;
  const std::string bound =
      wrong.allowed_ulps > 0 ? fmt::format("; the bound is {:.3g}", wrong.allowed_ulps) : "";
  return fmt::format("{} ({:.3g} ULP off{})", text, wrong.ulps, bound);
}

}  // namespace

bool Fault::IsWorseThan(const Fault& other) const {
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
  const auto faulty = [&](Kind kind, std::string what) {
    return OutcomeCheck{.fault = Fault{kind, call, std::move(what)}};
  };
  const std::string message = FirstLineOf(outcome.message);
  if (outcome.kind == Outcome::Kind::kCrashed) return faulty(Kind::kCrash, "crashes: " + message);
  if (outcome.kind == Outcome::Kind::kHung)
    return faulty(Kind::kHang, "does not return: " + message);
  if (outcome.kind == Outcome::Kind::kNoKernel ||
      expectation.kind == judge::Expectation::Kind::kUnspecified) {
    return {};
  }
  const bool is_refused = outcome.kind == Outcome::Kind::kRefused;
  if (expectation.kind == judge::Expectation::Kind::kInvalid) {
    return is_refused
               ? OutcomeCheck{}
               : faulty(Kind::kAcceptsInvalid, "gives a result, though " + expectation.reason);
  }
  if (is_refused) return faulty(Kind::kRefusal, "fails with: " + message);
  if (auto what = FindShapeMismatch(outcome.outputs, expectation.outputs, origin)) {
    return faulty(Kind::kWrongResult, *std::move(what));
  }
  OutcomeCheck check{.comparison = CompareOutputs(outcome.outputs, expectation.outputs)};
  const std::vector<WrongElement>& wrong_elements = check.comparison.wrong_elements;
  if (wrong_elements.empty()) return check;
  const WrongElement worst = std::ranges::min(
      wrong_elements,
      [](const WrongElement& a, const WrongElement& b) { return a.IsWorseThan(b); });
  check.fault =
      Fault{Kind::kWrongResult, call,
            DescribeWrongElement(worst, outcome.outputs, expectation.outputs, origin), worst};
  return check;
}

std::optional<Fault> FindOutputMismatch(const OpCall& call,
                                        const std::vector<pb::DataType>& dtypes) {
  const std::vector<pb::DataType> declared = call.node.OutputDtypes();
  if (dtypes == declared) return std::nullopt;
  const auto describe = [](const std::vector<pb::DataType>& list) {
    return list.empty() ? "nothing" : DescribeDtypes(list);
  };
  return Fault{
      Fault::Kind::kOutputMismatch, call,
      fmt::format("gives {} where the op declares {}", describe(dtypes), describe(declared))};
}

}  // namespace opcompat
