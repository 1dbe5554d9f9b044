// Gradient descent, and the optimizers that add a moving sum or average of the gradients to it.

#include "kernels/ops/variable/optimizer.h"

namespace opcompat::kernels {
namespace {

template <typename T>
void ApplyGradientDescent(Update<T>& update) {
  update.variables[0] -= update.scalars[0] * update.gradient;
}

// Adds `push` to the decayed velocity, and returns the direction in which the weights move.
template <typename T>
Array<T> Accelerate(Update<T>& update, const Array<T>& push) {
  Array<T>& velocity = update.variables[1];
  const T momentum = update.scalars[1];
  velocity = momentum * velocity + push;
  if (!update.node.Bool("use_nesterov", false)) return velocity;
  return momentum * velocity + push;
}

template <typename T>
void ApplyMomentum(Update<T>& update) {
  update.variables[0] -= update.scalars[0] * Accelerate(update, update.gradient);
}

template <typename T>
void ApplyKerasMomentum(Update<T>& update) {
  update.variables[0] += Accelerate<T>(update, -update.scalars[0] * update.gradient);
}

// Updates the average. Returns sign_decay where the gradient agrees with it in sign, and the
// negative where they differ.
Array<Wide> SignAgreement(Update<Wide>& update) {
  Array<Wide>& average = update.variables[1];
  MoveAverage(average, update.gradient, update.scalars[3]);
  return update.scalars[2] * (update.gradient * average).sign();
}

void ApplyAddSign(Update<Wide>& update) {
  const Wide rate = update.scalars[0], alpha = update.scalars[1];
  update.variables[0] -= rate * (alpha + SignAgreement(update)) * update.gradient;
}

void ApplyPowerSign(Update<Wide>& update) {
  const Wide rate = update.scalars[0], log_base = update.scalars[1];
  update.variables[0] -= rate * (log_base * SignAgreement(update)).exp() * update.gradient;
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

void GradientDescentStep(UpdatePlace& at) {
  at.Set(0, at.variable(0) - at.scalar(0) * at.gradient());
}

void MomentumStep(UpdatePlace& at) {
  const Estimate &rate = at.scalar(0), &momentum = at.scalar(1), &g = at.gradient();
  const Estimate sum = at.Set(1, at.variable(1) * momentum + g);
  const bool looks_ahead = at.node().Bool("use_nesterov", false);
  at.Set(0, at.variable(0) - (looks_ahead ? g * rate + sum * momentum * rate : sum * rate));
}

void KerasMomentumStep(UpdatePlace& at) {
  const Estimate &rate = at.scalar(0), &momentum = at.scalar(1), &g = at.gradient();
  const Estimate sum = at.Set(1, at.variable(1) * momentum - g * rate);
  const bool looks_ahead = at.node().Bool("use_nesterov", false);
  at.Set(0, at.variable(0) + (looks_ahead ? sum * momentum - g * rate : sum));
}

Estimate DecayedSigns(UpdatePlace& at) {
  const Estimate average = at.Set(1, at.variable(1).Averaged(at.gradient(), at.scalar(3)));
  return at.scalar(2) * at.gradient().Signum() * average.Signum();
}

void AddSignStep(UpdatePlace& at) {
  const Estimate step = (at.scalar(1) + DecayedSigns(at)) * at.gradient();
  at.Set(0, at.variable(0) - at.scalar(0) * step);
}

void PowerSignStep(UpdatePlace& at) {
  const Estimate step = (at.scalar(1) * DecayedSigns(at)).Exponential() * at.gradient();
  at.Set(0, at.variable(0) - at.scalar(0) * step);
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::kernels {
namespace {

Optimizer GradientDescent() {
  using enum Operand;
  return {"ResourceApplyGradientDescent",
          "",
          {kWeights, kRate, kGradient},
          {ApplyGradientDescent, ApplyGradientDescent, ApplyGradientDescent},
          judge::GradientDescentStep};
}

Optimizer Momentum() {
  using enum Operand;
  return {"ResourceApplyMomentum",
          "ResourceSparseApplyMomentum",
          {kWeights, kMoment, kRate, kGradient, kDecay},
          {ApplyMomentum, ApplyMomentum, ApplyMomentum},
          judge::MomentumStep};
}

Optimizer KerasMomentum() {
  using enum Operand;
  return {"ResourceApplyKerasMomentum",
          "ResourceSparseApplyKerasMomentum",
          {kWeights, kMoment, kRate, kGradient, kDecay},
          {ApplyKerasMomentum, ApplyKerasMomentum, ApplyKerasMomentum},
          judge::KerasMomentumStep};
}

Optimizer AddSign() {
  using enum Operand;
  return {"ResourceApplyAddSign",
          "",
          {kWeights, kMoment, kRate, kFactor, kFactor, kDecay, kGradient},
          {ApplyAddSign},
          judge::AddSignStep};
}

Optimizer PowerSign() {
  using enum Operand;
  return {"ResourceApplyPowerSign",
          "",
          {kWeights, kMoment, kRate, kFactor, kFactor, kDecay, kGradient},
          {ApplyPowerSign},
          judge::PowerSignStep};
}

}  // namespace

OpSpecs MomentumOps() {
  return OptimizerRecords<GradientDescent, Momentum, KerasMomentum, AddSign, PowerSign>();
}

}  // namespace opcompat::kernels
