#include "verify/fault.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "registry/dtype.h"
#include "verify/describe.h"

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

std::optional<std::string> FindFormFault(const std::vector<Tensor>& got,
                                         const std::vector<judge::Array>& want,
                                         std::string_view standard) {
  if (got.size() != want.size()) {
    return fmt::format("gives {} where {} {}", Count(got.size(), "output"), want.size(), standard);
  }
  for (std::size_t output = 0; output < got.size(); ++output) {
    if (got[output].dtype == want[output].dtype && got[output].shape == want[output].shape)
      continue;
    return fmt::format("gives {}{}{} where {}{} {}", DtypeShortName(got[output].dtype),
                       DescribeShape(got[output].shape), DescribeOutput(output, got.size()),
                       DtypeShortName(want[output].dtype), DescribeShape(want[output].shape),
                       standard);
  }
  return std::nullopt;
}

std::string DescribeMiss(const Miss& miss, const std::vector<Tensor>& got,
                         const std::vector<judge::Array>& want, std::string_view standard) {
  const Tensor& tensor = got[miss.output];
  std::string text =
      fmt::format("gives {}{}{} where {} {}",
                  DescribeElement(judge::ArrayOf(tensor).elements[miss.offset], tensor.dtype),
                  DescribePlace(tensor.shape, miss.offset), DescribeOutput(miss.output, got.size()),
                  DescribeElement(want[miss.output].elements[miss.offset], tensor.dtype), standard);
  if (miss.ulps == 0) return text;
  const std::string bound =
      miss.allowed_ulps > 0 ? fmt::format("; the bound is {:.3g}", miss.allowed_ulps) : "";
  return fmt::format("{} ({:.3g} ULP off{})", text, miss.ulps, bound);
}

}  // namespace

bool Fault::IsWorseThan(const Fault& other) const {
  if (miss.IsWorseThan(other.miss) || other.miss.IsWorseThan(miss)) {
    return miss.IsWorseThan(other.miss);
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

Examination Examine(const OpCall& call, const Outcome& outcome, const judge::Verdict& verdict,
                    std::string_view standard) {
  using Kind = Fault::Kind;
  const auto faulty = [&](Kind kind, std::string what) {
    return Examination{.fault = Fault{kind, call, std::move(what)}};
  };
  const std::string message = FirstLineOf(outcome.message);
  if (outcome.kind == Outcome::Kind::kCrashed) return faulty(Kind::kCrash, "crashes: " + message);
  if (outcome.kind == Outcome::Kind::kHung)
    return faulty(Kind::kHang, "does not return: " + message);
  if (outcome.kind == Outcome::Kind::kNoKernel || verdict.kind == judge::Verdict::Kind::kOpen) {
    return {};
  }
  const bool is_refused = outcome.kind == Outcome::Kind::kRefused;
  if (verdict.kind == judge::Verdict::Kind::kInvalid) {
    return is_refused ? Examination{}
                      : faulty(Kind::kAcceptsInvalid, "gives a result, though " + verdict.reason);
  }
  if (is_refused) return faulty(Kind::kRefusal, "fails with: " + message);
  if (auto what = FindFormFault(outcome.outputs, verdict.outputs, standard)) {
    return faulty(Kind::kWrongResult, *std::move(what));
  }
  Examination examination{.comparison = CompareWithJudge(outcome.outputs, verdict.outputs)};
  const std::vector<Miss>& misses = examination.comparison.misses;
  if (misses.empty()) return examination;
  const Miss worst =
      std::ranges::min(misses, [](const Miss& a, const Miss& b) { return a.IsWorseThan(b); });
  examination.fault = Fault{Kind::kWrongResult, call,
                            DescribeMiss(worst, outcome.outputs, verdict.outputs, standard), worst};
  return examination;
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
