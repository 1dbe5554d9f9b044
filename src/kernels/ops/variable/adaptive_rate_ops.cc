// The optimizers that divide the gradient by the root of a sum or an average of its squares.

#include "kernels/ops/variable/optimizer.h"

namespace opcompat::kernels {
namespace {

// Only the second version has an epsilon.
template <typename T>
void ApplyAdagrad(Update<T>& update) {
  Array<T>& squares = update.variables[1];
  const T rate = update.scalars[0], epsilon = update.scalars.size() > 1 ? update.scalars[1] : T{0};
  if (update.node.Bool("update_slots", true)) squares += update.gradient.square();
  update.variables[0] -= rate * update.gradient / (squares.sqrt() + epsilon);
}

template <typename T>
void ApplyAdadelta(Update<T>& update) {
  Array<T>&squares = update.variables[1], &squared_steps = update.variables[2];
  const T rate = update.scalars[0], decay = update.scalars[1], epsilon = update.scalars[2];
  MoveAverage<T>(squares, update.gradient.square(), decay);
  const Array<T> step =
      update.gradient * (squared_steps + epsilon).sqrt() / (squares + epsilon).sqrt();
  MoveAverage<T>(squared_steps, step.square(), decay);
  update.variables[0] -= rate * step;
}

// The centered form has the mean of the gradients as its second of four variables.
template <typename T>
void ApplyRmsProp(Update<T>& update) {
  const bool is_centered = update.variables.size() == 4;
  Array<T>&squares = update.variables[is_centered ? 2 : 1], &velocity = update.variables.back();
  const T rate = update.scalars[0], decay = update.scalars[1], momentum = update.scalars[2];
  MoveAverage<T>(squares, update.gradient.square(), decay);
  Array<T> spread = squares;
  if (is_centered) {
    MoveAverage(update.variables[1], update.gradient, decay);
    spread -= update.variables[1].square();
  }
  velocity = momentum * velocity + rate * update.gradient / (spread + update.scalars[3]).sqrt();
  update.variables[0] -= velocity;
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

Estimate RootOfSummedSquares(UpdatePlace& at) {
  if (!at.node().Bool("update_slots", true)) return at.variable(1).Root();
  return at.Set(1, at.variable(1) + at.gradient() * at.gradient()).Root();
}

void AdagradStep(UpdatePlace& at) {
  at.Set(0, at.variable(0) - at.gradient() * at.scalar(0) / RootOfSummedSquares(at));
}

void AdagradV2Step(UpdatePlace& at) {
  const Estimate divisor = RootOfSummedSquares(at) + at.scalar(1);
  at.Set(0, at.variable(0) - at.gradient() * at.scalar(0) / divisor);
}

void AdadeltaStep(UpdatePlace& at) {
  const Estimate &decay = at.scalar(1), &epsilon = at.scalar(2), &g = at.gradient();
  const Estimate squares = at.Set(1, at.variable(1).Averaged(g * g, decay));
  const Estimate step = (at.variable(2) + epsilon).Root() / (squares + epsilon).Root() * g;
  at.Set(2, at.variable(2).Averaged(step * step, decay));
  at.Set(0, at.variable(0) - step * at.scalar(0));
}

// `velocity` is the index of that variable.
void DescendByVariance(UpdatePlace& at, int velocity, const Estimate& variance) {
  const Estimate push = at.gradient() * at.scalar(0) / (variance + at.scalar(3)).Root();
  at.Set(0, at.variable(0) - at.Set(velocity, at.variable(velocity) * at.scalar(2) + push));
}

void RmsPropStep(UpdatePlace& at) {
  const Estimate& g = at.gradient();
  DescendByVariance(at, 2, at.Set(1, at.variable(1).Averaged(g * g, at.scalar(1))));
}

void CenteredRmsPropStep(UpdatePlace& at) {
  const Estimate &decay = at.scalar(1), &g = at.gradient();
  const Estimate mean = at.Set(1, at.variable(1).Averaged(g, decay));
  DescendByVariance(at, 3, at.Set(2, at.variable(2).Averaged(g * g, decay)) - mean * mean);
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::kernels {
namespace {

Optimizer Adagrad() {
  using enum Operand;
  return {"ResourceApplyAdagrad",
          "ResourceSparseApplyAdagrad",
          {kWeights, kSquares, kRate, kGradient},
          {ApplyAdagrad, ApplyAdagrad},
          judge::AdagradStep};
}

Optimizer AdagradV2() {
  using enum Operand;
  return {"ResourceApplyAdagradV2",
          "ResourceSparseApplyAdagradV2",
          {kWeights, kSquares, kRate, kEpsilon, kGradient},
          {ApplyAdagrad, ApplyAdagrad},
          judge::AdagradV2Step};
}

Optimizer Adadelta() {
  using enum Operand;
  return {"ResourceApplyAdadelta",
          "ResourceSparseApplyAdadelta",
          {kWeights, kSquares, kSquares, kRate, kDecay, kEpsilon, kGradient},
          {ApplyAdadelta, ApplyAdadelta},
          judge::AdadeltaStep};
}

Optimizer RmsProp() {
  using enum Operand;
  return {"ResourceApplyRMSProp",
          "ResourceSparseApplyRMSProp",
          {kWeights, kSquares, kMoment, kRate, kDecay, kDecay, kEpsilon, kGradient},
          {ApplyRmsProp, ApplyRmsProp},
          judge::RmsPropStep};
}

Optimizer CenteredRmsProp() {
  using enum Operand;
  return {"ResourceApplyCenteredRMSProp",
          "ResourceSparseApplyCenteredRMSProp",
          {kWeights, kMoment, kSquares, kMoment, kRate, kDecay, kDecay, kEpsilon, kGradient},
          {ApplyRmsProp, ApplyRmsProp},
          judge::CenteredRmsPropStep};
}

}  // namespace

OpSpecs AdaptiveRateOps() {
  return OptimizerRecords<Adagrad, AdagradV2, Adadelta, RmsProp, CenteredRmsProp>();
}

}  // namespace opcompat::kernels
