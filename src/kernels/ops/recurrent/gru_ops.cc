// One step of a gated recurrent unit, and its gradient.

#include "kernels/ops/recurrent/gates.h"

namespace opcompat {
namespace {

// The inputs of the cell, and then the further ones of its gradient.
enum GruInput {
  kGruX,
  kGruState,
  kGruGateWeights,
  kGruCandidateWeights,
  kGruGateBiases,
  kGruCandidateBiases,
  kGruSavedReset,
  kGruSavedUpdate,
  kGruSavedCandidate,
  kGruUpstream,
};

}  // namespace
}  // namespace opcompat

namespace opcompat::kernels {
namespace {

CellSizes GruSizes(const ShapeContext& context) {
  const Shape x = context.WithRank(kGruX, 2);
  CellSizes sizes{.batch = x[0], .inputs = x[1]};
  sizes.MergeState(context, kGruState);
  for (int input = kGruSavedReset; input < context.input_count(); ++input)
    sizes.MergeState(context, input);
  sizes.CheckGates(context, kGruGateWeights, kGruGateBiases, 2);
  sizes.CheckGates(context, kGruCandidateWeights, kGruCandidateBiases, 1);
  return sizes;
}

Shapes ShapeOfGru(const ShapeContext& context) {
  const CellSizes sizes = GruSizes(context);
  return Shapes(4, Shape{sizes.batch, sizes.cells});
}

Shapes ShapeOfGruGradient(const ShapeContext& context) {
  const CellSizes sizes = GruSizes(context);
  const Shape state{sizes.batch, sizes.cells};
  return {Shape{sizes.batch, sizes.inputs}, state, state,
          Shape{sizes.batch, MultiplySizes(2, sizes.cells)}};
}

Tensors RunGru(const KernelContext& context) {
  const auto load = [&](int input) { return LoadGateMatrix(context.inputs[input]); };
  const GateMatrix x = load(kGruX), h = load(kGruState);
  const auto affine = [&](const GateMatrix& state, int weights, int biases) -> GateMatrix {
    return GateProduct(SideBySide(x, state), load(weights)) +
           ForEachExample(load(biases), x.rows());
  };
  const GateMatrix gates = GateSigmoid(affine(h, kGruGateWeights, kGruGateBiases));
  const GateMatrix r = gates.leftCols(h.cols()), u = LastColumns(gates, h.cols());
  const GateMatrix c = affine(h * r, kGruCandidateWeights, kGruCandidateBiases).tanh();
  return {StoreGateMatrix(r, context, 0), StoreGateMatrix(u, context, 1),
          StoreGateMatrix(c, context, 2), StoreGateMatrix(c + u * (h - c), context, 3)};
}

Tensors RunGruGradient(const KernelContext& context) {
  const auto load = [&](int input) { return LoadGateMatrix(context.inputs[input]); };
  const GateMatrix h = load(kGruState), r = load(kGruSavedReset), u = load(kGruSavedUpdate);
  const GateMatrix c = load(kGruSavedCandidate), dh = load(kGruUpstream);
  const Int inputs = context.shape()[1], cells = h.cols();
  const GateMatrix dc = dh * (1 - u) * (1 - c * c);
  const GateMatrix through_c = GateProduct(dc, load(kGruCandidateWeights).transpose());
  const GateMatrix d_reset_state = LastColumns(through_c, cells);
  const GateMatrix d_gates =
      SideBySide(d_reset_state * h * r * (1 - r), dh * (h - c) * u * (1 - u));
  const GateMatrix through_gates = GateProduct(d_gates, load(kGruGateWeights).transpose());
  return {
      StoreGateMatrix(through_gates.leftCols(inputs) + through_c.leftCols(inputs), context, 0),
      StoreGateMatrix(LastColumns(through_gates, cells) + d_reset_state * r + dh * u, context, 1),
      StoreGateMatrix(dc, context, 2), StoreGateMatrix(d_gates, context, 3)};
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

// The forward pass. In a call of the gradient op, it is traced and takes the saved gates.
struct GruPass {
  explicit GruPass(const Call& call);

  Computation computation;
  Inexacts x, h_prev, gate_inputs, candidate_inputs, r, u, c, h;
};

GruPass::GruPass(const Call& call) : computation(call[kGruX].dtype) {
  const Shape& state = call[kGruState].shape;
  Require(call[kGruX].rank() == 2 && state.size() == 2 && call[kGruX].shape[0] == state[0],
          "the input and the state must be matrices with a row for each example");
  const std::int64_t inputs = call[kGruX].shape[1], cells = state[1];
  Require(call[kGruGateWeights].shape == Shape{inputs + cells, 2 * cells} &&
              call[kGruCandidateWeights].shape == Shape{inputs + cells, cells} &&
              call[kGruGateBiases].shape == Shape{2 * cells} &&
              call[kGruCandidateBiases].shape == Shape{cells},
          "the weights or the biases have the wrong shape");
  const bool is_gradient = call.inputs.size() > kGruSavedReset;
  for (std::size_t input = kGruSavedReset; input < call.inputs.size(); ++input)
    Require(call[input].shape == state, "a gate or a gradient must have the shape of the state");
  const auto read = [&](int input) {
    return is_gradient ? computation.Variables(call[input]) : computation.Constants(call[input]);
  };
  const auto saved = [&](int input, std::size_t offset) {
    return is_gradient ? std::optional(call[input].elements[offset].real()) : std::nullopt;
  };
  x = read(kGruX);
  h_prev = read(kGruState);
  const Inexacts gate_weights = computation.Constants(call[kGruGateWeights]);
  const Inexacts candidate_weights = computation.Constants(call[kGruCandidateWeights]);
  const Inexacts gate_biases = read(kGruGateBiases), candidate_biases = read(kGruCandidateBiases);
  for (std::int64_t example = 0; example < state[0]; ++example) {
    const Inexacts input = RowOfInexacts(x, example, inputs);
    Inexacts reset = RowOfInexacts(h_prev, example, cells);
    const Inexacts gates = GateInputs(computation, input, reset, gate_weights, gate_biases);
    gate_inputs.insert(gate_inputs.end(), gates.begin(), gates.end());
    for (std::int64_t cell = 0; cell < cells; ++cell) {
      r.push_back(gates[cell].Sigmoid(saved(kGruSavedReset, r.size())));
      u.push_back(gates[cells + cell].Sigmoid(saved(kGruSavedUpdate, u.size())));
      reset[cell] = reset[cell] * r.back();
    }
    for (const Inexact& candidate :
         GateInputs(computation, input, reset, candidate_weights, candidate_biases)) {
      const std::size_t at = c.size();
      candidate_inputs.push_back(candidate);
      c.push_back(candidate.Tanh(saved(kGruSavedCandidate, at)));
      h.push_back((1 - u[at]) * c[at] + u[at] * h_prev[at]);
    }
  }
}

Arrays GruStep(const Call& call) {
  const GruPass pass(call);
  Arrays outputs;
  for (const Inexacts* values : {&pass.r, &pass.u, &pass.c, &pass.h})
    outputs.push_back(ArrayOfInexacts(call[kGruX].dtype, call[kGruState].shape, *values));
  return outputs;
}

Arrays GruStepGradient(const Call& call) {
  GruPass pass(call);
  for (std::size_t at = 0; at < pass.h.size(); ++at)
    pass.computation.AddGradient(pass.h[at], call[kGruUpstream].elements[at].real());
  pass.computation.Backpropagate();
  const auto gradient = [&](const Inexacts& values, const Shape& shape) {
    return ArrayOfInexacts(call[kGruX].dtype, shape, pass.computation.GradientsOf(values));
  };
  const Shape& state = call[kGruState].shape;
  return {gradient(pass.x, call[kGruX].shape), gradient(pass.h_prev, state),
          gradient(pass.candidate_inputs, state),
          gradient(pass.gate_inputs, {state[0], 2 * state[1]})};
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

// The inputs of the cell or of its gradient, depending on the op of `cases`.
std::vector<Input> GruInputs(CaseSet& cases, std::int64_t batch, std::int64_t width,
                             std::int64_t cells) {
  const auto uniform = [&](const Shape& shape, judge::Real low = -1) {
    return UniformValues(cases, shape, low, 1);
  };
  const Shape state{batch, cells};
  std::vector<Input> inputs{uniform({batch, width}),
                            uniform(state),
                            uniform({width + cells, 2 * cells}),
                            uniform({width + cells, cells}),
                            uniform({2 * cells}),
                            uniform({cells}),
                            uniform(state, 0),
                            uniform(state, 0),
                            uniform(state),
                            Data(state)};
  inputs.resize(cases.node().op->input_arg_size());
  return inputs;
}

void GruCases(CaseSet& cases) {
  for (const Shape& sizes :
       std::vector<Shape>{{2, 3, 2}, {3, 2, 19}, {1, 1, 1}, {1, 2, kShort}, {0, 2, 3}})
    cases.Add(GruInputs(cases, sizes[0], sizes[1], sizes[2]));
  const auto add_with = [&](const std::vector<std::pair<int, Input>>& changes) {
    std::vector<Input> inputs = GruInputs(cases, 2, 2, 19);
    for (const auto& [input, content] : changes) inputs[input] = content;
    cases.Add(inputs);
  };
  if (cases.node().op->input_arg_size() > kGruSavedReset) {
    // Saturated gates.
    for (const judge::Real gate : {0, 1}) {
      const Input gates = Constant({2, 19}, gate);
      add_with({{kGruSavedReset, gates}, {kGruSavedUpdate, gates}});
    }
  } else {
    add_with({{kGruGateBiases, EdgeData({38})}});
    add_with({{kGruCandidateBiases, EdgeData({19})}});
    cases.AddLongSums([](std::int64_t count, judge::Real term) {
      return Sample{{Constant({1, count}, term), Constant({1, 1}, 0.5L),
                     Constant({count + 1, 2}, WeightOfTerms(count)),
                     Constant({count + 1, 1}, WeightOfTerms(count)), Vector({0, 0}), Vector({0})}};
    });
  }
  add_with({{kGruState, Data({3, 19})}});
  add_with({{kGruGateWeights, Data({21, 19})}});
  add_with({{kGruCandidateBiases, Data({38})}});
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs GruOps() {
  const auto data = [](std::size_t input_count) {
    return ArgRoles{.inputs = std::vector(input_count, kData), .outputs = std::vector(4, kData)};
  };
  return {
      {"GRUBlockCell", data(kGruSavedReset), kRealFloat, ShapeOfGru, RunGru, inputs::GruCases,
       Judged(judge::GruStep)},
      {"GRUBlockCellGrad", data(kGruUpstream + 1), kRealFloat, ShapeOfGruGradient, RunGruGradient,
       inputs::GruCases, ByLaw(judge::GruStepGradient)},
  };
}

}  // namespace opcompat::kernels
