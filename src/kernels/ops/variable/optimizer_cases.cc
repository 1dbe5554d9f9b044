#include "kernels/ops/variable/optimizer.h"

namespace opcompat::inputs {
namespace {

using judge::Real;
using kernels::Operand;

// The states of training that the cases cover.
enum class Stage {
  kLargeSteps,  // Every term matters to the result, and no two scalars are alike.
  kUsual,       // The scalars that are common in practice.
  kFirstStep,   // The same, with averages that are still zero.
  kDamped,  // Averages are zero, and epsilon and the L2 penalty dominate what they are added to.
  kPlain,   // No decay, penalty or epsilon.
};

class UpdateCaseMaker {
 public:
  UpdateCaseMaker(const kernels::Optimizer& optimizer, CaseSet& cases)
      : optimizer_(optimizer), cases_(cases), format_(judge::FloatFormatOf(cases.dtype())) {}

  // The inputs of the dense form, or with `indices` those of the sparse one.
  std::vector<Input> Inputs(const Shape& shape, const std::optional<Input>& indices,
                            Stage stage = Stage::kLargeSteps) {
    std::vector<Input> inputs;
    for (const Operand operand : optimizer_.operands) {
      if (operand == Operand::kGradient && indices) {
        const Shape rows = judge::Joined(indices->shape, judge::From(shape, shape.empty() ? 0 : 1));
        inputs.insert(inputs.end(), {Elements(operand, rows, stage), *indices});
      } else if (operand <= Operand::kGradient) {
        inputs.push_back(Elements(operand, shape, stage));
      } else {
        inputs.push_back(Scalar(format_ == nullptr ? 2 : ScalarValue(operand, stage)));
      }
    }
    return inputs;
  }

  // Adds the case with each value of the flags that change the formula.
  void AddWithFlags(const std::vector<Input>& inputs) {
    cases_.Add(inputs);
    for (const Attr& flag :
         Attrs{{"use_nesterov", true}, {"update_slots", false}, {"multiply_linear_by_lr", true}}) {
      if (cases_.Allows(flag)) cases_.Add(inputs, {flag});
    }
  }

  // The cases that both forms have. `rows` indexes variables of that shape.
  void AddShared(const Shape& shape, const std::optional<Input>& rows) {
    AddWithFlags(Inputs(shape, rows));
    cases_.Add(Inputs(shape, rows), {{"use_locking", true}});
    if (format_ != nullptr) {
      for (const Stage stage : {Stage::kUsual, Stage::kFirstStep, Stage::kDamped, Stage::kPlain}) {
        AddWithFlags(Inputs(shape, rows, stage));
      }
      if (!judge::IsComplex(cases_.dtype())) AddExtremes(shape, rows);
    }
    // Each input in turn has the wrong shape. Shapes do not depend on the dtype.
    if (cases_.dtype() != pb::DT_FLOAT) return;
    const std::vector<Input> valid = Inputs(shape, rows);
    for (std::size_t input = 0; input < valid.size(); ++input) {
      std::vector<Input> inputs = valid;
      Shape wrong = valid[input].shape;
      if (wrong.empty()) wrong.push_back(1);
      ++wrong.back();
      inputs[input] = Constant(wrong, 1);
      cases_.Add(inputs);
    }
  }

 private:
  // Gradients, and then weights, of each extreme size.
  void AddExtremes(const Shape& shape, const std::optional<Input>& rows) {
    const Real tiny = format_->min_normal(), huge = format_->max();
    const auto add = [&](int input, const std::vector<Real>& sizes, Stage stage = Stage::kUsual) {
      std::vector<Input> inputs = Inputs(shape, rows, stage);
      auto& values = std::get<std::vector<judge::Number>>(inputs[input].content);
      for (std::size_t n = 0; n < values.size(); ++n) {
        values[n] = sizes[n / 2 % sizes.size()] * (n % 2 == 0 ? 1 : -1);
      }
      cases_.Add(inputs);
    };
    add(optimizer_.GradientInput(), {0, tiny, std::sqrt(tiny) / 4, std::sqrt(huge) / 4});
    add(optimizer_.GradientInput(), {0, 0x1p-5L}, Stage::kFirstStep);
    // This square overflows, but the tenth of it that enters an average does not.
    add(optimizer_.GradientInput(), {2 * std::sqrt(huge)});
    add(optimizer_.GradientInput(), {judge::kInfinity, judge::kNan, 1});
    add(0, {0, tiny, huge / 0x1p12L, judge::kInfinity, judge::kNan});
  }

  Input Elements(Operand operand, const Shape& shape, Stage stage) {
    if (format_ == nullptr) return Data(shape, Fill::kWhole);
    const bool is_average = operand == Operand::kMoment || operand == Operand::kSquares;
    if (is_average && (stage == Stage::kFirstStep || stage == Stage::kDamped))
      return Constant(shape, 0);
    // The squares exceed the square of a moment, so that a variance is positive.
    const auto [low, high] = operand == Operand::kSquares  ? std::pair(1.5L, 4.0L)
                             : operand == Operand::kMoment ? std::pair(-1.0L, 1.0L)
                                                           : std::pair(-2.0L, 2.0L);
    std::vector<judge::Number> values(NumElements(shape));
    for (judge::Number& value : values) {
      value.real(cases_.random().Between(low, high));
      if (judge::IsComplex(cases_.dtype())) value.imag(cases_.random().Between(-1, 1));
    }
    return Values(shape, std::move(values));
  }

  Real ScalarValue(Operand operand, Stage stage) {
    if (stage == Stage::kDamped && (operand == Operand::kEpsilon || operand == Operand::kL2)) {
      return cases_.random().Between(8, 16);
    }
    const auto of_stage = [&](Real low, Real high, Real usual, Real plain) {
      if (stage == Stage::kLargeSteps || stage == Stage::kDamped)
        return cases_.random().Between(low, high);
      return stage == Stage::kPlain ? plain : usual;
    };
    switch (operand) {
      case Operand::kRate:
        return of_stage(0.4L, 0.8L, 0.01L, 1);
      case Operand::kDecay:
        return of_stage(0.2L, 0.8L, 0.9L, 0);
      case Operand::kEpsilon:
        return of_stage(0.3L, 0.9L, 1e-7L, 0);
      case Operand::kL1:
      case Operand::kL2:
        return of_stage(0.1L, 0.4L, 0.001L, 0);
      case Operand::kRatePower:
        return of_stage(-0.9L, -0.6L, -0.5L, 0);
      case Operand::kStepCount:
        return stage == Stage::kFirstStep ? 1 : std::floor(of_stage(2, 5, 1000, 1));
      default:
        return of_stage(0.5L, 1.5L, 1, 1);
    }
  }

  const kernels::Optimizer& optimizer_;
  CaseSet& cases_;
  // Null for integers.
  const judge::FloatFormat* format_;
};

}  // namespace

void DenseUpdateCases(const kernels::Optimizer& optimizer, CaseSet& cases) {
  UpdateCaseMaker maker(optimizer, cases);
  maker.AddShared({19}, std::nullopt);
  for (const Shape& shape : std::vector<Shape>{{kShort}, {2, 3}, {}, {0}}) {
    cases.Add(maker.Inputs(shape, std::nullopt));
  }
}

void SparseUpdateCases(const kernels::Optimizer& optimizer, CaseSet& cases) {
  UpdateCaseMaker maker(optimizer, cases);
  maker.AddShared({3, 19}, Vector({2}));
  // Rows of one element often have code of their own.
  maker.AddShared({12}, Vector({0, 11, 3, 4, 9, 1, 7, 6, 2, 10}));
  maker.AddWithFlags(maker.Inputs({3, 2, 2}, Vector({2, 0})));
  cases.Add(maker.Inputs({3, 2}, Vector({1, 0, 1})));
  cases.Add(maker.Inputs({3, 2}, Vector({})));
  for (const Input& invalid : {Vector({3}), Vector({-1}), Matrix(1, {0})}) {
    cases.Add(maker.Inputs({3, 2}, invalid));
    cases.Add(maker.Inputs({3}, invalid));
  }
  cases.Add(maker.Inputs({}, Vector({0})));
}

}  // namespace opcompat::inputs
