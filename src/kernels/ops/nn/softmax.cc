#include "kernels/ops/nn/softmax.h"

namespace opcompat::kernels {

Array<Wide> LogSoftmaxOf(const Array<Wide>& logits) {
  Eigen::Index largest = 0;
  const Array<Wide> shifted = logits - logits.maxCoeff(&largest);
  // The largest term is 1. Leaving it to log1p keeps the digits of the others.
  Array<Wide> terms = shifted.exp();
  terms[largest] -= 1;
  return shifted - std::log1p(terms.sum());
}

}  // namespace opcompat::kernels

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

namespace opcompat::inputs {

std::vector<Logits> HardLogits(pb::DataType dtype) {
  using judge::kInfinity;
  const judge::FloatFormat& format = *judge::FloatFormatOf(dtype);
  const judge::Real max = format.max(), overflows = std::log(max);
  const judge::Real underflows = std::log(format.min_normal());
  std::vector<Logits> rows{{1000, 1004, 996},
                           {-1000, -1004, -996},
                           {overflows - 1, overflows, overflows + 1},
                           {0, underflows + 1, underflows - 1},
                           {0, std::log(format.epsilon()), 2 * underflows},
                           {max, max, 0},
                           {max, 0, -max},
                           {-max, -max, -max},
                           {-max, -kInfinity, -kInfinity},
                           {1, -kInfinity, 2},
                           {max, kInfinity, 1},
                           {-kInfinity, -kInfinity, -kInfinity},
                           {1, judge::kNan, 2}};
  // Each again, long enough for vector code.
  for (Logits row : std::vector(rows)) {
    while (std::ssize(row) < kShort) row.push_back(row[row.size() - 3]);
    rows.push_back(std::move(row));
  }
  return rows;
}

void AddLongLogits(CaseSet& cases, const std::function<Sample(const Logits&)>& sample) {
  cases.AddLongSums([=](auto count, auto term) { return sample(Logits(count, term)); });
  // The powers of the others add up to `term` times that of the first, which is then large enough
  // to show the error of a sum that stalls.
  cases.AddLongSums([=](std::int64_t count, judge::Real term) {
    Logits logits(std::min(count, kManyOnes), 0);
    logits[0] = std::log(static_cast<judge::Real>(logits.size()) / term);
    return sample(logits);
  });
}

}  // namespace opcompat::inputs
