#include "verify/cross_dtype/oracle.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "kernels/inputs/tensor_slices.h"
#include "registry/dtype.h"
#include "verify/cross_dtype/guessed_inputs.h"
#include "verify/cross_dtype/guessed_nodes.h"

namespace opcompat::cross_dtype {
namespace {

using judge::Real;
using Outputs = std::optional<std::vector<Tensor>>;

// We do not know how many steps the op takes, so these are generous.
constexpr Real kElementwiseRoundings = 8, kOtherRoundings = 32;
constexpr Real kSensitivityFactor = 4;
constexpr int kPerturbations = 6;

Outputs OutputsOf(Outcome outcome) {
  if (outcome.kind != Outcome::Kind::kOutputs) return std::nullopt;
  return std::move(outcome.outputs);
}

// An op may compute in the least precise of its dtypes, whatever that of an output.
Real CoarsestEpsilon(const OpNode& node) {
  Real epsilon = 0;
  for (const auto& dtypes : {node.InputDtypes(), node.OutputDtypes()}) {
    for (const pb::DataType dtype : dtypes) {
      if (IsInexact(dtype)) epsilon = std::max(epsilon, judge::FloatFormatOf(dtype)->epsilon());
    }
  }
  return epsilon;
}

// With each inexact number moved by about `epsilon` of itself.
OpCall Perturbed(OpCall call, Real epsilon, inputs::Random& random) {
  const auto perturb = [&](Real part) {
    const Real size = epsilon * random.Between(0.5L, 1.5L);
    return part * (random.Whole(0, 1) == 0 ? 1 - size : 1 + size);
  };
  for (Tensor& input : call.inputs) {
    for (std::int64_t offset = 0; IsInexact(input.dtype) && offset < input.size(); ++offset) {
      const judge::Number value = judge::Load(input, offset);
      judge::Store(input, offset, {perturb(value.real()), perturb(value.imag())});
    }
  }
  return call;
}

// What an output of `dtype` must be, given the oracle's.
judge::Array ExpectedOutput(const Tensor& result, pb::DataType dtype, Real epsilon,
                            bool is_elementwise) {
  judge::Array array = judge::ArrayOf(result);
  array.dtype = dtype;
  if (!IsInexact(dtype)) return array;
  const judge::FloatFormat& format = *judge::FloatFormatOf(dtype);
  Real largest = 0;
  for (judge::Element& element : array.elements) {
    // NaN and overflow are a matter of convention.
    const bool is_in_range = judge::Magnitude(element.value) <= format.max();
    element.bound = is_in_range ? judge::Bound::kSpecialFunction : judge::Bound::kUnspecified;
    if (is_in_range) largest = std::max(largest, judge::Magnitude(element.value));
  }
  for (judge::Element& element : array.elements) {
    // Near a zero of the function, steps of an ordinary size have cancelled.
    const Real own = std::max(judge::Magnitude(element.value), std::min<Real>(largest, 1));
    element.size = std::max(is_elementwise ? own : largest, format.min_normal());
    element.roundings =
        (is_elementwise ? kElementwiseRoundings : kOtherRoundings) * epsilon / format.epsilon();
  }
  return array;
}

// Widens the bounds of `expected` by how far `moved`, the result of nudged inputs, is from it.
void AllowFor(const Tensor& moved, judge::Array& expected) {
  for (std::int64_t offset = 0; offset < std::ssize(expected.elements); ++offset) {
    judge::Element& element = expected.elements[offset];
    const Real distance = judge::Magnitude(judge::Load(moved, offset) - element.value);
    if (distance == 0) continue;
    if (!IsInexact(expected.dtype) || !std::isfinite(distance)) {
      element.bound = judge::Bound::kUnspecified;
      continue;
    }
    const Real rounding = judge::FloatFormatOf(expected.dtype)->epsilon() * element.size;
    element.roundings = std::max(element.roundings,
                                 kElementwiseRoundings + kSensitivityFactor * distance / rounding);
  }
}

judge::Expectation Expect(const OpCall& call, const Oracle& oracle, int perturbations) {
  judge::Expectation open{.kind = judge::Expectation::Kind::kUnspecified};
  const OpCall oracle_call = oracle.node ? Converted(call, *oracle.node) : call;
  const Outputs results = oracle.run(oracle_call);
  const std::vector<pb::DataType> dtypes = call.node.OutputDtypes();
  if (!results || results->size() != dtypes.size()) return open;
  const Real epsilon = std::max(CoarsestEpsilon(call.node), CoarsestEpsilon(oracle_call.node));
  judge::Expectation expectation;
  for (const Tensor& result : *results) {
    const pb::DataType dtype = dtypes[expectation.outputs.size()];
    if (KindOf(result.dtype) != KindOf(dtype)) return open;
    expectation.outputs.push_back(ExpectedOutput(result, dtype, epsilon, oracle.is_elementwise));
  }
  inputs::Random random(0, "perturb");
  for (int perturb = 0; perturb < perturbations; ++perturb) {
    const Outputs moved = oracle.run(Perturbed(oracle_call, epsilon, random));
    if (!moved || !std::ranges::equal(*moved, *results, {}, &Tensor::shape, &Tensor::shape))
      return open;
    for (std::size_t output = 0; output < moved->size(); ++output) {
      AllowFor((*moved)[output], expectation.outputs[output]);
    }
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
  for (const pb::DataType dtype : call.node.OutputDtypes()) joined.push_back({dtype, {length}});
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
