// The optimizers with an L1 and an L2 penalty, which set small weights to zero.

#include "kernels/ops/variable/optimizer.h"

namespace opcompat::kernels {
namespace {

// The x that minimizes curvature / 2 * x^2 - pull * x + l1 * |x|.
Array<Wide> PenalizedMinimum(const Array<Wide>& pull, const Array<Wide>& l1,
                             const Array<Wide>& curvature) {
  return (pull - pull.min(l1).max(-l1)) / curvature;
}

Array<Wide> AtEachPlace(const Update<Wide>& update, Wide value) {
  return Array<Wide>::Constant(update.gradient.size(), value);
}

// The Adagrad version has a second variable, the sum of squared gradients, which scales the
// learning rate of each element.
void ApplyProximal(Update<Wide>& update) {
  Array<Wide>& weights = update.variables[0];
  Array<Wide> rates = AtEachPlace(update, update.scalars[0]);
  if (update.variables.size() > 1) {
    update.variables[1] += update.gradient.square();
    rates /= update.variables[1].sqrt();
  }
  weights = PenalizedMinimum(weights - rates * update.gradient, rates * update.scalars[1],
                             1 + rates * update.scalars[2]);
}

void ApplyDualAveraging(Update<Wide>& update) {
  Array<Wide>&sums = update.variables[1], &squares = update.variables[2];
  const Wide rate = update.scalars[0], l1 = update.scalars[1], l2 = update.scalars[2];
  const Wide steps = update.scalars[3];
  sums += update.gradient;
  squares += update.gradient.square();
  update.variables[0] =
      PenalizedMinimum(-sums, AtEachPlace(update, l1 * steps), l2 * steps + squares.sqrt() / rate);
}

// FtrlV2 has five scalars instead of four. The extra one, at index 3, is `l2_shrinkage`.
void ApplyFtrl(Update<Wide>& update) {
  Array<Wide>&weights = update.variables[0], &squares = update.variables[1],
  &linear = update.variables[2];
  const std::vector<Wide>& scalars = update.scalars;
  const Wide rate = scalars[0], l1 = scalars[1], l2 = scalars[2], power = -scalars.back();
  const Wide scale = update.node.Bool("multiply_linear_by_lr", false) ? rate : 1;
  const Array<Wide> old_curvature = squares.pow(power) / rate;
  squares += update.gradient.square();
  const Array<Wide> curvature = squares.pow(power) / rate;
  Array<Wide> slope = update.gradient;
  if (scalars.size() == 5) slope += 2 * scalars[3] * weights;
  linear += scale * (slope - (curvature - old_curvature) * weights);
  weights = PenalizedMinimum(-linear / scale, AtEachPlace(update, l1), curvature + 2 * l2);
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

void DescendAndShrink(UpdatePlace& at, const Estimate& rate) {
  const Estimate moved = at.variable(0) - at.gradient() * rate;
  at.Set(0, at.Shrunk(moved, rate * at.scalar(1), rate.Constant(1) + rate * at.scalar(2)));
}

void ProximalDescentStep(UpdatePlace& at) { DescendAndShrink(at, at.scalar(0)); }

void ProximalAdagradStep(UpdatePlace& at) {
  const Estimate squares = at.Set(1, at.variable(1) + at.gradient() * at.gradient());
  DescendAndShrink(at, at.scalar(0) / squares.Root());
}

void DualAveragingStep(UpdatePlace& at) {
  const Estimate &rate = at.scalar(0), &steps = at.scalar(3), &g = at.gradient();
  const Estimate sum = at.Set(1, at.variable(1) + g), squares = at.Set(2, at.variable(2) + g * g);
  const Estimate divisor = at.scalar(2) * steps * rate + squares.Root();
  at.Set(0, -rate * at.Shrunk(sum, at.scalar(1) * steps, divisor));
}

// One step of FTRL (follow the regularized leader). `slope` is the gradient that is added to the
// variable `linear`. In FtrlV2 it includes the L2 shrinkage.
void FollowLeader(UpdatePlace& at, const Estimate& slope, const Estimate& rate_power) {
  const Estimate &rate = at.scalar(0), &l1 = at.scalar(1), &l2 = at.scalar(2), &g = at.gradient();
  const Estimate before = at.variable(1).Raised(-rate_power);
  const Estimate after = at.Set(1, at.variable(1) + g * g).Raised(-rate_power);
  const Estimate change = (after - before) * at.variable(0);
  if (at.node().Bool("multiply_linear_by_lr", false)) {
    const Estimate linear = at.Set(2, at.variable(2) + (slope * rate - change));
    at.Set(0, -at.Shrunk(linear, l1 * rate, after + (l2 + l2) * rate));
  } else {
    const Estimate linear = at.Set(2, at.variable(2) + (slope - change / rate));
    at.Set(0, -at.Shrunk(linear, l1, after / rate + (l2 + l2)));
  }
}

void FtrlStep(UpdatePlace& at) { FollowLeader(at, at.gradient(), at.scalar(3)); }

void FtrlV2Step(UpdatePlace& at) {
  FollowLeader(at, at.gradient() + (at.scalar(3) + at.scalar(3)) * at.variable(0), at.scalar(4));
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::kernels {
namespace {

Optimizer ProximalDescent() {
  using enum Operand;
  return {"ResourceApplyProximalGradientDescent",
          "ResourceSparseApplyProximalGradientDescent",
          {kWeights, kRate, kL1, kL2, kGradient},
          {ApplyProximal},
          judge::ProximalDescentStep};
}

Optimizer ProximalAdagrad() {
  using enum Operand;
  return {"ResourceApplyProximalAdagrad",
          "ResourceSparseApplyProximalAdagrad",
          {kWeights, kSquares, kRate, kL1, kL2, kGradient},
          {ApplyProximal},
          judge::ProximalAdagradStep};
}

Optimizer DualAveraging() {
  using enum Operand;
  return {"ResourceApplyAdagradDA",
          "ResourceSparseApplyAdagradDA",
          {kWeights, kMoment, kSquares, kGradient, kRate, kL1, kL2, kStepCount},
          {ApplyDualAveraging},
          judge::DualAveragingStep};
}

Optimizer Ftrl() {
  using enum Operand;
  return {"ResourceApplyFtrl",
          "ResourceSparseApplyFtrl",
          {kWeights, kSquares, kMoment, kGradient, kRate, kL1, kL2, kRatePower},
          {ApplyFtrl},
          judge::FtrlStep};
}

Optimizer FtrlV2() {
  using enum Operand;
  return {"ResourceApplyFtrlV2",
          "ResourceSparseApplyFtrlV2",
          {kWeights, kSquares, kMoment, kGradient, kRate, kL1, kL2, kL2, kRatePower},
          {ApplyFtrl},
          judge::FtrlV2Step};
}

}  // namespace

OpSpecs ProximalOps() {
  return OptimizerRecords<ProximalDescent, ProximalAdagrad, DualAveraging, Ftrl, FtrlV2>();
}

}  // namespace opcompat::kernels
