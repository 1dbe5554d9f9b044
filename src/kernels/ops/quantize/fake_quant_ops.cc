// Ops that round floats to evenly spaced values, after moving the range so that zero is one of
// them.

#include "kernels/op_family.h"
#include "kernels/ops/quantize/levels.h"

namespace opcompat::kernels {
namespace {

// Where an op finds the ends of its range.
enum class RangeSource { kAttrs, kScalars, kPerChannel };

// The channels are those of the last axis.
Int ChannelAxis(RangeSource source, const Shape& shape) {
  return source == RangeSource::kPerChannel ? RankOf(shape) - 1 : -1;
}

// The bounds of the range are the last two inputs, if they are inputs.
template <RangeSource kSource, bool kIsGradient>
Shapes ShapeOfFakeQuant(const ShapeContext& context) {
  const Int bits = context.node().Int("num_bits", 8);
  if (bits < 2 || bits > 16) throw InvalidInput("num_bits must be 2 to 16, not {}", bits);
  const int least_rank = kSource == RangeSource::kPerChannel ? 1 : 0;
  MaybeShape shape = context.WithRankAtLeast(0, least_rank);
  if (kIsGradient) {
    shape = MergeShapes(shape, context.WithRankAtLeast(1, least_rank),
                        "the shapes of the gradient and the input");
  }
  if (kSource == RangeSource::kAttrs) return {shape};
  Shape channels;
  if (kSource == RangeSource::kPerChannel) channels = {shape ? shape->back() : kUnknownSize};
  channels = ShapeOfBounds(context, context.input_count() - 2, channels);
  return kIsGradient ? Shapes{shape, channels, channels} : Shapes{shape};
}

// For each element: the ends of its moved range, and the distance between its values. A range from
// zero to zero, with which training starts, has no ends and a distance of zero.
struct NudgedGrid {
  Array<Wide> low, high, step;
};

NudgedGrid NudgedGridOf(const KernelContext& context, RangeSource source) {
  const auto bound = [&](const char* attr, std::size_t from_end) -> Array<Wide> {
    if (source == RangeSource::kAttrs) return Array<Wide>::Constant(1, context.node.Float(attr));
    return Load<Wide>(context.inputs[context.inputs.size() - from_end]);
  };
  const Array<Wide> min = bound("min", 2), max = bound("max", 1);
  const Wide steps = std::ldexp(1.0L, static_cast<int>(context.node.Int("num_bits", 8))) -
                     (context.node.Bool("narrow_range", false) ? 2 : 1);
  NudgedGrid grid{min, max, (max - min) / steps};
  for (Int i = 0; i < min.size(); ++i) {
    if (source != RangeSource::kAttrs && min[i] == 0 && max[i] == 0) {
      grid.high[i] = std::numeric_limits<Wide>::infinity();
      grid.low[i] = -grid.high[i];
      continue;
    }
    if (!(min[i] < max[i])) {
      throw InvalidInput("the range from {} to {} is empty", static_cast<double>(min[i]),
                         static_cast<double>(max[i]));
    }
    const Wide below_zero =
        std::clamp(std::round(-min[i] * steps / (max[i] - min[i])), 0.0L, steps);
    grid.low[i] = -below_zero * grid.step[i];
    grid.high[i] = (steps - below_zero) * grid.step[i];
  }
  for (Array<Wide>* values : {&grid.low, &grid.high, &grid.step}) {
    *values = SpreadOverChannels(*values, context.shape(), ChannelAxis(source, context.shape()));
  }
  return grid;
}

Tensors FakeQuantized(const KernelContext& context, RangeSource source) {
  const NudgedGrid grid = NudgedGridOf(context, source);
  Array<Wide> x = Load<Wide>(context.inputs[0]);
  for (Int i = 0; i < x.size(); ++i) {
    const Wide step = grid.step[i];
    x[i] = step == 0 ? 0
                     : step * std::floor(std::clamp(x[i], grid.low[i], grid.high[i]) / step + 0.5L);
  }
  return {Store(x, context.dtype(), context.shape())};
}

// The gradient goes to the input within the range, and outside it to the nearer bound.
Tensors FakeQuantGradients(const KernelContext& context, RangeSource source) {
  const NudgedGrid grid = NudgedGridOf(context, source);
  const Array<Wide> gradient = Load<Wide>(context.inputs[0]), x = Load<Wide>(context.inputs[1]);
  Tensors outputs{Store((x >= grid.low && x <= grid.high).select(gradient, 0), context.dtype(),
                        context.shape())};
  if (source == RangeSource::kAttrs) return outputs;
  Array<Wide> to_min = Array<Wide>::Zero(ProductOf(context.shape(1))), to_max = to_min;
  for (Int i = 0; i < x.size(); ++i) {
    if (x[i] < grid.low[i]) to_min[i % to_min.size()] += gradient[i];
    if (x[i] > grid.high[i]) to_max[i % to_max.size()] += gradient[i];
  }
  outputs.push_back(Store(to_min, context.dtype(), context.shape(1)));
  outputs.push_back(Store(to_max, context.dtype(), context.shape(2)));
  return outputs;
}

template <RangeSource kSource, bool kIsGradient>
Tensors RunFakeQuant(const KernelContext& context) {
  return kIsGradient ? FakeQuantGradients(context, kSource) : FakeQuantized(context, kSource);
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

using kernels::RangeSource;

// The values of a channel are the multiples of `step` by a run of levels that includes zero.
struct FakeQuantChannel {
  Real step = 0;
  // Two runs if the rounding of the range's own end may go either way, else one.
  std::vector<ClosedRange> runs{};
};

// One call of an op of this family, whose data is `input`.
class FakeQuantCall {
 public:
  FakeQuantCall(const Call& call, const Array& input, RangeSource source)
      : input_(input),
        format_(FloatFormatOf(input.dtype)),
        is_per_channel_(source == RangeSource::kPerChannel) {
    if (format_ == nullptr) throw UnspecifiedCall("not a float");
    const std::int64_t bits = call.node.Int("num_bits", 8);
    Require(bits >= 2 && bits <= 16, "num_bits is out of range");
    Require(!is_per_channel_ || input.rank() > 0, "a scalar has no channels");
    const std::size_t count = call.inputs.size();
    const std::vector<ClosedRange> ranges =
        source == RangeSource::kAttrs
            ? std::vector<ClosedRange>{{call.node.Float("min"), call.node.Float("max")}}
            : ChannelRanges(input, is_per_channel_ ? input.rank() - 1 : -1, call[count - 2],
                            call[count - 1]);
    const auto steps =
        static_cast<Real>((1 << bits) - (call.node.Bool("narrow_range", false) ? 2 : 1));
    channels_.reserve(ranges.size());
    for (const ClosedRange range : ranges) {
      const bool is_unset = range.low == 0 && range.high == 0 && source != RangeSource::kAttrs;
      channels_.push_back(is_unset ? FakeQuantChannel{} : ChannelFor(range, steps));
    }
  }

  Array Values() const {
    return Build(input_.dtype, input_.shape, [&](const Index& index) {
      return ValueAt(input_.At(index).real(), channels_[ChannelAt(index)]);
    });
  }

  // For the input, the lower bound and the upper bound.
  Arrays Gradients(const Array& gradient) const {
    Require(gradient.shape == input_.shape, "the gradient must have the shape of the input");
    Arrays outputs = GradientsFor(gradient, false, 0);
    for (const bool takes_last_run : {false, true}) {
      for (const Real stretch : {-1, 1})
        AddChoices(outputs, GradientsFor(gradient, takes_last_run, stretch));
    }
    return outputs;
  }

 private:
  FakeQuantChannel ChannelFor(ClosedRange range, Real steps) const {
    if (!(range.low < range.high) || std::isinf(range.high - range.low))
      throw UnspecifiedCall("the range has no steps");
    FakeQuantChannel channel{(range.high - range.low) / steps};
    const ClosedRange first =
        ClampedLevels(LevelsNear(range.low / channel.step, OperandError(*format_) * steps,
                                 ScalesExactly(channel.step), TieRule::kHalfAwayFromZero),
                      {-steps, 0});
    channel.runs.push_back({first.low, first.low + steps});
    if (first.high != first.low) channel.runs.push_back({first.high, first.high + steps});
    return channel;
  }

  std::size_t ChannelAt(const Index& index) const { return is_per_channel_ ? index.back() : 0; }

  Element ValueAt(Real x, const FakeQuantChannel& channel) const {
    if (channel.runs.empty()) return Exactly(0);
    // Kernels count from the low end of the range, so their errors grow with its width.
    const ClosedRange first = channel.runs.front(), last = channel.runs.back();
    const Real error = OperandError(*format_) * (first.high - first.low);
    const auto value_of = [&](ClosedRange levels) {
      return ValueOfLevels({ClampedLevels(levels, first).low, ClampedLevels(levels, last).high},
                           channel.step, error * channel.step, *format_);
    };
    if (!std::isnan(x))
      return value_of(
          LevelsNear(x / channel.step, error, ScalesExactly(channel.step), TieRule::kHalfUp));
    // Clamping may turn NaN into either end of the range.
    return Either(Either(Exactly(kNan), value_of({-kInfinity, -kInfinity})),
                  value_of({kInfinity, kInfinity}), ToleratedDeviation::kNanConvention);
  }

  // `stretch` says in which direction a kernel's rounding errors move the ends of the range.
  Arrays GradientsFor(const Array& gradient, bool takes_last_run, Real stretch) const {
    std::vector<Summation> below(channels_.size(), Summation(input_.dtype)), above = below;
    const Array passed = Build(input_.dtype, input_.shape, [&](const Index& index) {
      const FakeQuantChannel& channel = channels_[ChannelAt(index)];
      const Real x = input_.At(index).real(), term = gradient.At(index).real();
      if (channel.runs.empty()) return Exactly(term);
      const ClosedRange run = takes_last_run ? channel.runs.back() : channel.runs.front();
      const Real step =
          channel.step * (ScalesExactly(channel.step) ? 1 : 1 + stretch * OperandError(*format_));
      if (x < run.low * step) below[ChannelAt(index)].Add(term);
      if (x > run.high * step) above[ChannelAt(index)].Add(term);
      return GradientWithin(term, x, {run.low * step, run.high * step});
    });
    const auto totals = [&](const std::vector<Summation>& sums) {
      return Build(input_.dtype, is_per_channel_ ? Shape{input_.shape.back()} : Shape{},
                   [&](const Index& index) { return sums[ChannelAt(index)].Sum(); });
    };
    return {passed, totals(below), totals(above)};
  }

  static void AddChoices(Arrays& outputs, const Arrays& others) {
    for (std::size_t output = 0; output < outputs.size(); ++output) {
      for (std::size_t offset = 0; offset < outputs[output].elements.size(); ++offset) {
        Element& element = outputs[output].elements[offset];
        const Element& other = others[output].elements[offset];
        if (other.value != element.value) element = Either(element, other);
      }
    }
  }

  const Array& input_;
  const FloatFormat* format_;
  bool is_per_channel_;
  std::vector<FakeQuantChannel> channels_;
};

Definition FakeQuantDefinition(RangeSource source, bool is_gradient) {
  return [=](const Call& call) -> Arrays {
    if (!is_gradient) return {FakeQuantCall(call, call[0], source).Values()};
    Arrays gradients = FakeQuantCall(call, call[1], source).Gradients(call[0]);
    if (source == RangeSource::kAttrs) gradients.resize(1);
    return gradients;
  };
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

using kernels::RangeSource;

// Makes the calls of one op of the family.
struct FakeQuantSamples {
  RangeSource source;
  bool is_gradient;

  // Every channel gets the same range.
  Sample With(const Input& gradient, const Input& data, float low, float high, Attrs attrs) const {
    std::vector<Input> inputs{data};
    if (is_gradient) inputs.insert(inputs.begin(), gradient);
    if (source == RangeSource::kAttrs) {
      attrs.insert(attrs.end(), {{"min", low}, {"max", high}});
    } else {
      const Shape shape = source == RangeSource::kPerChannel ? Shape{data.shape.back()} : Shape{};
      inputs.insert(inputs.end(), {Constant(shape, low), Constant(shape, high)});
    }
    return {inputs, attrs};
  }

  void Add(CaseSet& cases, const Input& data, float low, float high,
           const Attrs& attrs = {}) const {
    // The first versions of these ops have no attrs but the range.
    if (!std::ranges::all_of(attrs, [&](const Attr& attr) { return cases.Allows(attr); })) return;
    const Sample sample = With(Data(data.shape), data, low, high, attrs);
    cases.Add(sample.inputs, sample.attrs);
  }
};

void AddFakeQuantChannels(CaseSet& cases, bool is_gradient) {
  const auto add = [&](const Shape& shape, const Input& lows, const Input& highs) {
    std::vector<Input> inputs{Data(shape), lows, highs};
    if (is_gradient) inputs.insert(inputs.begin(), Data(shape));
    cases.Add(inputs);
  };
  const Input lows = Vector({-1, 0, -3.3L, 0, 1}), highs = Vector({2.5L, 3, -0.5L, 0, 2});
  for (const Shape& shape : std::vector<Shape>{{5}, {19, 5}, {2, 5, 3, 5}}) add(shape, lows, highs);
  add({5, 4}, lows, highs);
  add({2, 5}, lows, Vector({1, 2}));
}

void AddFakeQuantCases(CaseSet& cases, const FakeQuantSamples& samples) {
  const Attr two_bits{"num_bits", 2}, narrow{"narrow_range", true};
  samples.Add(cases, Data({kShort}), -2.2F, 3);
  samples.Add(cases, Data({2, 3, 2, 5}), -3, 3);
  samples.Add(cases, Data({0, 3}), -1, 2);
  for (const int bits : {2, 5, 16}) {
    samples.Add(cases, Data({3, 19}), -1.3F, 2.1F, {{"num_bits", bits}});
    samples.Add(cases, Data({3, 19}), -1.3F, 2.1F, {{"num_bits", bits}, narrow});
  }
  for (const int bits : {1, 17}) samples.Add(cases, Data({3}), -1, 2, {{"num_bits", bits}});
  // Ranges that do not include zero.
  samples.Add(cases, Data({kShort}), 0.5F, 3);
  samples.Add(cases, Data({kShort}), -3, -0.5F);
  if (samples.source != RangeSource::kAttrs) samples.Add(cases, Data({19}), 0, 0);
  // A step of exactly 1, with values around the ties and the ends of the range.
  std::vector<judge::Number> steps;
  for (const judge::Real point : {-2.0L, -1.5L, -1.0L, -0.5L, 0.5L, 1.0L, 1.5L, 2.0L}) {
    for (const judge::Number value : ValuesAround(point, cases.dtype())) steps.push_back(value);
  }
  for (const float low : {-1.0F, -0.5F, -1.5F})
    samples.Add(cases, VectorOf(steps), low, low + 3, {two_bits});
  samples.Add(cases, Vector({judge::kInfinity, -judge::kInfinity, judge::kNan, 3e38L, -3e38L}), -1,
              2.5F);
  // Ranges whose width overflows, or whose step is as small as a normal number can be.
  for (const float size : {3e38F, 2e-36F}) {
    samples.Add(cases, Vector({0, size * 0.3L, size * -0.65L, size * -1.1L}), size * -0.9F, size);
  }
  if (samples.source == RangeSource::kPerChannel) AddFakeQuantChannels(cases, samples.is_gradient);
  if (!samples.is_gradient) return;
  const Sample mismatched = samples.With(Data({2}), Data({3}), -1, 2, {});
  cases.Add(mismatched.inputs, mismatched.attrs);
  if (samples.source == RangeSource::kAttrs) return;
  for (const judge::Real outside : {-5, 5}) {
    cases.AddLongSums([=](std::int64_t count, judge::Real term) {
      return samples.With(Constant({count, 2}, term), Constant({count, 2}, outside), -1, 2, {});
    });
  }
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {
namespace {

template <RangeSource kSource, bool kIsGradient>
OpSpec FakeQuant(std::string_view name) {
  const std::size_t bounds = kSource == RangeSource::kAttrs ? 0 : 2;
  const ArgRoles args{.inputs = std::vector((kIsGradient ? 2 : 1) + bounds, kData),
                      .outputs = std::vector(kIsGradient ? 1 + bounds : 1, kData)};
  return {name,
          args,
          kRealFloat,
          ShapeOfFakeQuant<kSource, kIsGradient>,
          RunFakeQuant<kSource, kIsGradient>,
          [](inputs::CaseSet& cases) {
            inputs::AddFakeQuantCases(cases, {kSource, kIsGradient});
          },
          Judged(judge::FakeQuantDefinition(kSource, kIsGradient))};
}

}  // namespace

OpSpecs FakeQuantOps() {
  using enum RangeSource;
  return {
      FakeQuant<kAttrs, false>("FakeQuantWithMinMaxArgs"),
      FakeQuant<kAttrs, true>("FakeQuantWithMinMaxArgsGradient"),
      FakeQuant<kScalars, false>("FakeQuantWithMinMaxVars"),
      FakeQuant<kScalars, true>("FakeQuantWithMinMaxVarsGradient"),
      FakeQuant<kPerChannel, false>("FakeQuantWithMinMaxVarsPerChannel"),
      FakeQuant<kPerChannel, true>("FakeQuantWithMinMaxVarsPerChannelGradient"),
  };
}

}  // namespace opcompat::kernels
