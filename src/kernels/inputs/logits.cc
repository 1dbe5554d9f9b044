#include "kernels/inputs/logits.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "kernels/inputs/common_cases.h"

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
  // Each row is also repeated until it is long enough for vectorized code.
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
