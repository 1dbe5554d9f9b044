#include "kernels/core/algorithms/softmax.h"

#include <cmath>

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
