#include <algorithm>
#include <cmath>
#include <limits>
#include <string_view>
#include <utility>

#include "kernels/core/arrays.h"
#include "kernels/core/take.h"
#include "kernels/op_family.h"
#include "kernels/ops/quantize/levels.h"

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
  const MaybeShape& input = context.shape(0);
  const Shape range = ShapeOfChannels(input, node.Int("axis", -1));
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

Shapes ShapeOfQuantizeGradient(const ShapeContext& context) {
  const MaybeShape input =
      MergeShapes(context.shape(0), context.shape(1), "the shapes of the gradient and the input");
  const Shape range = ShapeOfBounds(context, 2, ShapeOfChannels(input, context.node().Int("axis")));
  return {input, range, range};
}

// Nothing flows back to the bounds.
Tensors RunQuantizeGradient(const KernelContext& context) {
  const Int axis = context.node.Int("axis");
  const Array<Wide> x = Load<Wide>(context.inputs[1]);
  const Array<Wide> low = SpreadOverChannels(Load<Wide>(context.inputs[2]), context.shape(), axis);
  const Array<Wide> high = SpreadOverChannels(Load<Wide>(context.inputs[3]), context.shape(), axis);
  const Tensor zeros = Tensor::Zeros(context.dtype(), context.shape(1));
  return {Store((x >= low && x <= high).select(Load<Wide>(context.inputs[0]), 0), context.dtype(),
                context.shape()),
          zeros, zeros};
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

// The integers that a value may be mapped to.
ClosedRange LevelsOf(const OpNode& node, std::int64_t bits) {
  const bool is_signed = node.Bool("signed_input");
  Require(bits > 0 && bits < (is_signed ? 62 : 63), "num_bits is out of range");
  const Real count = std::ldexp(1.0L, static_cast<int>(bits));
  if (!is_signed) return {0, count - 1};
  return {-count / 2 + (node.Bool("narrow_range", false) ? 1 : 0), count / 2 - 1};
}

// The smallest distance between levels with which they cover `range`.
Real StepFor(ClosedRange range, ClosedRange levels) {
  return std::max(levels.low * range.low > 0 ? range.low / levels.low : 0,
                  levels.high * range.high > 0 ? range.high / levels.high : 0);
}

Element Quantized(Real x, Real step, ClosedRange levels, bool clamps, TieRule rounding,
                  const FloatFormat& format) {
  if (!std::isfinite(step)) return Unspecified();
  // Clamping may turn NaN into either end of the range.
  if (std::isnan(x)) {
    return Either(Either(Exactly(kNan), {levels.low * step, Bound::kApproximate}),
                  {levels.high * step, Bound::kApproximate}, ToleratedDeviation::kNanConvention);
  }
  if (step == 0) return clamps || x == 0 ? Exactly(0) : Unspecified();
  const Real scaled = clamps ? std::clamp(x / step, levels.low, levels.high) : x / step;
  // Unless the step is a power of two, scaling rounds, and that can cross to another level.
  const bool is_exact = ScalesExactly(step);
  const Real error = (is_exact ? 0.5L : 2) * format.epsilon() * std::abs(scaled);
  return ValueOfLevels(ClampedLevels(LevelsNear(scaled, error, is_exact, rounding), levels), step,
                       0, format);
}

Array QuantizeAndDequantize(const Call& call, const Array& lows, const Array& highs,
                            std::int64_t bits) {
  const Array& input = call[0];
  const FloatFormat* format = FloatFormatOf(input.dtype);
  if (format == nullptr) throw UnspecifiedCall("not a float");
  const ClosedRange levels = LevelsOf(call.node, bits);
  const std::int64_t axis = call.node.Int("axis", -1);
  Require(axis >= -1 && axis < input.rank(), "the axis is out of range");
  const auto channel_of = [&](const Index& index) { return axis < 0 ? 0 : index[axis]; };
  std::vector<ClosedRange> ranges(axis < 0 ? 1 : input.shape[axis]);
  const bool is_range_given = call.node.Bool("range_given");
  if (is_range_given) {
    ranges = ChannelRanges(input, axis, lows, highs);
    for (ClosedRange& range : ranges) {
      range = {format->Round(range.low), format->Round(range.high)};
      Require(range.low <= range.high, "the range is empty");
    }
  } else {
    ForEachIndex(input.shape, [&](const Index& index) {
      ClosedRange& range = ranges[channel_of(index)];
      const Real x = input.At(index).real();
      if (std::isnan(x)) throw UnspecifiedCall("a NaN may or may not spoil the range");
      range = {std::min(range.low, x), std::max(range.high, x)};
    });
  }
  const bool rounds_up = call.node.String("round_mode", "HALF_TO_EVEN") == "HALF_UP";
  const TieRule rounding = rounds_up ? TieRule::kHalfUp : TieRule::kHalfToEven;
  return Build(input.dtype, input.shape, [&](const Index& index) {
    return Quantized(input.At(index).real(), StepFor(ranges[channel_of(index)], levels), levels,
                     is_range_given, rounding, *format);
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

Arrays QuantizeAndDequantizeGradient(const Call& call) {
  const Array &gradient = call[0], &input = call[1];
  const std::int64_t axis = call.node.Int("axis");
  Require(gradient.shape == input.shape, "the gradient must have the shape of the input");
  const std::vector<ClosedRange> ranges = ChannelRanges(input, axis, call[2], call[3]);
  const Array passed = Build(input.dtype, input.shape, [&](const Index& index) {
    return GradientWithin(gradient.At(index).real(), input.At(index).real(),
                          ranges[axis < 0 ? 0 : index[axis]]);
  });
  const Array zeros = Build(input.dtype, call[2].shape, [](const Index&) { return Exactly(0); });
  return {passed, zeros, zeros};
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
  add(Data({19}), 0, 0, 8, {given});
  add(Data({19}, Fill::kPositive), 0, 0, 5, {found, {"signed_input", false}});
  add(Data({19}), -3, 3, 16, {given});
  add(Vector({judge::kInfinity, -judge::kInfinity, judge::kNan, 6e4L, -6e4L}), -2, 3, 4, {given});
  if (const Attr axis{"axis", 1}; cases.Allows(axis) && input_count > 1) {
    std::vector<Input> inputs{Data({2, 3, 5}), Vector({-1, -4, 0}), Vector({2, 1, 3}), Scalar(8)};
    inputs.resize(input_count);
    cases.Add(inputs, {given, axis});
  }
  // Ranges so narrow or so wide that the scale, or the width of the range, overflows.
  const judge::FloatFormat* format = judge::FloatFormatOf(cases.dtype());
  if (format == nullptr) return;
  const judge::Real largest =
      std::min<judge::Real>(format->max(), std::numeric_limits<float>::max());
  for (const judge::Real size : {100 / largest, largest * 0.7L}) {
    const auto bound = static_cast<float>(format->Round(size));
    add(Vector({0, size * 0.3L, size * -0.65L, size}), -bound, bound, 8, {given});
  }
}

void QuantizerGradientCases(CaseSet& cases) {
  for (const Shape& shape : std::vector<Shape>{{kShort}, {2, 3}, {}, {0, 3}}) {
    cases.Add({Data(shape), Data(shape), Scalar(-2), Scalar(3)});
  }
  for (const judge::Real bound : {-2, 3}) {
    const Input input = VectorOf(ValuesAround(bound, cases.dtype()));
    cases.Add({Data(input.shape), input, Scalar(-2), Scalar(3)});
  }
  cases.Add({EdgeData({kLong}), EdgeData({kLong}), Scalar(-2), Scalar(3)});
  const Input lows = Vector({-1, -3, 0}), highs = Vector({2, 1, 3});
  for (const int axis : {0, 1, 2}) {
    const Input data = Data(judge::Inserted({2, 5}, axis, 3));
    cases.Add({data, data, lows, highs}, {{"axis", axis}});
  }
  cases.Add({Data({2}), Data({3}), Scalar(-2), Scalar(3)});
  cases.Add({Data({3}), Data({3}), lows, highs}, {{"axis", 1}});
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
      {"QuantizeAndDequantizeV4", Takes(kData).MayTake(kData, kData, kIndices).Gives(kData),
       kRealFloat, ShapeOfQuantize, RunQuantize, inputs::QuantizerCases,
       Judged(judge::QuantizeAndDequantizeV2Result)},
      {"QuantizeAndDequantizeV4Grad", Takes(kData, kData, kData, kData).Gives(kData, kData, kData),
       kRealFloat, ShapeOfQuantizeGradient, RunQuantizeGradient, inputs::QuantizerGradientCases,
       Judged(judge::QuantizeAndDequantizeGradient)},
  };
}

}  // namespace opcompat::kernels
