#include "verify/cross_dtype/comparisons.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "registry/dtype.h"
#include "verify/compare/shrink.h"
#include "verify/cross_dtype/oracle.h"
#include "verify/cross_dtype/whole_numbers.h"

namespace opcompat::cross_dtype {
namespace {

using inputs::Fill;

// Past the widest vector register, with a tail.
constexpr std::int64_t kLongLength = 67;
constexpr int kDrawsToPass = 2, kDrawsToFail = 8;
constexpr int kShrinkBudget = 40;

inputs::Random RandomFor(const DtypeProbe& probe, pb::DataType dtype, const std::string& purpose) {
  return {probe.seed, DtypeName(dtype) + purpose};
}

bool IsGrosslyWrong(const JobResult& result) {
  const Fault* fault = FindWrongResult(result);
  return fault != nullptr && fault->worst.is_gross;
}

// Only for an elementwise op: we do not know which other shapes any other can take.
void ShrinkFault(CaseRun& run, const Oracle& oracle, const DtypeProbe& probe) {
  if (!run.fault) return;
  const auto retry = [&](const OpCall& call) {
    return CompareWithOracle(call, oracle, *probe.backend, probe.baseline).fault;
  };
  run.fault = Shrink(*std::move(run.fault), retry, kShrinkBudget);
}

// Whether a vector of a few numbers gives vectors of as many. Only then is it safe to stretch
// inputs that may be sizes.
bool KeepsLength(const OpCall& sample, Backend& backend) {
  const auto vector = std::ranges::find(sample.inputs, 1, &Tensor::rank);
  const auto is_text = [](const Tensor& tensor) { return tensor.dtype == pb::DT_STRING; };
  if (vector == sample.inputs.end() || std::ranges::any_of(sample.inputs, is_text)) return false;
  const auto is_alike = [&](const Tensor& tensor) { return tensor.shape == vector->shape; };
  const auto fits = [&](const Tensor& input) { return input.rank() == 0 || is_alike(input); };
  if (!std::ranges::all_of(sample.inputs, fits)) return false;
  const Outcome outcome = backend.Run(sample);
  return outcome.kind == Outcome::Kind::kOutputs &&
         std::ranges::all_of(outcome.outputs, is_alike) &&
         std::ranges::none_of(outcome.outputs, is_text);
}

// A result that is the same everywhere cannot show that each place stands alone.
bool GivesVariedResults(const OpCall& call, Backend& backend) {
  return std::ranges::any_of(backend.Run(call).outputs, [](const Tensor& output) {
    const std::span<const std::uint8_t> bytes = output.bytes;
    const std::size_t step = std::min(ElementSize(output.dtype), bytes.size());
    return !std::ranges::equal(bytes.subspan(step), bytes.first(bytes.size() - step));
  });
}

// Prefers numbers of both signs, which the op may refuse.
std::optional<OpCall> MakeLongCall(const DtypeProbe& probe, pb::DataType dtype,
                                   const OpCall& sample) {
  inputs::Random random = RandomFor(probe, dtype, "alone");
  for (const Fill fill : {Fill::kOrdinary, Fill::kPositive}) {
    OpCall call = probe.inputs.Refilled(sample, fill, random, kLongLength);
    if (GivesVariedResults(call, *probe.backend)) return call;
  }
  return std::nullopt;
}

JobResult CompareElementwise(const DtypeProbe& probe, pb::DataType dtype, pb::DataType other) {
  const Oracle oracle =
      InOtherDtype(probe.dtypes.at(other).sample->node, other, true, *probe.backend);
  inputs::Random random = RandomFor(probe, dtype, "wider");
  JobResult result;
  for (const Fill fill :
       {Fill::kOrdinary, Fill::kPositive, Fill::kNearOne, Fill::kWhole, Fill::kWide}) {
    const OpCall call =
        probe.inputs.Refilled(*probe.dtypes.at(dtype).sample, fill, random, kLongLength);
    CaseRun run = CompareWithOracle(call, oracle, *probe.backend, probe.baseline);
    ShrinkFault(run, oracle, probe);
    result.Add(std::move(run));
    if (IsGrosslyWrong(result)) break;
  }
  return result;
}

// An op may have several right results: eigenvectors can have either sign, and any order. So a
// difference is a fault only if the magnitudes differ in every random draw of some fill. Returns
// nullopt for any other difference, which proves nothing.
std::optional<JobResult> CompareWholeTensors(const DtypeProbe& probe, pb::DataType dtype,
                                             pb::DataType other) {
  const OpNode& node = probe.dtypes.at(other).sample->node;
  MagnitudeBackend magnitudes(*probe.backend);
  const Oracle oracle = InOtherDtype(node, other, false, *probe.backend);
  const Oracle magnitude_oracle = InOtherDtype(node, other, false, magnitudes);
  inputs::Random random = RandomFor(probe, dtype, "wider");
  JobResult all;
  for (const Fill fill : {Fill::kOrdinary, Fill::kPositive, Fill::kNearOne}) {
    int wrong = 0;
    for (int draw = 0; draw < kDrawsToPass || wrong == draw; ++draw) {
      const OpCall call = probe.inputs.Refilled(*probe.dtypes.at(dtype).sample, fill, random);
      CaseRun run = CompareWithOracle(call, oracle, *probe.backend, probe.baseline);
      if (run.fault && CompareWithOracle(call, magnitude_oracle, magnitudes, nullptr).fault)
        ++wrong;
      all.Add(std::move(run));
      if (wrong == kDrawsToFail) return all;
    }
  }
  return FindWrongResult(all) != nullptr ? std::nullopt : std::optional(all);
}

// Between integer dtypes the numbers are positive, since an op may look at their bits.
std::optional<JobResult> CompareInteger(const DtypeProbe& probe, pb::DataType dtype,
                                        pb::DataType other) {
  inputs::Random random = RandomFor(probe, dtype, "whole");
  const auto length = probe.is_elementwise ? std::optional(kLongLength) : std::nullopt;
  std::vector<OpCall> calls;
  for (int draw = 0; draw < (probe.is_elementwise ? kDrawsToPass : kDrawsToFail); ++draw) {
    const Fill fill = draw % 2 == 0 || IsPlainInteger(other) ? Fill::kPositive : Fill::kWhole;
    calls.push_back(probe.inputs.Refilled(*probe.dtypes.at(dtype).sample, fill, random, length));
  }
  return CompareWholeNumbers(probe, calls, other);
}

constexpr int kFloatBits = std::numeric_limits<float>::digits;

// Whether the number has at most that many significant bits, or is not finite.
template <int Bits>
bool FitsBits(double number) {
  int exponent = 0;
  const double scaled = std::ldexp(std::frexp(number, &exponent), Bits);
  return !std::isfinite(number) || scaled == std::trunc(scaled);
}

std::vector<double> DoublesIn(const std::vector<Tensor>& tensors) {
  std::vector<double> numbers;
  for (const Tensor& tensor : tensors) {
    for (std::int64_t at = 0; tensor.dtype == pb::DT_DOUBLE && at < tensor.size(); ++at)
      numbers.push_back(tensor.Get<double>(at));
  }
  return numbers;
}

}  // namespace

const Fault* FindWrongResult(const JobResult& result) {
  const auto found = std::ranges::find(result.faults, Fault::Kind::kWrongResult, &Fault::kind);
  return found != result.faults.end() ? &*found : nullptr;
}

std::optional<JobResult> CompareDtypes(const DtypeProbe& probe, pb::DataType dtype,
                                       pb::DataType other) {
  if (IsPlainInteger(dtype)) return CompareInteger(probe, dtype, other);
  return probe.is_elementwise ? CompareElementwise(probe, dtype, other)
                              : CompareWholeTensors(probe, dtype, other);
}

bool CompareWithElementsAlone(DtypeProbe& probe) {
  // Other lengths than the stated ones may be invalid.
  if (!probe.inputs.stated().shapes.empty()) return false;
  const Oracle oracle = OneAtATime(*probe.backend);
  std::map<pb::DataType, CaseRun> runs;
  std::size_t agreeing = 0;
  for (const auto& [dtype, dtype_result] : probe.dtypes) {
    if (!dtype_result.sample || !KeepsLength(*dtype_result.sample, *probe.backend)) continue;
    const std::optional<OpCall> call = MakeLongCall(probe, dtype, *dtype_result.sample);
    if (!call) continue;
    const CaseRun& run = runs[dtype] =
        CompareWithOracle(*call, oracle, *probe.backend, probe.baseline);
    if (!run.fault && run.comparison.compared > 0) ++agreeing;
    // Most ops that keep a length and are not elementwise show it at once.
    if (agreeing == 0 && runs.size() == 3) return false;
  }
  if (agreeing == 0 || 2 * agreeing < runs.size()) return false;
  for (auto& [dtype, run] : runs) {
    ShrinkFault(run, oracle, probe);
    run.comparison = {};
    probe.dtypes[dtype].result.Add(std::move(run));
  }
  return true;
}

void CheckPrecisionOfDouble(DtypeProbe& probe) {
  constexpr std::size_t kEnoughResults = 16;
  const auto tested = probe.dtypes.find(pb::DT_DOUBLE);
  if (tested == probe.dtypes.end() || !tested->second.sample ||
      FindWrongResult(tested->second.result) != nullptr)
    return;
  inputs::Random random = RandomFor(probe, pb::DT_DOUBLE, "precision");
  std::set<double> long_results;
  for (int draw = 0; draw < static_cast<int>(kEnoughResults) * 2; ++draw) {
    const OpCall call = probe.inputs.Refilled(*tested->second.sample, Fill::kNearOne, random);
    if (std::ranges::all_of(DoublesIn(call.inputs), FitsBits<kFloatBits>)) return;
    const std::vector<Tensor> outputs = probe.backend->Run(call).outputs;
    const std::vector<double> results = DoublesIn(outputs);
    if (!std::ranges::all_of(results, FitsBits<kFloatBits>)) return;
    // Rounding and counting give short numbers in any dtype.
    std::ranges::remove_copy_if(results, std::inserter(long_results, long_results.end()),
                                FitsBits<kFloatBits - 4>);
    if (long_results.size() < kEnoughResults) continue;
    const std::string got = fmt::format("{} results in a row that float can hold, such as {}",
                                        long_results.size(), results.front());
    KeepWorst(tested->second.result,
              Fault{.kind = Fault::Kind::kHasOnlyFloatPrecision,
                    .call = call,
                    .what = "gives " + got,
                    .worst = {.is_gross = false},
                    .is_preexisting =
                        probe.baseline != nullptr && probe.baseline->Run(call).outputs == outputs,
                    .details = {{"got", got}}});
    return;
  }
}

}  // namespace opcompat::cross_dtype
