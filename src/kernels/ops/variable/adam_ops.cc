// Adam and its variants.

#include "kernels/ops/variable/optimizer.h"

namespace opcompat::kernels {
namespace {

// Updates both moments, and returns the learning rate after the correction for their bias.
template <typename T>
T MoveMoments(Update<T>& update) {
  const std::vector<T>& scalars = update.scalars;
  MoveAverage(update.variables[1], update.gradient, scalars[3]);
  MoveAverage<T>(update.variables[2], update.gradient.square(), scalars[4]);
  return scalars[2] * std::sqrt(T{1} - scalars[1]) / (T{1} - scalars[0]);
}

template <typename T>
void ApplyAdam(Update<T>& update) {
  const T rate = MoveMoments(update), beta1 = update.scalars[3], epsilon = update.scalars[5];
  Array<T> direction = update.variables[1];
  if (update.node.Bool("use_nesterov", false)) MoveAverage(direction, update.gradient, beta1);
  update.variables[0] -= rate * direction / (update.variables[2].sqrt() + epsilon);
}

void ApplyAmsgrad(Update<Wide>& update) {
  const Wide rate = MoveMoments(update), epsilon = update.scalars[5];
  Array<Wide>& peak = update.variables[3];
  peak = peak.max(update.variables[2]);
  update.variables[0] -= rate * update.variables[1] / (peak.sqrt() + epsilon);
}

void ApplyAdaMax(Update<Wide>& update) {
  const std::vector<Wide>& scalars = update.scalars;
  Array<Wide>&mean = update.variables[1], &peak = update.variables[2];
  MoveAverage(mean, update.gradient, scalars[2]);
  peak = (scalars[3] * peak).max(update.gradient.abs());
  update.variables[0] -= scalars[1] / (1 - scalars[0]) * mean / (peak + scalars[4]);
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

Estimate NewFirstMoment(UpdatePlace& at) {
  return at.Set(1, at.variable(1).Averaged(at.gradient(), at.scalar(3)));
}

Estimate NewSecondMoment(UpdatePlace& at) {
  return at.Set(2, at.variable(2).Averaged(at.gradient() * at.gradient(), at.scalar(4)));
}

void DescendByMoments(UpdatePlace& at, const Estimate& first, const Estimate& second) {
  const Estimate &beta1_power = at.scalar(0), &beta2_power = at.scalar(1), one = first.Constant(1);
  const Estimate rate = at.scalar(2) * (one - beta2_power).Root() / (one - beta1_power);
  at.Set(0, at.variable(0) - first * rate / (second.Root() + at.scalar(5)));
}

void AdamStep(UpdatePlace& at) {
  Estimate first = NewFirstMoment(at);
  if (at.node().Bool("use_nesterov", false)) first = first.Averaged(at.gradient(), at.scalar(3));
  DescendByMoments(at, first, NewSecondMoment(at));
}

void AmsgradStep(UpdatePlace& at) {
  const Estimate peak = at.Set(3, at.Larger(at.variable(3), NewSecondMoment(at)));
  DescendByMoments(at, NewFirstMoment(at), peak);
}

void AdaMaxStep(UpdatePlace& at) {
  const Estimate &beta1_power = at.scalar(0), &rate = at.scalar(1), &g = at.gradient();
  const Estimate mean = at.Set(1, at.variable(1).Averaged(g, at.scalar(2)));
  const Estimate peak = at.Set(2, at.Larger(at.scalar(3) * at.variable(2), g.Absolute()));
  const Estimate step = rate / (g.Constant(1) - beta1_power) * (mean / (peak + at.scalar(4)));
  at.Set(0, at.variable(0) - step);
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::kernels {
namespace {

Optimizer Adam() {
  using enum Operand;
  return {"ResourceApplyAdam",
          "",
          {kWeights, kMoment, kSquares, kDecay, kDecay, kRate, kDecay, kDecay, kEpsilon, kGradient},
          {ApplyAdam, ApplyAdam},
          judge::AdamStep};
}

Optimizer Amsgrad() {
  using enum Operand;
  return {"ResourceApplyAdamWithAmsgrad",
          "",
          {kWeights, kMoment, kSquares, kSquares, kDecay, kDecay, kRate, kDecay, kDecay, kEpsilon,
           kGradient},
          {ApplyAmsgrad},
          judge::AmsgradStep};
}

Optimizer AdaMax() {
  using enum Operand;
  return {"ResourceApplyAdaMax",
          "",
          {kWeights, kMoment, kSquares, kDecay, kRate, kDecay, kDecay, kEpsilon, kGradient},
          {ApplyAdaMax},
          judge::AdaMaxStep};
}

}  // namespace

OpSpecs AdamOps() { return OptimizerRecords<Adam, Amsgrad, AdaMax>(); }

}  // namespace opcompat::kernels
