#include "verify/weak/comparisons.h"

#include <algorithm>
#include <map>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "registry/dtype.h"
#include "verify/shrink.h"
#include "verify/weak/guessed_inputs.h"
#include "verify/weak/guessed_nodes.h"
#include "verify/weak/standard.h"

namespace opcompat::weak {
namespace {

using inputs::Fill;

// Past the widest vector register, with a tail.
constexpr std::int64_t kLongLength = 67;
constexpr int kDrawsToPass = 2, kDrawsToAccuse = 8;
constexpr int kShrinkBudget = 40;

inputs::Random RandomFor(const Inquiry& inquiry, pb::DataType dtype, const std::string& purpose) {
  return {inquiry.seed, DtypeName(dtype) + purpose};
}

void AddTrial(JobResult& result, Trial trial) {
  ++result.case_count;
  if (trial.comparison.compared > 0) ++result.answered;
  result.max_ulp = std::max(result.max_ulp, trial.comparison.max_ulp);
  Record(result, std::move(trial.fault));
  Record(result, std::move(trial.change));
}

const Fault* FindWrongResult(const JobResult& result) {
  const auto found = std::ranges::find(result.faults, Fault::Kind::kWrongResult, &Fault::kind);
  return found != result.faults.end() ? &*found : nullptr;
}

bool IsGrosslyWrong(const std::optional<JobResult>& result) {
  const Fault* fault = result ? FindWrongResult(*result) : nullptr;
  return fault != nullptr && fault->miss.is_gross;
}

// Only for an elementwise op: we do not know which other shapes any other can take.
void ShrinkFault(Trial& trial, const Standard& standard, const Inquiry& inquiry) {
  if (!trial.fault) return;
  const auto retry = [&](const OpCall& call) {
    return HoldToStandard(call, standard, *inquiry.backend, inquiry.baseline).fault;
  };
  trial.fault = Shrink(*std::move(trial.fault), retry, kShrinkBudget);
}

// Whether a vector of a few numbers gives vectors of as many. Only then is it safe to stretch
// inputs that may be sizes.
bool KeepsLength(const OpCall& sample, Backend& backend) {
  const auto vector = std::ranges::find(sample.inputs, 1, &Tensor::rank);
  if (vector == sample.inputs.end()) return false;
  const auto is_alike = [&](const Tensor& tensor) { return tensor.shape == vector->shape; };
  const auto fits = [&](const Tensor& input) { return input.rank() == 0 || is_alike(input); };
  if (!std::ranges::all_of(sample.inputs, fits)) return false;
  const Outcome outcome = backend.Run(sample);
  return outcome.kind == Outcome::Kind::kOutputs && std::ranges::all_of(outcome.outputs, is_alike);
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
std::optional<OpCall> MakeLongCall(const Inquiry& inquiry, pb::DataType dtype,
                                   const OpCall& sample) {
  inputs::Random random = RandomFor(inquiry, dtype, "alone");
  for (const Fill fill : {Fill::kOrdinary, Fill::kPositive}) {
    OpCall call = Refilled(sample, inquiry.attr, fill, random, kLongLength);
    if (GivesVariedResults(call, *inquiry.backend)) return call;
  }
  return std::nullopt;
}

JobResult HoldElementwise(const Inquiry& inquiry, pb::DataType dtype, pb::DataType other) {
  const Standard standard =
      InOtherDtype(inquiry.dtypes.at(other).sample->node, other, true, *inquiry.backend);
  inputs::Random random = RandomFor(inquiry, dtype, "wider");
  JobResult result;
  for (const Fill fill :
       {Fill::kOrdinary, Fill::kPositive, Fill::kNearOne, Fill::kWhole, Fill::kWide}) {
    const OpCall call =
        Refilled(*inquiry.dtypes.at(dtype).sample, inquiry.attr, fill, random, kLongLength);
    Trial trial = HoldToStandard(call, standard, *inquiry.backend, inquiry.baseline);
    ShrinkFault(trial, standard, inquiry);
    AddTrial(result, std::move(trial));
    if (IsGrosslyWrong(result)) break;
  }
  return result;
}

// An op may have several right results: eigenvectors have two signs, and their order is free. So
// a difference counts only if every draw of some fill shows it in the magnitudes. Any other
// difference leaves no verdict.
std::optional<JobResult> HoldAsAWhole(const Inquiry& inquiry, pb::DataType dtype,
                                      pb::DataType other) {
  const OpNode& node = inquiry.dtypes.at(other).sample->node;
  MagnitudeBackend magnitudes(*inquiry.backend);
  const Standard standard = InOtherDtype(node, other, false, *inquiry.backend);
  const Standard unsigned_standard = InOtherDtype(node, other, false, magnitudes);
  inputs::Random random = RandomFor(inquiry, dtype, "wider");
  JobResult all;
  for (const Fill fill : {Fill::kOrdinary, Fill::kPositive, Fill::kNearOne}) {
    int wrong = 0;
    for (int draw = 0; draw < kDrawsToPass || wrong == draw; ++draw) {
      const OpCall call = Refilled(*inquiry.dtypes.at(dtype).sample, inquiry.attr, fill, random);
      Trial trial = HoldToStandard(call, standard, *inquiry.backend, inquiry.baseline);
      if (trial.fault && HoldToStandard(call, unsigned_standard, magnitudes, nullptr).fault)
        ++wrong;
      AddTrial(all, std::move(trial));
      if (wrong == kDrawsToAccuse) return all;
    }
  }
  return FindWrongResult(all) != nullptr ? std::nullopt : std::optional(all);
}

std::optional<JobResult> HoldAgainst(const Inquiry& inquiry, pb::DataType dtype, pb::DataType other,
                                     bool is_elementwise) {
  return is_elementwise ? HoldElementwise(inquiry, dtype, other)
                        : HoldAsAWhole(inquiry, dtype, other);
}

void AddEvidence(Evidence& evidence, JobResult result, const std::string& standard) {
  if (result.answered > 0) evidence.standards.push_back(standard);
  evidence.result.answered += result.answered;
  evidence.result.max_ulp = std::max(evidence.result.max_ulp, result.max_ulp);
  for (Fault& fault : result.faults) Record(evidence.result, std::move(fault));
}

// `family` is of one kind, the widest first.
void CompareFamily(Inquiry& inquiry, std::vector<pb::DataType> family, bool is_elementwise) {
  std::erase_if(family, [&](pb::DataType dtype) {
    return !inquiry.dtypes.contains(dtype) || !inquiry.dtypes[dtype].sample;
  });
  if (family.size() < 2 || ElementSize(family[0]) == ElementSize(family[1])) return;
  const auto hold_rest_against = [&](std::size_t standard) {
    std::map<pb::DataType, std::optional<JobResult>> held;
    for (const pb::DataType dtype : std::span(family).subspan(standard + 1)) {
      held[dtype] = HoldAgainst(inquiry, dtype, family[standard], is_elementwise);
    }
    return held;
  };
  auto results = hold_rest_against(0);

  // Where all the others differ from the widest and agree among themselves, it is the odd one.
  const auto is_wrong = [](const auto& entry) { return IsGrosslyWrong(entry.second); };
  pb::DataType standard = family[0];
  if (family.size() > 2 && ElementSize(family[1]) > 2 && std::ranges::all_of(results, is_wrong)) {
    auto others = hold_rest_against(1);
    if (std::ranges::none_of(others, is_wrong)) {
      standard = family[1];
      others[family[0]] = HoldAgainst(inquiry, family[0], standard, is_elementwise);
      results = std::move(others);
    }
  }
  for (auto& [dtype, result] : results) {
    if (result) {
      AddEvidence(inquiry.dtypes[dtype], *std::move(result), DtypeShortName(standard));
    } else {
      inquiry.dtypes[dtype].doubt =
          "it differs from " + DtypeShortName(standard) +
          " only in signs or on some inputs, and may be right all the same";
    }
  }
  inquiry.dtypes[standard].doubt = "it is the dtype that the others are compared with";
}

}  // namespace

bool CompareWithElementsAlone(Inquiry& inquiry) {
  const Standard standard = OneAtATime(*inquiry.backend);
  std::map<pb::DataType, Trial> trials;
  std::size_t agreeing = 0;
  for (const auto& [dtype, evidence] : inquiry.dtypes) {
    if (!evidence.sample || !KeepsLength(*evidence.sample, *inquiry.backend)) continue;
    const std::optional<OpCall> call = MakeLongCall(inquiry, dtype, *evidence.sample);
    if (!call) continue;
    const Trial& trial = trials[dtype] =
        HoldToStandard(*call, standard, *inquiry.backend, inquiry.baseline);
    if (!trial.fault && trial.comparison.compared > 0) ++agreeing;
    // Most ops that keep a length and are not elementwise show it at once.
    if (agreeing == 0 && trials.size() == 3) return false;
  }
  if (agreeing == 0 || 2 * agreeing < trials.size()) return false;
  for (auto& [dtype, trial] : trials) {
    ShrinkFault(trial, standard, inquiry);
    JobResult result;
    AddTrial(result, std::move(trial));
    AddEvidence(inquiry.dtypes[dtype], std::move(result), "its elements one at a time");
  }
  return true;
}

void CompareWithWidest(Inquiry& inquiry, bool is_elementwise) {
  CompareFamily(inquiry, {pb::DT_DOUBLE, pb::DT_FLOAT, pb::DT_HALF, pb::DT_BFLOAT16},
                is_elementwise);
  CompareFamily(inquiry, {pb::DT_COMPLEX128, pb::DT_COMPLEX64}, is_elementwise);
}

}  // namespace opcompat::weak
