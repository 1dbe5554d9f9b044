#include "kernels/core/algorithms/fill_empty_rows.h"

#include "kernels/core/algorithms/rows.h"
#include "kernels/core/arrays.h"
#include "kernels/core/integers.h"
#include "kernels/core/take.h"

namespace opcompat::kernels {

Shapes ShapeOfFillEmptyRowsGradient(const ShapeContext& context) {
  context.WithRank(1, 1);
  return {context.WithRank(0, 1), Shape{}};
}

Tensors RunFillEmptyRowsGradient(const KernelContext& context) {
  const Indices destinations = IndicesIn(context.inputs[0]);
  const Tensor& gradients = context.inputs[1];
  Indices filled = Sequence(gradients.size());
  for (const Int entry : destinations) filled[CheckIndex(entry, gradients.size())] = kPadding;
  return {Take(gradients, destinations, context.shape()),
          Reshaped(RowSums(Take(gradients, filled, {1, gradients.size()})), {})};
}

}  // namespace opcompat::kernels
