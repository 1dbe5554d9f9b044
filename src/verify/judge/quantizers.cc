#include <algorithm>
#include <cmath>

#include "verify/judge/definitions.h"

namespace opcompat::judge {
namespace {

struct Interval {
  Real low = kInfinity, high = -kInfinity;
};

// The integers that a value may be mapped to.
Interval LevelsOf(const OpNode& node, std::int64_t bits) {
  const bool is_signed = node.Bool("signed_input");
  Require(bits > 0 && bits < (is_signed ? 62 : 63), "num_bits is out of range");
  const Real count = std::ldexp(1.0L, static_cast<int>(bits));
  if (!is_signed) return {0, count - 1};
  return {-count / 2 + (node.Bool("narrow_range", false) ? 1 : 0), count / 2 - 1};
}

// The smallest distance between levels with which they cover `range`.
Real StepFor(Interval range, Interval levels) {
  return std::max(levels.low * range.low > 0 ? range.low / levels.low : 0,
                  levels.high * range.high > 0 ? range.high / levels.high : 0);
}

Element Quantized(Real x, Real step, Interval levels, bool clamps, bool rounds_up,
                  const FloatFormat& format) {
  if (step == 0 || !std::isfinite(x) || !format.IsInRange(step) || !format.IsInRange(1 / step)) {
    return Unspecified();
  }
  const Real scaled = clamps ? std::clamp(x / step, levels.low, levels.high) : x / step;
  // Unless the step is a power of two, scaling rounds, and that can cross to the other level.
  const bool scales_exactly = step == std::ldexp(1.0L, std::ilogb(step));
  const Real from_tie = std::abs(scaled - std::floor(scaled) - 0.5L);
  if (!scales_exactly && from_tie <= 2 * format.epsilon() * std::abs(scaled)) return Unspecified();
  return {(rounds_up ? std::floor(scaled + 0.5L) : std::rint(scaled)) * step, Bound::kApproximate};
}

Array QuantizeAndDequantize(const Call& call, const Array& lows, const Array& highs,
                            std::int64_t bits) {
  const Array& input = call[0];
  const FloatFormat* format = FloatFormatOf(input.dtype);
  if (format == nullptr) throw UnspecifiedCall("not a float");
  const Interval levels = LevelsOf(call.node, bits);
  const std::int64_t axis = call.node.Int("axis", -1);
  Require(axis >= -1 && axis < input.rank(), "the axis is out of range");
  const auto channel_of = [&](const Index& index) { return axis < 0 ? 0 : index[axis]; };
  std::vector<Interval> ranges(axis < 0 ? 1 : input.shape[axis]);
  const bool is_range_given = call.node.Bool("range_given");
  if (is_range_given) {
    const Shape shape = axis < 0 ? Shape{} : Shape{input.shape[axis]};
    Require(lows.shape == shape && highs.shape == shape, "the range has the wrong shape");
    for (std::size_t channel = 0; channel < ranges.size(); ++channel) {
      ranges[channel] = {format->Round(lows.elements[channel].real()),
                         format->Round(highs.elements[channel].real())};
      Require(ranges[channel].low <= ranges[channel].high, "the range is empty");
    }
  } else {
    ForEachIndex(input.shape, [&](const Index& index) {
      Interval& range = ranges[channel_of(index)];
      const Real x = input.At(index).real();
      range = {std::min(range.low, x), std::max(range.high, x)};
    });
  }
  const bool rounds_up = call.node.String("round_mode", "HALF_TO_EVEN") == "HALF_UP";
  return Build(input.dtype, input.shape, [&](const Index& index) {
    return Quantized(input.At(index).real(), StepFor(ranges[channel_of(index)], levels), levels,
                     is_range_given, rounds_up, *format);
  });
}

}  // namespace

void DefineQuantizers(Definitions& ops) {
  ops["QuantizeAndDequantize"] = Single([](const Call& call) {
    const auto limit = [&](const char* attr) {
      return Array{call[0].dtype, {}, {Exactly(call.node.Float(attr))}};
    };
    return QuantizeAndDequantize(call, limit("input_min"), limit("input_max"),
                                 call.node.Int("num_bits"));
  });
  ops["QuantizeAndDequantizeV2"] = Single([](const Call& call) {
    return QuantizeAndDequantize(call, call[1], call[2], call.node.Int("num_bits"));
  });
  ops["QuantizeAndDequantizeV3"] = Single([](const Call& call) {
    return QuantizeAndDequantize(call, call[1], call[2], IntegerScalar(call[3]));
  });
}

}  // namespace opcompat::judge
