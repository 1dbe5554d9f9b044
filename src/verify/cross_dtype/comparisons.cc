#include "verify/cross_dtype/comparisons.h"

#include <algorithm>
#include <map>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "registry/dtype.h"
#include "verify/compare/shrink.h"
#include "verify/cross_dtype/guessed_inputs.h"
#include "verify/cross_dtype/guessed_nodes.h"
#include "verify/cross_dtype/oracle.h"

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

void AddRun(JobResult& result, CaseRun run) {
  ++result.case_count;
  if (run.comparison.compared > 0) ++result.compared_cases;
  result.max_ulp = std::max(result.max_ulp, run.comparison.max_ulp);
  KeepWorst(result, std::move(run.fault));
  KeepWorst(result, std::move(run.change));
}

const Fault* FindWrongResult(const JobResult& result) {
  const auto found = std::ranges::find(result.faults, Fault::Kind::kWrongResult, &Fault::kind);
  return found != result.faults.end() ? &*found : nullptr;
}

bool IsGrosslyWrong(const std::optional<JobResult>& result) {
  const Fault* fault = result ? FindWrongResult(*result) : nullptr;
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
std::optional<OpCall> MakeLongCall(const DtypeProbe& probe, pb::DataType dtype,
                                   const OpCall& sample) {
  inputs::Random random = RandomFor(probe, dtype, "alone");
  for (const Fill fill : {Fill::kOrdinary, Fill::kPositive}) {
    OpCall call = Refilled(sample, probe.attr, fill, random, kLongLength);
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
        Refilled(*probe.dtypes.at(dtype).sample, probe.attr, fill, random, kLongLength);
    CaseRun run = CompareWithOracle(call, oracle, *probe.backend, probe.baseline);
    ShrinkFault(run, oracle, probe);
    AddRun(result, std::move(run));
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
      const OpCall call = Refilled(*probe.dtypes.at(dtype).sample, probe.attr, fill, random);
      CaseRun run = CompareWithOracle(call, oracle, *probe.backend, probe.baseline);
      if (run.fault && CompareWithOracle(call, magnitude_oracle, magnitudes, nullptr).fault)
        ++wrong;
      AddRun(all, std::move(run));
      if (wrong == kDrawsToFail) return all;
    }
  }
  return FindWrongResult(all) != nullptr ? std::nullopt : std::optional(all);
}

std::optional<JobResult> CompareDtypes(const DtypeProbe& probe, pb::DataType dtype,
                                       pb::DataType other, bool is_elementwise) {
  return is_elementwise ? CompareElementwise(probe, dtype, other)
                        : CompareWholeTensors(probe, dtype, other);
}

void AddResult(DtypeResult& dtype_result, JobResult result, const std::string& oracle) {
  if (result.compared_cases > 0) dtype_result.compared_with.push_back(oracle);
  dtype_result.result.compared_cases += result.compared_cases;
  dtype_result.result.max_ulp = std::max(dtype_result.result.max_ulp, result.max_ulp);
  for (Fault& fault : result.faults) KeepWorst(dtype_result.result, std::move(fault));
}

// `family` is of one kind, the widest first.
void CompareFamily(DtypeProbe& probe, std::vector<pb::DataType> family, bool is_elementwise) {
  std::erase_if(family, [&](pb::DataType dtype) {
    return !probe.dtypes.contains(dtype) || !probe.dtypes[dtype].sample;
  });
  if (family.size() < 2 || ElementSize(family[0]) == ElementSize(family[1])) return;
  const auto compare_rest_with = [&](std::size_t oracle) {
    std::map<pb::DataType, std::optional<JobResult>> compared;
    for (const pb::DataType dtype : std::span(family).subspan(oracle + 1)) {
      compared[dtype] = CompareDtypes(probe, dtype, family[oracle], is_elementwise);
    }
    return compared;
  };
  auto results = compare_rest_with(0);

  // Where all the others differ from the widest and agree among themselves, it is the odd one.
  const auto is_wrong = [](const auto& entry) { return IsGrosslyWrong(entry.second); };
  pb::DataType oracle = family[0];
  if (family.size() > 2 && ElementSize(family[1]) > 2 && std::ranges::all_of(results, is_wrong)) {
    auto others = compare_rest_with(1);
    if (std::ranges::none_of(others, is_wrong)) {
      oracle = family[1];
      others[family[0]] = CompareDtypes(probe, family[0], oracle, is_elementwise);
      results = std::move(others);
    }
  }
  for (auto& [dtype, result] : results) {
    if (result) {
      AddResult(probe.dtypes[dtype], *std::move(result), DtypeShortName(oracle));
    } else {
      probe.dtypes[dtype].skip_reason =
          "it differs from " + DtypeShortName(oracle) +
          " only in signs or on some inputs, and may be right all the same";
    }
  }
  probe.dtypes[oracle].skip_reason = "it is the dtype that the others are compared with";
}

}  // namespace

bool CompareWithElementsAlone(DtypeProbe& probe) {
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
    JobResult result;
    AddRun(result, std::move(run));
    AddResult(probe.dtypes[dtype], std::move(result), "its elements one at a time");
  }
  return true;
}

void CompareWithWidest(DtypeProbe& probe, bool is_elementwise) {
  for (const DtypeKind kind : {DtypeKind::kFloat, DtypeKind::kComplex}) {
    std::vector<pb::DataType> family = DtypesOfKind(kind);
    std::ranges::stable_sort(family, std::greater(), ElementSize);
    CompareFamily(probe, std::move(family), is_elementwise);
  }
}

}  // namespace opcompat::cross_dtype
