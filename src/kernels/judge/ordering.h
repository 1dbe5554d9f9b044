#pragma once

#include "kernels/judge/definitions.h"

// The order of values, for the ops that sort or search.
namespace opcompat::judge {

// The positions along `axis` through `index`, from the largest value times `sign`; ties keep order.
Index Ranking(const Array& array, const Index& index, std::int64_t axis, Real sign);

Element Position(std::int64_t position);

}  // namespace opcompat::judge
