#include "kernels/ops/recurrent/lstm.h"

namespace opcompat::kernels {
namespace {

CellSizes LstmSizes(const ShapeContext& context, LstmVariant variant) {
  const int first = variant.first_input();
  if (variant.is_sequence) context.WithRank(0, 0);
  const Shape x = context.WithRank(first + kLstmX, 2 + first);
  CellSizes sizes{.steps = variant.is_sequence ? x[0] : 1, .batch = x[first], .inputs = x.back()};
  for (const int input : {kLstmCsPrev, kLstmHPrev}) sizes.MergeState(context, first + input);
  for (int input = first + kLstmSaved; input < context.input_count(); ++input)
    sizes.MergeState(context, input, variant.is_sequence);
  for (const int input : {kLstmInputPeephole, kLstmForgetPeephole, kLstmOutputPeephole}) {
    sizes.cells = MergeSizes(sizes.cells, context.WithRank(first + input, 1)[0],
                             "the numbers of cells and of peephole weights");
  }
  sizes.CheckGates(context, first + kLstmWeights, first + kLstmBiases, 4);
  return sizes;
}

Shapes ShapeOfLstm(const ShapeContext& context, LstmVariant variant) {
  const CellSizes sizes = LstmSizes(context, variant);
  return Shapes(kLstmOutputCount,
                Tail({sizes.steps, sizes.batch, sizes.cells}, 1 - variant.first_input()));
}

Shapes ShapeOfLstmGradient(const ShapeContext& context, LstmVariant variant) {
  const CellSizes sizes = LstmSizes(context, variant);
  const Shape state{sizes.batch, sizes.cells}, peephole{sizes.cells};
  const Int columns = MultiplySizes(4, sizes.cells);
  if (!variant.is_sequence)
    return {state, Shape{sizes.batch, columns}, peephole, peephole, peephole};
  return {Shape{sizes.steps, sizes.batch, sizes.inputs},
          state,
          state,
          Shape{AddSizes(sizes.inputs, sizes.cells), columns},
          peephole,
          peephole,
          peephole,
          Shape{columns}};
}

// The inputs of a forward or a gradient op. A sequence has its steps one below the other.
class LstmInputs {
 public:
  LstmInputs(const KernelContext& context, LstmVariant variant) {
    for (std::size_t input = variant.first_input(); input < context.inputs.size(); ++input)
      matrices_.push_back(LoadGateMatrix(context.inputs[input]));
    if (variant.is_sequence)
      steps_ = CheckIndex(IndicesIn(context.inputs[0])[0], context.inputs[1].shape[0] + 1);
    for (const int input :
         {kLstmInputPeephole, kLstmForgetPeephole, kLstmOutputPeephole, kLstmBiases})
      matrices_[input] = ForEachExample(matrices_[input], batch());
  }

  int count() const { return static_cast<int>(matrices_.size()); }
  // How many to run. The outputs are zero after those.
  Int steps() const { return steps_; }
  Int batch() const { return matrices_[kLstmCsPrev].rows(); }
  Int cells() const { return matrices_[kLstmCsPrev].cols(); }

  const GateMatrix& operator[](int input) const { return matrices_[input]; }
  GateMatrix AtStep(int input, Int step) const {
    return matrices_[input].middleRows(step * batch(), batch());
  }

 private:
  std::vector<GateMatrix> matrices_;
  Int steps_ = 1;
};

Tensors StoreGateMatrices(const std::vector<GateMatrix>& matrices, const KernelContext& context) {
  Tensors outputs(matrices.size());
  for (int output = 0; output < std::ssize(matrices); ++output)
    outputs[output] = StoreGateMatrix(matrices[output], context, output);
  return outputs;
}

Tensors RunLstm(const KernelContext& context, LstmVariant variant) {
  const LstmInputs in(context, variant);
  const double forget_bias = context.node.Float("forget_bias", 0);
  const double clip = context.node.Float("cell_clip");
  const bool has_peepholes = context.node.Bool("use_peephole");
  std::vector<GateMatrix> outputs(kLstmOutputCount,
                                  GateMatrix::Zero(in[kLstmX].rows(), in.cells()));
  GateMatrix cs = in[kLstmCsPrev], h = in[kLstmHPrev];
  for (Int step = 0; step < in.steps() && cs.size() > 0; ++step) {
    const GateMatrix sums =
        GateProduct(SideBySide(in.AtStep(kLstmX, step), h), in[kLstmWeights]) + in[kLstmBiases];
    const auto block = [&](int number) -> GateMatrix {
      return sums.middleCols(number * in.cells(), in.cells());
    };
    const auto gate = [&](GateMatrix sum, int peephole) {
      if (has_peepholes) sum += cs * in[peephole];
      return GateSigmoid(sum);
    };
    const GateMatrix i = gate(block(0), kLstmInputPeephole);
    const GateMatrix f = gate(block(variant.forget_block()) + forget_bias, kLstmForgetPeephole);
    const GateMatrix ci = block(variant.cell_input_block()).tanh();
    cs = ci * i + cs * f;
    if (clip > 0) cs = cs.unaryExpr([=](double value) { return std::clamp(value, -clip, clip); });
    const GateMatrix o = gate(block(3), kLstmOutputPeephole), co = cs.tanh();
    h = co * o;
    const std::array<const GateMatrix*, kLstmOutputCount> results{&i, &cs, &f, &o, &ci, &co, &h};
    for (int output = 0; output < kLstmOutputCount; ++output)
      outputs[output].middleRows(step * in.batch(), in.batch()) = *results[output];
  }
  return StoreGateMatrices(outputs, context);
}

Tensors RunLstmGradient(const KernelContext& context, LstmVariant variant) {
  const LstmInputs in(context, variant);
  const bool has_peepholes = context.node.Bool("use_peephole");
  const Int batch = in.batch(), cells = in.cells(), width = in[kLstmX].cols();
  const auto zeros = [](Int rows, Int columns) -> GateMatrix {
    return GateMatrix::Zero(rows, columns);
  };
  const GateMatrix transposed_weights = in[kLstmWeights].transpose();
  const GateMatrix ones = GateMatrix::Ones(1, batch);
  GateMatrix dcs = zeros(batch, cells), dh = dcs, d_sums = zeros(batch, 4 * cells);
  GateMatrix dx = zeros(in[kLstmX].rows(), width), dw = zeros(width + cells, 4 * cells);
  GateMatrix db = zeros(1, 4 * cells), dwci = zeros(1, cells), dwcf = dwci, dwco = dwci;
  for (Int step = in.steps() - 1; step >= 0 && dcs.size() > 0; --step) {
    const auto saved = [&](int output) { return in.AtStep(kLstmSaved + output, step); };
    const auto previous = [&](int output, int initial) {
      return step > 0 ? in.AtStep(kLstmSaved + output, step - 1) : in[initial];
    };
    const GateMatrix i = saved(kLstmI), f = saved(kLstmF), o = saved(kLstmO);
    const GateMatrix ci = saved(kLstmCi), co = saved(kLstmCo);
    const GateMatrix cs_prev = previous(kLstmCs, kLstmCsPrev);
    dh += in.AtStep(in.count() - 1, step);
    dcs += in.AtStep(in.count() - 2, step);
    // Records the gradient of the sum that went into a gate, and sends it on through the peephole.
    const auto through_gate = [&](const GateMatrix& gate, const GateMatrix& d_gate, int block,
                                  int peephole, const GateMatrix& peeped, GateMatrix& d_peephole) {
      const GateMatrix d_sum = d_gate * gate * (1 - gate);
      d_sums.middleCols(block * cells, cells) = d_sum;
      if (!has_peepholes) return;
      d_peephole += GateProduct(ones, d_sum * peeped);
      dcs += d_sum * in[peephole];
    };
    through_gate(o, dh * co, 3, kLstmOutputPeephole, saved(kLstmCs), dwco);
    const GateMatrix d_state = dcs + dh * o * (1 - co * co);
    d_sums.middleCols(variant.cell_input_block() * cells, cells) = d_state * i * (1 - ci * ci);
    dcs = d_state * f;
    through_gate(i, d_state * ci, 0, kLstmInputPeephole, cs_prev, dwci);
    through_gate(f, d_state * cs_prev, variant.forget_block(), kLstmForgetPeephole, cs_prev, dwcf);
    if (!variant.is_sequence) break;

    const GateMatrix joined = SideBySide(in.AtStep(kLstmX, step), previous(kLstmH, kLstmHPrev));
    const GateMatrix d_joined = GateProduct(d_sums, transposed_weights);
    dx.middleRows(step * batch, batch) = d_joined.leftCols(width);
    dh = d_joined.rightCols(cells);
    dw += GateProduct(joined.transpose(), d_sums);
    db += GateProduct(ones, d_sums);
  }
  if (!variant.is_sequence) return StoreGateMatrices({dcs, d_sums, dwci, dwcf, dwco}, context);
  return StoreGateMatrices({dx, dcs, dh, dw, dwci, dwcf, dwco, db}, context);
}

ArgRoles LstmArgs(LstmVariant variant, std::size_t data_inputs, std::size_t outputs) {
  ArgRoles args{.inputs = std::vector(data_inputs, kData), .outputs = std::vector(outputs, kData)};
  if (variant.is_sequence) args.inputs.insert(args.inputs.begin(), kIndices);
  return args;
}

template <LstmVariant kVariant>
OpSpec ForwardLstm(std::string_view name) {
  return {name,
          LstmArgs(kVariant, kLstmSaved, kLstmOutputCount),
          kRealFloat,
          [](const ShapeContext& context) { return ShapeOfLstm(context, kVariant); },
          [](const KernelContext& context) { return RunLstm(context, kVariant); },
          inputs::LstmCases(kVariant),
          Judged(judge::LstmDefinition(kVariant))};
}

template <LstmVariant kVariant>
OpSpec BackwardLstm(std::string_view name, std::size_t data_inputs, std::size_t outputs) {
  return {name,
          LstmArgs(kVariant, data_inputs, outputs),
          kRealFloat,
          [](const ShapeContext& context) { return ShapeOfLstmGradient(context, kVariant); },
          [](const KernelContext& context) { return RunLstmGradient(context, kVariant); },
          inputs::LstmGradientCases(kVariant),
          ByLaw(judge::LstmGradientDefinition(kVariant))};
}

}  // namespace

OpSpecs LstmOps() {
  constexpr LstmVariant kStep{}, kSequence{.is_sequence = true};
  constexpr LstmVariant kSequenceV2{.is_sequence = true, .forgets_second = true};
  return {
      ForwardLstm<kStep>("LSTMBlockCell"),
      ForwardLstm<kSequence>("BlockLSTM"),
      ForwardLstm<kSequenceV2>("BlockLSTMV2"),
      BackwardLstm<kStep>("LSTMBlockCellGrad", 16, 5),
      BackwardLstm<kSequence>("BlockLSTMGrad", 17, 8),
      BackwardLstm<kSequenceV2>("BlockLSTMGradV2", 17, 8),
  };
}

}  // namespace opcompat::kernels
