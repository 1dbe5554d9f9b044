#include "kernels/core/algorithms/scatter.h"

#include <cmath>

#include "kernels/core/algorithms/index_tuples.h"
#include "kernels/core/algorithms/rows.h"
#include "kernels/core/arrays.h"
#include "kernels/core/take.h"

namespace opcompat::kernels {

Tensor MergeRows(MergeRule rule, const Tensor& base, const Tensor& updates, const Indices& rows,
                 Int width) {
  if (rule == MergeRule::kAdd) return AddToRows(base, updates, rows, width);
  if (rule == MergeRule::kSubtract) {
    const Tensor negated = Dispatch(SumTypes{}, updates.dtype, [&]<typename T>(T) {
      return Store(-Load<T>(updates), updates.dtype, updates.shape);
    });
    return AddToRows(base, negated, rows, width);
  }
  const Tensor candidates = EndToEnd({&base, &updates});
  Array<Wide> scores;
  if (rule != MergeRule::kReplace)
    scores = Load<Wide>(candidates) * (rule == MergeRule::kMax ? 1.0L : -1.0L);
  Indices winners = Sequence(base.size());
  Int next = base.size();
  for (const Int target : RowOffsets(rows, width)) {
    if (target != kPadding && (rule == MergeRule::kReplace || std::isnan(scores[next]) ||
                               scores[next] > scores[winners[target]])) {
      winners[target] = next;
    }
    ++next;
  }
  return Take(candidates, winners, base.shape);
}

}  // namespace opcompat::kernels
