#include <algorithm>
#include <cmath>
#include <limits>
#include <string_view>
#include <utility>

#include "kernels/core/arrays.h"
#include "kernels/core/take.h"
#include "kernels/op_family.h"

namespace opcompat::kernels {
namespace {

std::optional<int> InputNamed(const OpNode& node, std::string_view name) {
  for (int i = 0; i < node.op->input_arg_size(); ++i) {
    if (node.op->input_arg(i).name() == name) return i;
  }
  return std::nullopt;
}

Array<Wide> Setting(const KernelContext& context, std::string_view name) {
  if (const auto input = InputNamed(context.node, name)) return Load<Wide>(context.inputs[*input]);
  const Wide value =
      name == "num_bits" ? static_cast<Wide>(context.node.Int(name)) : context.node.Float(name);
  return Array<Wide>::Constant(1, value);
}

// The integers that values are rounded to.
struct Levels {
  Wide lowest = 0;
  Wide highest = 0;
  bool rounds_half_up = false;

  Wide Round(Wide x) const {
    if (!rounds_half_up) return std::nearbyint(x);
    return std::floor(x) + (x - std::floor(x) >= 0.5L ? 1 : 0);
  }
};

Levels LevelsOf(const KernelContext& context) {
  const OpNode& node = context.node;
  const bool is_signed = node.Bool("signed_input", true);
  const Wide bits = Setting(context, "num_bits")[0];
  const int most_bits = is_signed ? 61 : 62;
  if (!(bits >= 1 && bits <= most_bits)) {
    throw InvalidInput("num_bits must be 1 to {}, not {}", most_bits, static_cast<double>(bits));
  }
  const Wide span = std::ldexp(1.0L, static_cast<int>(bits) - (is_signed ? 1 : 0));
  return {.lowest = is_signed ? -span + (node.Bool("narrow_range", false) ? 1 : 0) : 0,
          .highest = span - 1,
          .rounds_half_up = Choice(node, "round_mode", {"HALF_TO_EVEN", "HALF_UP"}) == "HALF_UP"};
}

// The scale is the largest that keeps both ends of the range within the levels.
Array<Wide> Requantize(const Array<Wide>& x, Wide min, Wide max, const Levels& levels,
                       bool clamps) {
  constexpr Wide kUnbounded = std::numeric_limits<Wide>::infinity();
  const Wide scale_of_min = levels.lowest * min > 0 ? levels.lowest / min : kUnbounded;
  const Wide scale_of_max = levels.highest * max > 0 ? levels.highest / max : kUnbounded;
  if (scale_of_min == kUnbounded && scale_of_max == kUnbounded) return x.isNaN().select(x, 0);
  const Wide level = scale_of_min < scale_of_max ? levels.lowest : levels.highest;
  const Wide bound = scale_of_min < scale_of_max ? min : max;
  return x.unaryExpr([&](Wide value) {
    Wide rounded = levels.Round(value * level / bound);
    if (clamps && rounded < levels.lowest) rounded = levels.lowest;
    if (clamps && rounded > levels.highest) rounded = levels.highest;
    return rounded * bound / level;
  });
}

Shapes ShapeOfQuantize(const ShapeContext& context) {
  const OpNode& node = context.node();
  const Int axis = AtLeast(node.Int("axis", -1), -1, "attr 'axis'");
  const MaybeShape& input = context.shape(0);
  Shape range;
  if (axis >= 0) range = {input ? (*input)[NormalizeAxis(axis, RankOf(*input))] : kUnknownSize};
  if (const auto bits = InputNamed(node, "num_bits")) context.WithRank(*bits, 0);
  for (const std::string_view name : {"input_min", "input_max"}) {
    const auto bound = InputNamed(node, name);
    if (bound && node.Bool("range_given")) {
      MergeShapes(context.shape(*bound), range, "the shapes of a bound and of the channels");
    }
  }
  return {input};
}

Tensors RunQuantize(const KernelContext& context) {
  const Levels levels = LevelsOf(context);
  const bool is_range_given = context.node.Bool("range_given");
  const Tensor& input = context.inputs[0];
  // Each channel becomes one run of elements.
  const Int axis = context.node.Int("axis", -1);
  const Shape blocks = axis < 0 ? Shape{1, 1, input.size()}
                                : Shape{ProductOf(Head(input.shape, axis)), input.shape[axis],
                                        ProductOf(Tail(input.shape, axis + 1))};
  const Indices swap{1, 0, 2};
  Array<Wide> values = Load<Wide>(Transposed(Reshaped(input, blocks), swap));
  const Array<Wide> mins = is_range_given ? Setting(context, "input_min") : Array<Wide>();
  const Array<Wide> maxes = is_range_given ? Setting(context, "input_max") : Array<Wide>();
  const Int length = blocks[0] * blocks[2];
  for (Int channel = 0; channel < blocks[1] && (is_range_given || length > 0); ++channel) {
    const Array<Wide> x = values.segment(channel * length, length);
    const Wide min =
        is_range_given ? mins[channel % mins.size()] : x.minCoeff<Eigen::PropagateNumbers>();
    const Wide max =
        is_range_given ? maxes[channel % maxes.size()] : x.maxCoeff<Eigen::PropagateNumbers>();
    if (is_range_given && !(min <= max)) {
      throw InvalidInput("the range from {} to {} is empty", static_cast<double>(min),
                         static_cast<double>(max));
    }
    values.segment(channel * length, length) = Requantize(x, min, max, levels, is_range_given);
  }
  const Tensor by_channel = Store(values, input.dtype, Permuted(blocks, swap));
  return {Reshaped(Transposed(by_channel, swap), input.shape)};
}

}  // namespace
}  // namespace opcompat::kernels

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

Array QuantizeAndDequantizeResult(const Call& call) {
  const auto limit = [&](const char* attr) {
    return Array{call[0].dtype, {}, {Exactly(call.node.Float(attr))}};
  };
  return QuantizeAndDequantize(call, limit("input_min"), limit("input_max"),
                               call.node.Int("num_bits"));
}

Array QuantizeAndDequantizeV2Result(const Call& call) {
  return QuantizeAndDequantize(call, call[1], call[2], call.node.Int("num_bits"));
}

Array QuantizeAndDequantizeV3Result(const Call& call) {
  return QuantizeAndDequantize(call, call[1], call[2], IntegerScalar(call[3]));
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

void QuantizerCases(CaseSet& cases) {
  const int input_count = cases.node().op->input_arg_size();
  const auto add = [&](const Input& input, float low, float high, int bits, Attrs attrs) {
    // Each version takes more of its settings as inputs than the one before.
    std::vector<Input> inputs{input, Scalar(low), Scalar(high), Scalar(bits)};
    inputs.resize(input_count);
    if (input_count == 1) attrs.insert(attrs.end(), {{"input_min", low}, {"input_max", high}});
    if (input_count < 4 && bits != 8) attrs.emplace_back("num_bits", bits);
    cases.Add(inputs, attrs);
  };
  const Attr given{"range_given", true}, found{"range_given", false};
  const Input ties = Vector({-7.5L, -2.5L, -1.5L, -0.5L, 0.5L, 1.5L, 2.5L, 9});
  add(Data({kShort}), -3, 3, 8, {});
  add(Data({kShort}), -2, 3, 8, {given});
  add(Data({2, 9}), 0, 0, 4, {found});
  add(Data({19}), 0, 3, 3, {given, {"signed_input", false}});
  add(Data({19}), -3, 1, 3, {given});
  if (const Attr narrow{"narrow_range", true}; cases.Allows(narrow))
    add(Data({19}), -3, 1, 3, {given, narrow});
  if (const Attr axis{"axis", 0}; cases.Allows(axis)) add(Data({3, 7}), 0, 0, 4, {found, axis});
  add(ties, -8, 7, 4, {given});
  if (const Attr half_up{"round_mode", "HALF_UP"}; cases.Allows(half_up))
    add(ties, -8, 7, 4, {given, half_up});
  add(Data({0}), -1, 1, 8, {given});
  add(Data({2}), 1, -1, 8, {given});
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs QuantizeOps() {
  return {
      {"QuantizeAndDequantize", Takes(kData).MayTake(kData, kData, kIndices).Gives(kData),
       kRealFloat, ShapeOfQuantize, RunQuantize, inputs::QuantizerCases,
       Judged(judge::QuantizeAndDequantizeResult)},
      {"QuantizeAndDequantizeV2", Takes(kData).MayTake(kData, kData, kIndices).Gives(kData),
       kRealFloat, ShapeOfQuantize, RunQuantize, inputs::QuantizerCases,
       Judged(judge::QuantizeAndDequantizeV2Result)},
      {"QuantizeAndDequantizeV3", Takes(kData).MayTake(kData, kData, kIndices).Gives(kData),
       kRealFloat, ShapeOfQuantize, RunQuantize, inputs::QuantizerCases,
       Judged(judge::QuantizeAndDequantizeV3Result)},
  };
}

}  // namespace opcompat::kernels
