#pragma once

#include <vector>

#include "kernels/core/arrays.h"
#include "kernels/core/context.h"
#include "kernels/judge/elementwise.h"

// What the quantizing ops have in common. A level is one of the integers that values are rounded
// to. A channel is a slice along `axis` with a range of its own; the axis -1 makes the whole tensor
// one.
namespace opcompat::kernels {

// The shape of a bound: one value for each channel of `input`.
Shape ShapeOfChannels(const MaybeShape& input, Int axis);

// Requires the input `first` and the one after it to have the shape `channels`.
Shape ShapeOfBounds(const ShapeContext& context, int first, const Shape& channels);

// For each element of a tensor of that shape, the value of its channel.
Array<Wide> SpreadOverChannels(const Array<Wide>& values, const Shape& shape, Int axis);

}  // namespace opcompat::kernels

namespace opcompat::judge {

struct ClosedRange {
  Real low = kInfinity, high = -kInfinity;
};

// The range of each channel. Requires the axis and the shapes of the bounds to suit `input`.
std::vector<ClosedRange> ChannelRanges(const Array& input, std::int64_t axis, const Array& lows,
                                       const Array& highs);

enum class TieRule { kHalfUp, kHalfToEven, kHalfAwayFromZero };

// Whether multiplying or dividing by `step` never rounds.
bool ScalesExactly(Real step);

// The levels to which `scaled` may be rounded, if a kernel's own value is off by up to `error`.
// With `is_exact`, a kernel finds an exact tie to be one, and must follow `rule`.
ClosedRange LevelsNear(Real scaled, Real error, bool is_exact, TieRule rule);
ClosedRange ClampedLevels(ClosedRange levels, ClosedRange limits);

// Any of `levels` times `step`, to within a few roundings or the absolute `error`.
Element ValueOfLevels(ClosedRange levels, Real step, Real error, const FloatFormat& format);

// `gradient` if `x` is within `range`, and otherwise zero.
Element GradientWithin(Real gradient, Real x, ClosedRange range);

}  // namespace opcompat::judge
