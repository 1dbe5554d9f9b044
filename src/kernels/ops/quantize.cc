#include <cmath>
#include <limits>
#include <string_view>

#include "kernels/core/arrays.h"
#include "kernels/core/take.h"
#include "kernels/ops/families.h"

// One kernel serves all versions of QuantizeAndDequantize: the range and the number of bits are
// inputs where the OpDef has such inputs, and attrs otherwise.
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

OpSpecs QuantizeOps() {
  return {
      {"QuantizeAndDequantize", Takes(kData).MayTake(kData, kData, kIndices).Gives(kData),
       kRealFloat, ShapeOfQuantize, RunQuantize},
      {"QuantizeAndDequantizeV2", Takes(kData).MayTake(kData, kData, kIndices).Gives(kData),
       kRealFloat, ShapeOfQuantize, RunQuantize},
      {"QuantizeAndDequantizeV3", Takes(kData).MayTake(kData, kData, kIndices).Gives(kData),
       kRealFloat, ShapeOfQuantize, RunQuantize},
  };
}

}  // namespace opcompat::kernels
