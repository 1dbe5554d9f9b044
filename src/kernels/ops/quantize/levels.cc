#include "kernels/ops/quantize/levels.h"

#include <algorithm>
#include <cmath>

namespace opcompat::kernels {

Shape ShapeOfChannels(const MaybeShape& input, Int axis) {
  if (AtLeast(axis, -1, "attr 'axis'") < 0) return {};
  return {input ? (*input)[NormalizeAxis(axis, RankOf(*input))] : kUnknownSize};
}

Shape ShapeOfBounds(const ShapeContext& context, int first, const Shape& channels) {
  MaybeShape shape = channels;
  for (const int bound : {first, first + 1}) {
    shape = MergeShapes(context.shape(bound), shape, "the shapes of a bound and of the channels");
  }
  return *shape;
}

Array<Wide> SpreadOverChannels(const Array<Wide>& values, const Shape& shape, Int axis) {
  const Int run = ProductOf(Tail(shape, axis + 1));
  Array<Wide> spread(ProductOf(shape));
  for (Int i = 0; i < spread.size(); ++i) spread[i] = values[i / run % values.size()];
  return spread;
}

}  // namespace opcompat::kernels

namespace opcompat::judge {

std::vector<ClosedRange> ChannelRanges(const Array& input, std::int64_t axis, const Array& lows,
                                       const Array& highs) {
  Require(axis >= -1 && axis < input.rank(), "the axis is out of range");
  const Shape shape = axis < 0 ? Shape{} : Shape{input.shape[axis]};
  Require(lows.shape == shape && highs.shape == shape, "the range has the wrong shape");
  std::vector<ClosedRange> ranges(lows.elements.size());
  for (std::size_t channel = 0; channel < ranges.size(); ++channel) {
    ranges[channel] = {lows.elements[channel].real(), highs.elements[channel].real()};
  }
  return ranges;
}

bool ScalesExactly(Real step) { return step == std::ldexp(1.0L, std::ilogb(step)); }

ClosedRange LevelsNear(Real scaled, Real error, bool is_exact, TieRule rule) {
  if (std::isinf(scaled)) return {scaled, scaled};
  if (!is_exact || scaled - std::floor(scaled) != 0.5L) {
    return {std::ceil(scaled - error - 0.5L), std::floor(scaled + error + 0.5L)};
  }
  const bool goes_up =
      rule == TieRule::kHalfUp ||
      (rule == TieRule::kHalfAwayFromZero ? scaled > 0 : std::rint(scaled) > scaled);
  const Real level = scaled + (goes_up ? 0.5L : -0.5L);
  return {level, level};
}

ClosedRange ClampedLevels(ClosedRange levels, ClosedRange limits) {
  return {std::clamp(levels.low, limits.low, limits.high),
          std::clamp(levels.high, limits.low, limits.high)};
}

Element ValueOfLevels(ClosedRange levels, Real step, Real error, const FloatFormat& format) {
  const auto value_of = [&](Real level, Real extra) {
    return WithExtraError({level * step, Bound::kApproximate}, error + extra, format);
  };
  if (levels.low == levels.high) return value_of(levels.low, 0);
  if (levels.high - levels.low == 1)
    return Either(value_of(levels.low, 0), value_of(levels.high, 0));
  // The levels are about as close together as the values of the dtype.
  const Real middle = (levels.low + levels.high) / 2;
  return value_of(middle, (levels.high - middle + 2 * format.epsilon() * std::abs(middle)) * step);
}

Element GradientWithin(Real gradient, Real x, ClosedRange range) {
  if (x >= range.low && x <= range.high) return Exactly(gradient);
  // A kernel may multiply by zero, and may test for being outside the range, which NaN is not.
  const Element blocked = std::isfinite(gradient) ? Exactly(0) : Either(Exactly(0), Exactly(kNan));
  return std::isnan(x) ? Either(blocked, Exactly(gradient)) : blocked;
}

}  // namespace opcompat::judge
