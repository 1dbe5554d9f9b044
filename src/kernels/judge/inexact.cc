#include "kernels/judge/inexact.h"

#include <algorithm>
#include <cmath>

namespace opcompat::judge {
namespace {

// In units of epsilon.
constexpr Real kOneRounding = 0.5L;

bool IsTraced(const Inexact& x) { return x.node != Inexact::kUntraced; }

Inexact Untraced(const Inexact& x) { return {x.value, x.error, x.computation}; }

Computation& ComputationOf(const Inexact& a, const Inexact& b) {
  return *(a.computation != nullptr ? a.computation : b.computation);
}

// `function` is monotonic, so it is furthest off at an end of the operand's interval. The error is
// NaN if the interval leaves the function's domain.
template <typename Function>
Inexact ApplyMonotonic(const Inexact& x, const Function& function) {
  const Real value = function(x.value);
  Real error = 0;
  if (x.error != 0) {
    const Real below = std::abs(function(x.value - x.error) - value);
    const Real above = std::abs(function(x.value + x.error) - value);
    error = above > below ? above : below;
  }
  return x.computation->Step(value, error, x.computation->function_roundings());
}

Inexact AddSigned(const Inexact& a, const Inexact& b, Real sign) {
  Computation& computation = ComputationOf(a, b);
  Inexact sum = computation.Step(a.value + sign * b.value, a.error + b.error, kOneRounding);
  computation.Link(sum, a, 1);
  computation.Link(sum, b, sign);
  return sum;
}

}  // namespace

Inexact operator+(const Inexact& a, const Inexact& b) { return AddSigned(a, b, 1); }

Inexact operator-(const Inexact& a, const Inexact& b) { return AddSigned(a, b, -1); }

Inexact operator*(const Inexact& a, const Inexact& b) {
  Computation& computation = ComputationOf(a, b);
  const Real error = std::abs(a.value) * b.error + (std::abs(b.value) + b.error) * a.error;
  Inexact product = computation.Step(a.value * b.value, error, kOneRounding);
  computation.Link(product, a, b);
  computation.Link(product, b, a);
  return product;
}

Inexact operator/(const Inexact& a, const Inexact& b) {
  Computation& computation = ComputationOf(a, b);
  const Real value = a.value / b.value, least = std::abs(b.value) - b.error;
  const Real error = least > 0 ? (a.error + std::abs(value) * b.error) / least : kInfinity;
  // A kernel may multiply by the reciprocal, which rounds twice.
  Inexact quotient = computation.Step(value, error, 2 * kOneRounding);
  if (IsTraced(a)) computation.Link(quotient, a, Inexact(1, 0, &computation) / Untraced(b));
  if (IsTraced(b)) computation.Link(quotient, b, (0 - Untraced(quotient)) / Untraced(b));
  return quotient;
}

Inexact Inexact::Exp() const {
  Inexact result = ApplyMonotonic(*this, [](Real x) { return std::exp(x); });
  computation->Link(result, *this, result);
  return result;
}

Inexact Inexact::Log() const {
  Inexact result = ApplyMonotonic(*this, [](Real x) { return std::log(x); });
  if (IsTraced(*this)) computation->Link(result, *this, 1 / Untraced(*this));
  return result;
}

Inexact Inexact::Power(Real exponent) const {
  Inexact result = ApplyMonotonic(*this, [=](Real x) { return std::pow(x, exponent); });
  // A kernel may take exp(exponent * log(x)), which magnifies the rounding of the logarithm.
  if (std::isnormal(result.value))
    result = computation->Step(result.value, result.error, std::abs(std::log(result.value)));
  if (IsTraced(*this)) computation->Link(result, *this, exponent * result / Untraced(*this));
  return result;
}

Inexact Inexact::Clipped(Real limit) const {
  const bool is_beyond = std::abs(value) - error > limit;
  Inexact result(std::clamp(value, -limit, limit), is_beyond ? 0 : error, computation);
  result.error += computation->Attribute(limit).error;
  computation->Link(result, *this, std::abs(value) > limit ? 0 : 1);
  return result;
}

Inexact Inexact::Sigmoid(std::optional<Real> saved) const {
  Inexact result = saved ? Inexact(*saved, 0, computation)
                         : ApplyMonotonic(*this, [](Real x) { return 1 / (1 + std::exp(-x)); });
  if (IsTraced(*this)) computation->Link(result, *this, result * (1 - result));
  return result;
}

Inexact Inexact::Tanh(std::optional<Real> saved) const {
  Inexact result = saved ? Inexact(*saved, 0, computation)
                         : ApplyMonotonic(*this, [](Real x) { return std::tanh(x); });
  if (IsTraced(*this)) computation->Link(result, *this, 1 - result * result);
  return result;
}

Inexact Inexact::OrSaved(std::optional<Real> saved) const {
  if (!saved) return *this;
  Inexact result(*saved, 0, computation);
  computation->Link(result, *this, 1);
  return result;
}

Element Inexact::AsElement(pb::DataType dtype) const {
  if (!std::isfinite(value)) return Exactly(value);
  if (!std::isfinite(error)) return Unspecified();
  // The comparison allows an error in proportion to `roundings` times `size`, but uses `size` alone
  // to tell a gross error from a slight one. So `size` exceeds the value only where terms cancel.
  constexpr Real kMostRoundings = 32;
  const Real units = error / FloatFormatOf(dtype)->epsilon() + kOneRounding * std::abs(value);
  const Real size = std::max(std::abs(value), units / kMostRoundings);
  return {value, Bound::kApproximate, size > 0 ? units / size : 0, size};
}

Array ArrayOfInexacts(pb::DataType dtype, const Shape& shape, const Inexacts& values) {
  Array array{dtype, shape};
  array.elements.reserve(values.size());
  for (const Inexact& value : values) array.elements.push_back(value.AsElement(dtype));
  return array;
}

Computation::Computation(pb::DataType dtype)
    : format_(*FloatFormatOf(dtype)),
      epsilon_(format_.epsilon()),
      // In a narrow dtype, a function is computed in float and rounded.
      function_roundings_(ElementSize(dtype) <= 2 ? 1 : 8) {}

Inexacts Computation::Constants(const Array& array) {
  Inexacts values;
  values.reserve(array.elements.size());
  for (const Element& element : array.elements) values.emplace_back(element.real(), 0, this);
  return values;
}

Inexacts Computation::Variables(const Array& array) {
  Inexacts values = Constants(array);
  for (Inexact& value : values) value.node = NewNode();
  return values;
}

Inexact Computation::Attribute(Real value) {
  return {value, std::abs(format_.Round(value) - value), this};
}

Inexact Computation::Sum(const Inexacts& terms) {
  Total total;
  for (const Inexact& term : terms) total.Add(term);
  Inexact sum = ValueOf(total);
  for (const Inexact& term : terms) Link(sum, term, 1);
  return sum;
}

Real Computation::RelativeErrorOfSum(std::int64_t count) const {
  // The textbook bound grows until it allows any result. A long sum must not lose more than a few
  // percent, for which a narrow dtype needs a wider accumulator.
  const Real most = std::max(8 * epsilon_, 1.0L / 32);
  return count < 2 ? 0 : std::min(static_cast<Real>(count - 1) * kOneRounding * epsilon_, most);
}

void Computation::AddGradient(const Inexact& output, Real gradient) {
  gradients_.at(output.node).Add(gradient);
}

void Computation::Backpropagate() {
  for (auto edge = edges_.rbegin(); edge != edges_.rend(); ++edge) {
    const Inexact gradient = ValueOf(gradients_[edge->result]);
    const bool passes_on = edge->derivative == 1 && edge->error == 0;
    gradients_[edge->operand].Add(passes_on ? gradient
                                            : gradient * Inexact(edge->derivative, edge->error));
  }
}

Inexacts Computation::GradientsOf(const Inexacts& values) {
  Inexacts gradients;
  gradients.reserve(values.size());
  for (const Inexact& value : values) gradients.push_back(ValueOf(gradients_.at(value.node)));
  return gradients;
}

Inexact Computation::Step(Real value, Real error, Real roundings) {
  if (!std::isfinite(value)) return {value, 0, this};
  return {value, error + roundings * epsilon_ * (std::abs(value) + error), this};
}

void Computation::Link(Inexact& result, const Inexact& operand, const Inexact& derivative) {
  if (!IsTraced(operand)) return;
  if (!IsTraced(result)) result.node = NewNode();
  edges_.push_back({operand.node, result.node, derivative.value, derivative.error});
}

void Computation::Total::Add(const Inexact& term) {
  sum += term.value;
  magnitudes += std::abs(term.value);
  error += term.error;
  ++count;
}

Inexact Computation::ValueOf(const Total& total) {
  return Step(total.sum, total.error + RelativeErrorOfSum(total.count) * total.magnitudes, 0);
}

std::int64_t Computation::NewNode() {
  gradients_.emplace_back();
  return std::ssize(gradients_) - 1;
}

}  // namespace opcompat::judge
