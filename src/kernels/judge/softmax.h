#pragma once

#include <span>

#include "kernels/judge/inexact.h"

// Checks for the ops that take logits.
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
