#pragma once

#include "kernels/judge/definitions.h"

// The order of values, for the ops that sort or search.
namespace opcompat::judge {

// Where NaN goes in an order is a convention, and a flushed subnormal ties with zero.
void RequireComparable(const Array& array);

// The positions along `axis` through `index`, from the largest value times `sign`; ties keep order.
Index Ranking(const Array& array, const Index& index, std::int64_t axis, Real sign);

Element Position(std::int64_t position);

}  // namespace opcompat::judge
