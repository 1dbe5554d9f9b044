#include "kernels/judge/ordering.h"

#include <algorithm>
#include <numeric>

namespace opcompat::judge {

Index Ranking(const Array& array, const Index& index, std::int64_t axis, Real sign) {
  std::vector<Real> keys;
  for (std::int64_t position = 0; position < array.shape[axis]; ++position) {
    keys.push_back(sign * array.At(Replaced(index, axis, position)).real());
  }
  Index positions(keys.size());
  std::iota(positions.begin(), positions.end(), 0);
  std::ranges::sort(positions, [&](std::int64_t a, std::int64_t b) {
    return keys[a] != keys[b] ? keys[a] > keys[b] : a < b;
  });
  return positions;
}

Element Position(std::int64_t position) { return Exactly(static_cast<Real>(position)); }

}  // namespace opcompat::judge
