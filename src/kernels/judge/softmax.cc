#include "kernels/judge/softmax.h"

#include <cmath>

#include "kernels/judge/definitions.h"

namespace opcompat::judge {
namespace {

// NaN if any logit is.
Real LargestLogit(std::span<const Element> logits) {
  Real largest = -kInfinity;
  for (const Element& logit : logits) {
    if (logit.real() > largest || std::isnan(logit.real())) largest = logit.real();
  }
  return largest;
}

}  // namespace

SoftmaxRow::SoftmaxRow(Computation& computation, std::span<const Element> logits) {
  const Inexact largest(LargestLogit(logits), 0, &computation);
  shifted_.reserve(logits.size());
  powers_.reserve(logits.size());
  for (const Element& logit : logits) {
    shifted_.push_back(logit.real() - largest);
    powers_.push_back(shifted_.back().Exp());
  }
  sum_ = computation.Sum(powers_);
  log_of_sum_ = sum_.Log();
}

void RequireUnitSums(const Array& logits, const Array& probabilities) {
  if (logits.elements.empty()) return;
  const FloatFormat& format = *FloatFormatOf(logits.dtype);
  const std::int64_t length = logits.shape.back();
  const auto count = static_cast<Real>(length);
  // Besides the sum, each probability rounds, perhaps as a logarithm and perhaps to a subnormal.
  const Real tolerance = Computation(logits.dtype).RelativeErrorOfSum(length) +
                         (8 + std::log(count)) * format.epsilon() +
                         count * format.Ulp(format.min_normal());
  for (std::size_t first = 0; first < logits.elements.size(); first += length) {
    if (!std::isfinite(LargestLogit(std::span(logits.elements).subspan(first, length)))) continue;
    Real sum = 0;
    for (const Element& probability : std::span(probabilities.elements).subspan(first, length))
      sum += probability.real();
    if (!(std::abs(sum - 1) <= tolerance))
      throw LawBroken("the probabilities of a row add up to {:.3g}, not to 1", sum);
  }
}

}  // namespace opcompat::judge
