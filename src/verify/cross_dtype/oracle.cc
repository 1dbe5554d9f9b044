#include "verify/cross_dtype/oracle.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "kernels/inputs/tensor_slices.h"
#include "kernels/variables.h"
#include "registry/dtype.h"
#include "verify/compare/other_result.h"
#include "verify/cross_dtype/guessed_inputs.h"

namespace opcompat::cross_dtype {
namespace {

using judge::Real;
using Outputs = std::optional<std::vector<Tensor>>;

constexpr int kPerturbations = 6;

Outputs OutputsOf(Outcome outcome) {
  if (outcome.kind != Outcome::Kind::kOutputs) return std::nullopt;
  return std::move(outcome.outputs);
}

void ClampToRangeOf(const Tensor& original, Tensor& moved) {
  if (KindOf(original.dtype) != DtypeKind::kFloat) return;
  Real lowest = judge::kInfinity, highest = -judge::kInfinity;
  for (std::int64_t offset = 0; offset < original.size(); ++offset) {
    lowest = std::min(lowest, judge::Load(original, offset).real());
    highest = std::max(highest, judge::Load(original, offset).real());
  }
  for (std::int64_t offset = 0; offset < moved.size(); ++offset) {
    const Real value = judge::Load(moved, offset).real();
    judge::Store(moved, offset, std::min(std::max(value, lowest), highest));
  }
}

judge::Expectation Expect(const OpCall& call, const Oracle& oracle, int perturbations) {
  judge::Expectation open{.kind = judge::Expectation::Kind::kUnspecified};
  const OpCall oracle_call = oracle.node ? Converted(call, *oracle.node) : call;
  const Outputs results = oracle.run(oracle_call);
  const std::vector<pb::DataType> dtypes = CallResultDtypes(call.node);
  if (!results || results->size() != dtypes.size()) return open;
  const Real epsilon = std::max(CoarsestEpsilon(call.node), CoarsestEpsilon(oracle_call.node));
  judge::Expectation expectation;
  for (const Tensor& result : *results) {
    const pb::DataType dtype = dtypes[expectation.outputs.size()];
    if (KindOf(result.dtype) != KindOf(dtype)) return open;
    expectation.outputs.push_back(ExpectedFrom(result, dtype, epsilon, oracle.is_elementwise));
  }
  inputs::Random random(0, "perturb");
  for (int perturb = 0; perturb < perturbations; ++perturb) {
    OpCall moved = oracle_call;
    Perturb(moved.inputs, epsilon, random);
    Outputs moved_results = oracle.run(moved);
    if (!moved_results) {
      // A value at the edge of what the op takes may have been moved beyond it.
      for (std::size_t n = 0; n < moved.inputs.size(); ++n)
        ClampToRangeOf(oracle_call.inputs[n], moved.inputs[n]);
      moved_results = oracle.run(moved);
    }
    if (!moved_results || !AllowFor(*moved_results, expectation)) return open;
  }
  return expectation;
}

OpCall ElementOf(OpCall call, std::int64_t position) {
  for (Tensor& input : call.inputs) {
    if (input.rank() == 1) input = PickAlong(input, 0, {position});
  }
  return call;
}

Outputs RunOneAtATime(const OpCall& call, Backend& backend) {
  std::int64_t length = 1;
  for (const Tensor& input : call.inputs) length = std::max(length, input.size());
  const auto fits = [&](const Tensor& input) {
    return input.rank() == 0 || input.shape == Shape{length};
  };
  if (!std::ranges::all_of(call.inputs, fits)) return std::nullopt;

  std::vector<Tensor> joined;
  for (const pb::DataType dtype : CallResultDtypes(call.node)) joined.push_back({dtype, {length}});
  for (std::int64_t position = 0; position < length; ++position) {
    const Outputs alone = OutputsOf(backend.Run(ElementOf(call, position)));
    if (!alone || alone->size() != joined.size()) return std::nullopt;
    for (std::size_t output = 0; output < joined.size(); ++output) {
      const Tensor& element = (*alone)[output];
      if (element.shape != Shape{1} || element.dtype != joined[output].dtype) return std::nullopt;
      std::ranges::copy(element.bytes, std::back_inserter(joined[output].bytes));
    }
  }
  return joined;
}

}  // namespace

Oracle InOtherDtype(const OpNode& other, pb::DataType dtype, bool is_elementwise,
                    Backend& backend) {
  return {[&backend](const OpCall& call) { return OutputsOf(backend.Run(call)); },
          "in " + DtypeShortName(dtype), is_elementwise, other};
}

Oracle OneAtATime(Backend& backend) {
  return {[&backend](const OpCall& call) { return RunOneAtATime(call, backend); }, "alone", true};
}

Outcome MagnitudeBackend::Run(const OpCall& call) {
  Outcome outcome = backend_.Run(call);
  for (Tensor& output : outcome.outputs) {
    for (std::int64_t offset = 0; IsInexact(output.dtype) && offset < output.size(); ++offset) {
      judge::Store(output, offset, judge::Magnitude(judge::Load(output, offset)));
    }
  }
  return outcome;
}

CaseRun CompareWithOracle(const OpCall& call, const Oracle& oracle, Backend& backend,
                          Backend* baseline) {
  const auto compare = [&](int perturbations) {
    CaseRun run =
        RunCase(Expect(call, oracle, perturbations), oracle.label, call, backend, baseline);
    if (run.fault && run.fault->kind != Fault::Kind::kWrongResult) run.fault.reset();
    return run;
  };
  CaseRun run = compare(0);
  return run.fault ? compare(kPerturbations) : run;
}

}  // namespace opcompat::cross_dtype
