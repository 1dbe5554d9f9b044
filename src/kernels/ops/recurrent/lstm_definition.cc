#include <array>

#include "kernels/ops/recurrent/lstm.h"

namespace opcompat::judge {
namespace {

// The forward pass of an LSTM. For a gradient op, the pass is recorded for backpropagation, and
// uses the forward op's saved outputs, which are inputs of the call, in place of its own values.
class LstmPass {
 public:
  LstmPass(const Call& call, LstmVariant variant);

  Arrays Outputs() const;
  Arrays Gradients();

 private:
  const Array& Input(std::size_t input) const { return call_[variant_.first_input() + input]; }
  std::size_t input_count() const { return call_.inputs.size() - variant_.first_input(); }
  bool IsGradient() const { return input_count() > kLstmSaved; }

  void RequireShapes();
  // For a gradient op, returns the value that the forward op saved for the next element of
  // `output`. Returns nullopt if the call has no such input.
  std::optional<Real> Saved(std::size_t output) const;
  // Computes one cell, and appends its values to the outputs. `sums` holds the weighted input of
  // every gate of every cell, for one example of the batch.
  void RunCell(const Inexacts& sums, std::int64_t cell, const Inexact& cs_prev);

  const Call& call_;
  LstmVariant variant_;
  Computation computation_;
  bool has_peepholes_;
  Real forget_bias_, clip_;
  std::int64_t batch_ = 0, width_ = 0, cells_ = 0;
  Shape output_shape_;
  std::array<Inexacts, kLstmSaved> inputs_;
  // Only for the steps that are run.
  std::array<Inexacts, kLstmOutputCount> outputs_;
  Inexacts gate_inputs_;
};

LstmPass::LstmPass(const Call& call, LstmVariant variant)
    : call_(call),
      variant_(variant),
      computation_(Input(kLstmX).dtype),
      has_peepholes_(call.node.Bool("use_peephole")),
      forget_bias_(call.node.Float("forget_bias", 0)),
      clip_(call.node.Float("cell_clip", 0)) {
  RequireShapes();
  const std::int64_t steps = variant.is_sequence ? IntegerScalar(call[0]) : 1;
  if (variant.is_sequence && (steps < 0 || steps > output_shape_[0]))
    throw UnspecifiedCall("the sequence does not have that many steps");
  for (std::size_t input = 0; input < inputs_.size(); ++input) {
    inputs_[input] =
        IsGradient() ? computation_.Variables(Input(input)) : computation_.Constants(Input(input));
  }
  for (std::int64_t row = 0; row < steps * batch_; ++row) {
    const auto previous = [&](int output, int initial) {
      return row < batch_ ? RowOfInexacts(inputs_[initial], row, cells_)
                          : RowOfInexacts(outputs_[output], row - batch_, cells_);
    };
    const Inexacts cs_prev = previous(kLstmCs, kLstmCsPrev);
    const Inexacts sums =
        GateInputs(computation_, RowOfInexacts(inputs_[kLstmX], row, width_),
                   previous(kLstmH, kLstmHPrev), inputs_[kLstmWeights], inputs_[kLstmBiases]);
    gate_inputs_.insert(gate_inputs_.end(), sums.begin(), sums.end());
    for (std::int64_t cell = 0; cell < cells_; ++cell) RunCell(sums, cell, cs_prev[cell]);
  }
}

void LstmPass::RequireShapes() {
  const Array &x = Input(kLstmX), &state = Input(kLstmCsPrev);
  Require(x.rank() == (variant_.is_sequence ? 3 : 2) && state.rank() == 2, "a rank is wrong");
  batch_ = x.shape[x.rank() - 2];
  width_ = x.shape.back();
  cells_ = state.shape[1];
  output_shape_ = Replaced(x.shape, x.rank() - 1, cells_);
  Require(state.shape[0] == batch_ && Input(kLstmHPrev).shape == state.shape,
          "each example needs a row of each state");
  Require(Input(kLstmWeights).shape == Shape{width_ + cells_, 4 * cells_} &&
              Input(kLstmBiases).shape == Shape{4 * cells_},
          "the weights or the biases have the wrong shape");
  for (const int input : {kLstmInputPeephole, kLstmForgetPeephole, kLstmOutputPeephole})
    Require(Input(input).shape == Shape{cells_}, "each cell needs one weight for each peephole");
  for (std::size_t input = kLstmSaved; input < input_count(); ++input)
    Require(Input(input).shape == output_shape_,
            "a saved output or a gradient has the wrong shape");
}

std::optional<Real> LstmPass::Saved(std::size_t output) const {
  // The last two inputs of a gradient op are the upstream gradients.
  if (kLstmSaved + output + 2 >= input_count()) return std::nullopt;
  return Input(kLstmSaved + output).elements[outputs_[output].size()].real();
}

void LstmPass::RunCell(const Inexacts& sums, std::int64_t cell, const Inexact& cs_prev) {
  const auto sum = [&](int block) { return sums[block * cells_ + cell]; };
  const auto gate = [&](Inexact input, int peephole, const Inexact& state, int output) {
    if (has_peepholes_) input = input + state * inputs_[peephole][cell];
    return input.Sigmoid(Saved(output));
  };
  const Inexact i = gate(sum(0), kLstmInputPeephole, cs_prev, kLstmI);
  const Inexact f = gate(sum(variant_.forget_block()) + computation_.Attribute(forget_bias_),
                         kLstmForgetPeephole, cs_prev, kLstmF);
  const Inexact ci = sum(variant_.cell_input_block()).Tanh(Saved(kLstmCi));
  const Inexact unclipped = ci * i + cs_prev * f;
  const Inexact cs = (clip_ > 0 ? unclipped.Clipped(clip_) : unclipped).OrSaved(Saved(kLstmCs));
  const Inexact o = gate(sum(3), kLstmOutputPeephole, cs, kLstmO);
  const Inexact co = cs.Tanh(Saved(kLstmCo));
  const Inexact h = (co * o).OrSaved(Saved(kLstmH));
  std::size_t output = 0;
  for (const Inexact* value : {&i, &cs, &f, &o, &ci, &co, &h}) outputs_[output++].push_back(*value);
}

Arrays LstmPass::Outputs() const {
  Arrays arrays;
  for (const Inexacts& output : outputs_) {
    arrays.push_back(ArrayOfInexacts(Input(kLstmX).dtype, output_shape_, output));
    arrays.back().elements.resize(NumElements(output_shape_), Exactly(0));
  }
  return arrays;
}

Arrays LstmPass::Gradients() {
  for (std::size_t at = 0; at < outputs_[kLstmH].size(); ++at) {
    computation_.AddGradient(outputs_[kLstmCs][at], Input(input_count() - 2).elements[at].real());
    computation_.AddGradient(outputs_[kLstmH][at], Input(input_count() - 1).elements[at].real());
  }
  computation_.Backpropagate();
  const pb::DataType dtype = Input(kLstmX).dtype;
  Arrays of_inputs(inputs_.size());
  for (std::size_t input = 0; input < inputs_.size(); ++input) {
    of_inputs[input] =
        ArrayOfInexacts(dtype, Input(input).shape, computation_.GradientsOf(inputs_[input]));
  }
  if (variant_.is_sequence) return of_inputs;
  return {of_inputs[kLstmCsPrev],
          ArrayOfInexacts(dtype, {batch_, 4 * cells_}, computation_.GradientsOf(gate_inputs_)),
          of_inputs[kLstmInputPeephole], of_inputs[kLstmForgetPeephole],
          of_inputs[kLstmOutputPeephole]};
}

}  // namespace

Definition LstmDefinition(LstmVariant variant) {
  return [=](const Call& call) { return LstmPass(call, variant).Outputs(); };
}

Definition LstmGradientDefinition(LstmVariant variant) {
  return [=](const Call& call) { return LstmPass(call, variant).Gradients(); };
}

}  // namespace opcompat::judge
