// Ops that convert between floats and the quantized dtypes.

#include <limits>

#include "kernels/op_family.h"
#include "kernels/ops/quantize/levels.h"

namespace opcompat::kernels {
namespace {

constexpr Domain kQuantizedOnly{kQuantizeds, 0, "quantized integers"};

// How the attrs of a node lay a range of floats over the levels of a dtype.
struct LevelLayout {
  bool is_scaled = false;
  bool rounds_min_first = false;
  Wide lowest = 0;
  Wide highest = 0;
};

LevelLayout LevelLayoutOf(const OpNode& node, pb::DataType dtype) {
  const std::string mode = Choice(node, "mode", {"MIN_COMBINED", "MIN_FIRST", "SCALED"});
  const IntegerFormat format = IntegerFormatOf(dtype).value();
  const bool is_narrow = mode == "SCALED" && node.Bool("narrow_range", false);
  return {mode == "SCALED", mode == "MIN_FIRST",
          static_cast<Wide>(LowestOf(format) + (is_narrow ? 1 : 0)),
          static_cast<Wide>(HighestOf(format))};
}

Shapes ShapeOfQuantizeV2(const ShapeContext& context) {
  const Shape range =
      ShapeOfBounds(context, 1, ShapeOfChannels(context.shape(0), context.node().Int("axis", -1)));
  return {context.shape(0), range, range};
}

Shapes ShapeOfDequantize(const ShapeContext& context) {
  const OpNode& node = context.node();
  if (node.Type("dtype", pb::DT_FLOAT) == pb::DT_BFLOAT16 &&
      node.String("mode") != "MIN_COMBINED") {
    throw InvalidInput("a bfloat16 output needs the mode MIN_COMBINED");
  }
  return {ShapeOfQuantizeV2(context).front()};
}

// Widens the range from `min` to `max` to the one that is used. Returns the scale: the number of
// levels in a distance of 1.
Wide FitRange(Wide& min, Wide& max, const LevelLayout& layout, Wide least_width) {
  if (!(min <= max)) {
    throw InvalidInput("the range from {} to {} is empty", static_cast<double>(min),
                       static_cast<double>(max));
  }
  const Wide width = least_width * std::max({1.0L, std::abs(min), std::abs(max)});
  min = std::min(min, 0.0L);
  max = std::max({max, min + width, 0.0L});
  if (!layout.is_scaled) return (layout.highest - layout.lowest) / (max - min);
  constexpr Wide kUnbounded = std::numeric_limits<float>::max();
  const bool is_bounded_below = layout.lowest * min > 0;
  Wide scale =
      max > 0 ? layout.highest / max : (is_bounded_below ? layout.lowest / min : kUnbounded);
  if (is_bounded_below) scale = std::min(scale, layout.lowest / min);
  min = layout.lowest / scale;
  max = layout.highest / scale;
  return scale;
}

Tensors RunQuantizeV2(const KernelContext& context) {
  const OpNode& node = context.node;
  const LevelLayout layout = LevelLayoutOf(node, context.dtype());
  const bool rounds_to_even =
      Choice(node, "round_mode", {"HALF_AWAY_FROM_ZERO", "HALF_TO_EVEN"}) == "HALF_TO_EVEN";
  const auto round = [=](Wide x) { return rounds_to_even ? std::nearbyint(x) : std::round(x); };
  Array<Wide> mins = Load<Wide>(context.inputs[1]), maxes = Load<Wide>(context.inputs[2]);
  Array<Wide> scales(mins.size());
  for (Int i = 0; i < mins.size(); ++i) {
    scales[i] = FitRange(mins[i], maxes[i], layout, node.Float("ensure_minimum_range", 0.01F));
  }
  const Int axis = node.Int("axis", -1);
  const Array<Wide> scale = SpreadOverChannels(scales, context.shape(), axis);
  const Array<Wide> offset = SpreadOverChannels(mins * scales, context.shape(), axis);
  Array<Wide> x = Load<Wide>(context.inputs[0]) * scale;
  for (Int i = 0; i < x.size(); ++i) {
    if (layout.rounds_min_first) {
      x[i] = round(x[i]) - round(offset[i]) + layout.lowest;
    } else {
      x[i] = round(layout.is_scaled ? x[i] : x[i] - offset[i] + layout.lowest);
    }
    x[i] = std::clamp(x[i], layout.lowest, layout.highest);
  }
  return {Store(x, context.dtype(), context.shape()),
          Store(mins, context.dtype(1), context.shape(1)),
          Store(maxes, context.dtype(2), context.shape(2))};
}

Tensors RunDequantize(const KernelContext& context) {
  const LevelLayout layout = LevelLayoutOf(context.node, context.inputs[0].dtype);
  const auto bound = [&](int input) {
    return SpreadOverChannels(Load<Wide>(context.inputs[input]), context.shape(),
                              context.node.Int("axis", -1));
  };
  const Array<Wide> min = bound(1), max = bound(2);
  Array<Wide> x = Load<Wide>(context.inputs[0]);
  for (Int i = 0; i < x.size(); ++i) {
    if (layout.is_scaled) {
      const Wide step = max[i] / layout.highest;
      x[i] *= layout.lowest < 0 ? std::max(step, min[i] / layout.lowest) : step;
    } else {
      const Wide step = (max[i] - min[i]) / (layout.highest - layout.lowest);
      const Wide first =
          layout.rounds_min_first && step != 0 ? std::round(min[i] / step) * step : min[i];
      x[i] = first + (x[i] - layout.lowest) * step;
    }
  }
  return {Store(x, context.dtype(), context.shape())};
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

// The ranges of these ops are floats, and so are a kernel's steps.
const FloatFormat& RangeFormat() { return *FloatFormatOf(pb::DT_FLOAT); }

// A call of either op, whose quantized side has the dtype `dtype`.
struct Conversion {
  Conversion(const Call& call, pb::DataType dtype)
      : mode(call.node.String("mode")),
        axis(call.node.Int("axis", -1)),
        levels{IntegerRangeOf(dtype).lowest, IntegerRangeOf(dtype).highest},
        ranges(ChannelRanges(call[0], axis, call[1], call[2])) {
    if (mode == "SCALED" && call.node.Bool("narrow_range", false)) levels.low += 1;
  }

  ClosedRange RangeAt(const Index& index) const { return ranges[axis < 0 ? 0 : index[axis]]; }

  // The distance between the values of two levels.
  Real StepOf(ClosedRange range) const {
    if (mode != "SCALED") return (range.high - range.low) / (levels.high - levels.low);
    const Real step = range.high / levels.high;
    return levels.low < 0 ? std::max(step, range.low / levels.low) : step;
  }

  std::string mode;
  std::int64_t axis;
  ClosedRange levels;
  std::vector<ClosedRange> ranges;
};

// The ranges come to include zero, and to be at least as wide as the attr says.
Conversion QuantizingOf(const Call& call) {
  Conversion conversion(call, call.node.Type("T"));
  const Real least = call.node.Float("ensure_minimum_range", 0.01F);
  for (ClosedRange& range : conversion.ranges) {
    Require(range.low <= range.high, "the range is empty");
    const Real low = std::fmin(range.low, 0), size = std::fmax(-range.low, range.high);
    range = {low, std::fmax(std::fmax(range.high, 0), low + least * std::fmax(size, 1))};
    const Real step = conversion.StepOf(range);
    if (!(step > 0) || std::isinf(step)) throw UnspecifiedCall("the range has no steps");
  }
  return conversion;
}

// The levels that are right for the input at `index`.
ClosedRange RightLevels(const Call& call, const Conversion& conversion, const Index& index) {
  const Real x = call[0].At(index).real(), lowest = conversion.levels.low;
  const ClosedRange range = conversion.RangeAt(index);
  const Real step = conversion.StepOf(range);
  const bool is_to_even = call.node.String("round_mode", "") == "HALF_TO_EVEN";
  const auto near = [&](Real scaled, Real size) {
    return LevelsNear(scaled, OperandError(RangeFormat()) * size, ScalesExactly(step),
                      is_to_even ? TieRule::kHalfToEven : TieRule::kHalfAwayFromZero);
  };
  // The spacing of floats at the highest level, in whole levels. It is 0 for a dtype of fewer than
  // 32 bits.
  const Real float_spacing = std::floor(RangeFormat().epsilon() * conversion.levels.high);
  ClosedRange levels = near(x / step, std::abs(x / step));
  if (conversion.mode == "MIN_FIRST") {
    const ClosedRange first = near(range.low / step, -range.low / step);
    levels = {levels.low - first.high + lowest - float_spacing,
              levels.high - first.low + lowest + float_spacing};
  } else if (conversion.mode == "MIN_COMBINED") {
    levels = near((x - range.low) / step + lowest, conversion.levels.high - lowest);
  }
  const Real highest = conversion.levels.high;
  return {std::clamp(levels.low, lowest, highest - float_spacing),
          std::clamp(levels.high, lowest + float_spacing, highest)};
}

Arrays QuantizedTensor(const Call& call) {
  const Conversion conversion = QuantizingOf(call);
  const Array output = Build(call.node.Type("T"), call[0].shape, [&](const Index& index) {
    if (std::isnan(call[0].At(index).real())) return Unspecified();
    const ClosedRange levels = RightLevels(call, conversion, index);
    if (levels.high - levels.low > 1) return Element{.bound = Bound::kByLaw};
    return levels.low == levels.high ? Exactly(levels.low)
                                     : Either(Exactly(levels.low), Exactly(levels.high));
  });
  const auto bound = [&](Real ClosedRange::*end) {
    return Build(call[1].dtype, call[1].shape, [&](const Index& index) {
      const ClosedRange range = conversion.ranges[index.empty() ? 0 : index[0]];
      const Real value = conversion.mode == "SCALED"
                             ? conversion.levels.*end * conversion.StepOf(range)
                             : range.*end;
      return Element{value, Bound::kApproximate, 2, range.high - range.low};
    });
  };
  return {output, bound(&ClosedRange::low), bound(&ClosedRange::high)};
}

// A float has fewer digits than a qint32, so many levels are right.
void RequireRightLevels(const Call& call, const Arrays& outputs) {
  const Conversion conversion = QuantizingOf(call);
  ForEachIndex(call[0].shape, [&](const Index& index) {
    const ClosedRange levels = RightLevels(call, conversion, index);
    const Real got = outputs[0].At(index).real();
    if (got < levels.low || got > levels.high) {
      throw LawBroken("{} becomes {:.0f}, and not a level from {:.0f} to {:.0f}",
                      static_cast<float>(call[0].At(index).real()), got, levels.low, levels.high);
    }
  });
}

Array DequantizedTensor(const Call& call) {
  const Conversion conversion(call, call[0].dtype);
  const pb::DataType dtype = call.node.Type("dtype", pb::DT_FLOAT);
  Require(dtype != pb::DT_BFLOAT16 || conversion.mode == "MIN_COMBINED",
          "bfloat16 needs MIN_COMBINED");
  return Build(dtype, call[0].shape, [&](const Index& index) {
    const ClosedRange range = conversion.RangeAt(index), levels = conversion.levels;
    const Real level = call[0].At(index).real(), step = conversion.StepOf(range);
    if (conversion.mode == "SCALED") return Element{level * step, Bound::kApproximate};
    const FloatFormat& format = *FloatFormatOf(dtype);
    const Real error = OperandError(RangeFormat()) * (std::abs(range.low) + std::abs(range.high));
    const Real weight = (level - levels.low) / (levels.high - levels.low);
    Element between = WithExtraError(
        {std::lerp(range.low, range.high, weight), Bound::kApproximate}, error, format);
    if (conversion.mode != "MIN_FIRST" || !(step > 0)) return between;
    // The docs start from the low bound itself. TensorFlow rounds it to a level, as QuantizeV2
    // does.
    const ClosedRange first =
        LevelsNear(range.low / step, error / step, ScalesExactly(step), TieRule::kHalfAwayFromZero);
    const Real count = level - levels.low;
    return Either(ValueOfLevels({first.low + count, first.high + count}, step, error, format),
                  between);
  });
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

// Each mode that this version of the op has, alone and with `narrow_range`.
std::vector<Attrs> QuantizingModes(const CaseSet& cases) {
  std::vector<Attrs> modes;
  for (const char* name : {"MIN_COMBINED", "MIN_FIRST", "SCALED"}) {
    const Attr mode{"mode", name}, narrow{"narrow_range", true};
    if (cases.Allows(mode)) modes.push_back({mode});
    if (cases.Allows(mode) && cases.Allows(narrow)) modes.push_back({mode, narrow});
  }
  return modes;
}

void AddIfAllowed(CaseSet& cases, const std::vector<Input>& inputs, Attrs attrs,
                  const Attr& extra) {
  attrs.push_back(extra);
  if (cases.Allows(extra)) cases.Add(inputs, attrs);
}

// The cases of both ops in one mode, for data of that fill.
void AddConversionCases(CaseSet& cases, const Attrs& mode, Fill fill) {
  for (const Shape& shape : std::vector<Shape>{{kShort}, {2, 3}, {}, {0, 3}}) {
    cases.Add({Data(shape, fill), Scalar(-2.2L), Scalar(3.1L)}, mode);
  }
  cases.Add({Data({19}, fill), Scalar(-3.7L), Scalar(1)}, mode);
  cases.Add({Data({19}, fill), Scalar(1), Scalar(3)}, mode);
  cases.Add({Data({19}, fill), Scalar(2), Scalar(2)}, mode);
  const Input lows = Vector({-1, -3.3L, 0}), highs = Vector({2.5L, 1, 3});
  for (const int axis : {0, 1, 2}) {
    AddIfAllowed(cases, {Data(judge::Inserted({2, 5}, axis, 3), fill), lows, highs}, mode,
                 {"axis", axis});
  }
  AddIfAllowed(cases, {Data({3, 2}), lows, highs}, mode, {"axis", 1});
}

void QuantizeV2Cases(CaseSet& cases) {
  const judge::IntegerRange levels = judge::IntegerRangeOf(cases.node().Type("T"));
  // With this range the step is exactly 1, if a float holds its ends.
  const std::vector<Input> ties{Vector({-7.5L, -2.5L, -1.5L, -0.5L, 0.5L, 1.5L, 2.5L, 100.5L}),
                                Scalar(levels.lowest), Scalar(levels.highest)};
  for (const Attrs& mode : QuantizingModes(cases)) {
    AddConversionCases(cases, mode, Fill::kOrdinary);
    cases.Add(ties, mode);
    cases.Add({VectorOf(EdgeValues(cases.dtype())), Scalar(-1), Scalar(3)}, mode);
    cases.Add({Data({19}), Scalar(-3), Scalar(-1)}, mode);
    const std::vector<Input> tiny{Vector({0, 1e-4L, 9e-4L, 3e-3L, 1}), Scalar(0), Scalar(1e-3L)};
    cases.Add(tiny, mode);
    for (const float least : {0.0F, 2.0F})
      AddIfAllowed(cases, tiny, mode, {"ensure_minimum_range", least});
    // The width of this range overflows.
    cases.Add({Vector({0, 1e38L, -1.3e38L}), Scalar(-2e38L), Scalar(3e38L)}, mode);
    cases.Add({Data({3}), Scalar(1), Scalar(-1)}, mode);
  }
  if (const Attr scaled{"mode", "SCALED"}; cases.Allows(scaled))
    AddIfAllowed(cases, ties, {scaled}, {"round_mode", "HALF_TO_EVEN"});
}

void DequantizeCases(CaseSet& cases) {
  const Input edges = VectorOf(EdgeValues(cases.dtype()));
  for (const Attrs& mode : QuantizingModes(cases)) {
    AddConversionCases(cases, mode, Fill::kWide);
    cases.Add({edges, Scalar(-1), Scalar(3)}, mode);
    // The width of this range overflows.
    cases.Add({edges, Scalar(-2e38L), Scalar(3e38L)}, mode);
  }
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs QuantizedDtypeOps() {
  return {
      {"QuantizeV2", Takes(kFloating, kFloating, kFloating).Gives(kData, kFloating, kFloating),
       kQuantizedOnly, ShapeOfQuantizeV2, RunQuantizeV2, inputs::QuantizeV2Cases,
       Judged(judge::QuantizedTensor, judge::RequireRightLevels)},
      {"Dequantize", Takes(kData, kFloating, kFloating).Gives(kFloating), kQuantizedOnly,
       ShapeOfDequantize, RunDequantize, inputs::DequantizeCases, Judged(judge::DequantizedTensor)},
  };
}

}  // namespace opcompat::kernels
