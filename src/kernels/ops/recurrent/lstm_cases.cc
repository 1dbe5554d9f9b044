#include "kernels/inputs/random_inputs.h"
#include "kernels/ops/recurrent/lstm.h"

namespace opcompat::inputs {
namespace {

struct LstmShape {
  std::int64_t steps = 3, batch = 2, width = 3, cells = 2;
};

// The inputs of one call, which are numbered as in LstmInput.
class LstmCall {
 public:
  // `make` gives an input of a shape, with values from `low` to 1.
  using Maker = std::function<Input(const Shape& shape, judge::Real low)>;

  LstmCall(LstmVariant variant, bool is_gradient, LstmShape size, const Maker& make)
      : variant_(variant), steps_(size.steps) {
    const Shape state{size.batch, size.cells}, peephole{size.cells};
    const auto per_step = [&](const Shape& shape) {
      return variant.is_sequence ? judge::Inserted(shape, 0, size.steps) : shape;
    };
    for (const Shape& shape : {per_step({size.batch, size.width}), state, state,
                               Shape{size.width + size.cells, 4 * size.cells}, peephole, peephole,
                               peephole, Shape{4 * size.cells}}) {
      inputs_.push_back(make(shape, -1));
    }
    if (!is_gradient) return;
    const int saved_count = variant.is_sequence ? kLstmOutputCount : kLstmH;
    for (int output = 0; output < saved_count + 2; ++output) {
      const bool is_gate = output == kLstmI || output == kLstmF || output == kLstmO;
      inputs_.push_back(make(per_step(state), is_gate ? 0 : -1));
    }
  }

  LstmCall& With(int input, Input content) {
    inputs_[input] = std::move(content);
    return *this;
  }
  LstmCall& WithAll(int input, judge::Real value) {
    return With(input, Constant(inputs_[input].shape, value));
  }
  LstmCall& WithUpstream(judge::Real value) {
    const int count = static_cast<int>(inputs_.size());
    return WithAll(count - 2, value).WithAll(count - 1, value);
  }
  LstmCall& StoppingAfter(std::int64_t steps) {
    steps_ = steps;
    return *this;
  }

  std::vector<Input> Inputs() const {
    std::vector<Input> inputs = inputs_;
    if (variant_.is_sequence)
      inputs.insert(inputs.begin(), Scalar(static_cast<judge::Real>(steps_)));
    return inputs;
  }

 private:
  LstmVariant variant_;
  std::int64_t steps_;
  std::vector<Input> inputs_;
};

LstmCall RandomLstmCall(CaseSet& cases, LstmVariant variant, bool is_gradient, LstmShape size) {
  return {variant, is_gradient, size,
          [&](const Shape& shape, judge::Real low) { return UniformValues(cases, shape, low, 1); }};
}

LstmCall ConstantLstmCall(LstmVariant variant, bool is_gradient, LstmShape size) {
  return {variant, is_gradient, size,
          [](const Shape& shape, judge::Real) { return Constant(shape, 0.5L); }};
}

void AddUsualLstmCases(CaseSet& cases, LstmVariant variant, bool is_gradient) {
  const auto call = [&](LstmShape size) {
    return RandomLstmCall(cases, variant, is_gradient, size);
  };
  for (const bool has_peepholes : {true, false}) {
    const Attrs attrs{{"use_peephole", has_peepholes}};
    for (const LstmShape& size : {LstmShape{}, {2, 2, 2, 19}, {1, 1, 2, 1}, {.batch = 0}})
      cases.Add(call(size).Inputs(), attrs);
    if (!variant.is_sequence) continue;
    for (const std::int64_t steps : {2, 0})
      cases.Add(call({}).StoppingAfter(steps).Inputs(), attrs);
  }
}

// These come last, since a crash ends the run. The states and weights keep their numbers of
// elements, so that a kernel that does not check them need not overrun a buffer and spoil later
// calls.
void AddInvalidLstmCases(CaseSet& cases, LstmVariant variant, bool is_gradient) {
  for (const auto& [input, shape] : {std::pair(kLstmHPrev, Shape{1, 4}),
                                     {kLstmWeights, {10, 4}},
                                     {kLstmBiases, {12}},
                                     {kLstmCsPrev, {4}}}) {
    cases.Add(RandomLstmCall(cases, variant, is_gradient, {}).With(input, Data(shape)).Inputs(),
              {{"use_peephole", true}});
  }
}

// These ops never divide by a count, so a sum only needs to be long enough to stall in half.
std::int64_t LstmSumLength(std::int64_t count) { return count <= kManyOnes ? count : kShort; }

}  // namespace

Recipe LstmCases(LstmVariant variant) {
  return [=](CaseSet& cases) {
    AddUsualLstmCases(cases, variant, false);
    const auto call = [&](LstmShape size) { return RandomLstmCall(cases, variant, false, size); };
    // A limit that is not positive turns clipping off.
    for (const float clip : {0.5F, 3.0F, 0.0F, -1.0F}) {
      cases.Add(call({.batch = 4}).With(kLstmCsPrev, UniformValues(cases, {4, 2}, -9, 9)).Inputs(),
                {{"cell_clip", clip}, {"use_peephole", true}});
    }
    if (const Attr bias{"forget_bias", -0.7F}; cases.Allows(bias))
      cases.Add(call({}).Inputs(), {bias});
    for (const auto& [input, shape] : {std::pair(kLstmBiases, Shape{76}), {kLstmCsPrev, {2, 19}}}) {
      cases.Add(call({.steps = 1, .cells = 19}).With(input, EdgeData(shape)).Inputs(),
                {{"cell_clip", 0.0F}});
    }
    cases.AddLongSums([=](std::int64_t count, judge::Real term) {
      const std::int64_t width = LstmSumLength(count);
      return Sample{ConstantLstmCall(variant, false, {1, 1, width, 1})
                        .WithAll(kLstmX, term)
                        .WithAll(kLstmWeights, WeightOfTerms(width))
                        .WithAll(kLstmBiases, 0)
                        .Inputs()};
    });
    AddInvalidLstmCases(cases, variant, false);
  };
}

Recipe LstmGradientCases(LstmVariant variant) {
  return [=](CaseSet& cases) {
    AddUsualLstmCases(cases, variant, true);
    const Attrs peepholes{{"use_peephole", true}};
    // Saturated gates.
    for (const judge::Real gate : {0, 1}) {
      LstmCall call = RandomLstmCall(cases, variant, true, {});
      for (const int output : {kLstmI, kLstmF, kLstmO}) call.WithAll(kLstmSaved + output, gate);
      cases.Add(call.Inputs(), peepholes);
    }
    // The gradients of the weights are sums over the batch and over the steps. With zero weights
    // and a closed forget gate, no step passes anything back to the one before it.
    for (const bool is_over_steps : {false, true}) {
      if (is_over_steps && !variant.is_sequence) continue;
      cases.AddLongSums([=](std::int64_t count, judge::Real term) {
        const std::int64_t length = LstmSumLength(count);
        const LstmShape size{is_over_steps ? length : 1, is_over_steps ? 1 : length, 1, 1};
        LstmCall call = ConstantLstmCall(variant, true, size);
        for (const int input : {kLstmWeights, kLstmInputPeephole}) call.WithAll(input, 0);
        return Sample{call.WithAll(kLstmSaved + int{kLstmF}, 0).WithUpstream(term).Inputs(),
                      peepholes};
      });
    }
    AddInvalidLstmCases(cases, variant, true);
  };
}

}  // namespace opcompat::inputs
