#pragma once

#include <functional>
#include <span>

#include "kernels/op_family.h"
#include "kernels/ops/nn/inexact.h"

// What the ops that take logits have in common.
namespace opcompat::kernels {

// `logits` must not be empty.
Array<Wide> LogSoftmaxOf(const Array<Wide>& logits);

}  // namespace opcompat::kernels

namespace opcompat::judge {

// The softmax of one row of logits, which must not be empty.
class SoftmaxRow {
 public:
  SoftmaxRow(Computation& computation, std::span<const Element> logits);

  Inexact Probability(std::size_t index) const { return powers_[index] / sum_; }
  Inexact LogProbability(std::size_t index) const { return shifted_[index] - log_of_sum_; }

 private:
  Inexacts shifted_, powers_;
  Inexact sum_, log_of_sum_;
};

// A law: the probabilities along the last axis add up to 1, wherever the largest logit is finite.
// In a long row each is so small that its own bound would let it be flushed to zero.
void RequireUnitSums(const Array& logits, const Array& probabilities);

}  // namespace opcompat::judge

namespace opcompat::inputs {

using Logits = std::vector<judge::Number>;

// Rows with large, infinite and NaN logits, and rows whose differences or powers are out of range.
std::vector<Logits> HardLogits(pb::DataType dtype);

// Long rows of equal logits, and long rows in which the first outweighs each of the others.
void AddLongLogits(CaseSet& cases, const std::function<Sample(const Logits&)>& sample);

}  // namespace opcompat::inputs
