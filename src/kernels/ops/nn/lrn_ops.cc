// Local response normalization, which scales each value by the squares of the channels near it.

#include "kernels/judge/inexact.h"
#include "kernels/op_family.h"

namespace opcompat::kernels {
namespace {

Shapes ShapeOfLrn(const ShapeContext& context) {
  AtLeast(context.node().Int("depth_radius"), 0, "attr 'depth_radius'");
  return {MergeShapes(context.WithRank(0, 4), ShapeOfEqualInputs(context)[0], "the inputs")};
}

// The sum over the window of channels around each element.
Array<Wide> ChannelWindowSums(const KernelContext& context, const Array<Wide>& values) {
  const Int depth = context.shape().back();
  const Int radius = std::min(context.node.Int("depth_radius"), depth);
  Array<Wide> sums(values.size());
  for (Int start = 0; start < values.size(); start += depth) {
    for (Int i = 0; i < depth; ++i) {
      const Int first = std::max<Int>(i - radius, 0), end = std::min(i + radius + 1, depth);
      const bool repeats_window = i > 0 && first == 0 && i + radius >= depth;
      sums[start + i] =
          repeats_window ? sums[start + i - 1] : values.segment(start + first, end - first).sum();
    }
  }
  return sums;
}

Array<Wide> LrnNorms(const KernelContext& context, const Array<Wide>& x) {
  const Wide bias = context.node.Float("bias"), alpha = context.node.Float("alpha");
  return bias + alpha * ChannelWindowSums(context, x.square());
}

Array<Wide> LrnFactors(const KernelContext& context, const Array<Wide>& norms) {
  const Wide beta = context.node.Float("beta");
  return norms.unaryExpr([=](Wide norm) { return std::pow(norm, -beta); });
}

Tensors RunLrn(const KernelContext& context) {
  const Array<Wide> x = Load<Wide>(context.inputs[0]);
  return {Store(x * LrnFactors(context, LrnNorms(context, x)), context.dtype(), context.shape())};
}

Tensors RunLrnGradient(const KernelContext& context) {
  const Array<Wide> dy = Load<Wide>(context.inputs[0]), x = Load<Wide>(context.inputs[1]);
  const Array<Wide> norms = LrnNorms(context, x);
  const Wide factor = Wide{2} * context.node.Float("alpha") * context.node.Float("beta");
  const Array<Wide> through_norms =
      ChannelWindowSums(context, dy * Load<Wide>(context.inputs[2]) / norms);
  return {Store(dy * LrnFactors(context, norms) - factor * x * through_norms, context.dtype(),
                context.shape())};
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

Inexacts NormalizedLocally(Computation& computation, const OpNode& node, const Shape& shape,
                           const Inexacts& x) {
  Require(shape.size() == 4, "the input must have rank 4");
  Require(node.Int("depth_radius") >= 0, "the radius is negative");
  const std::int64_t depth = shape[3], radius = std::min(node.Int("depth_radius"), depth);
  const Inexact bias = computation.Attribute(node.Float("bias"));
  const Inexact alpha = computation.Attribute(node.Float("alpha"));
  const Real beta = node.Float("beta");
  Inexacts squares, y;
  squares.reserve(x.size());
  for (const Inexact& value : x) squares.push_back(value * value);
  // A window that spans a pixel is summed once for all of its channels.
  std::pair<std::int64_t, std::int64_t> summed;
  Inexact divisor;
  for (std::int64_t at = 0; at < std::ssize(x); ++at) {
    const std::int64_t pixel = at - at % depth;
    const std::pair window(std::max(pixel, at - radius), std::min(pixel + depth, at + radius + 1));
    if (std::exchange(summed, window) != window) {
      const Inexacts terms(squares.begin() + window.first, squares.begin() + window.second);
      divisor = (bias + alpha * computation.Sum(terms)).Power(beta);
    }
    y.push_back(x[at] / divisor);
  }
  return y;
}

Array LocalResponseNormalization(const Call& call) {
  const Array& x = call[0];
  Computation computation(x.dtype);
  return ArrayOfInexacts(
      x.dtype, x.shape,
      NormalizedLocally(computation, call.node, x.shape, computation.Constants(x)));
}

Array LocalResponseGradient(const Call& call) {
  const Array &dy = call[0], &image = call[1], &saved = call[2];
  Require(dy.shape == image.shape && saved.shape == image.shape, "the shapes differ");
  Computation computation(image.dtype);
  const Inexacts x = computation.Variables(image);
  const Inexacts y = NormalizedLocally(computation, call.node, image.shape, x);
  for (std::size_t at = 0; at < y.size(); ++at) {
    if (!y[at].Admits(saved.elements[at].real()))
      throw UnspecifiedCall("output_image is not the output for input_image");
    computation.AddGradient(y[at], dy.elements[at].real());
  }
  computation.Backpropagate();
  return ArrayOfInexacts(image.dtype, image.shape, computation.GradientsOf(x));
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

struct LrnSetting {
  Attrs AsAttrs() const {
    return {{"depth_radius", radius}, {"bias", bias}, {"alpha", alpha}, {"beta", beta}};
  }

  int radius = 5;
  float bias = 1, alpha = 1, beta = 0.5F;
};

// A call of LRN, or of its gradient with `upstream` and the output that belongs to `image`.
Sample LrnSample(const OpNode& node, const Tensor& image, const LrnSetting& setting,
                 const Input& upstream) {
  const Input input{image.shape, image};
  if (node.op->input_arg_size() == 1) return {{input}, setting.AsAttrs()};
  const AttrMap attrs{{"depth_radius", IntAttr(setting.radius)},
                      {"bias", FloatAttr(setting.bias)},
                      {"alpha", FloatAttr(setting.alpha)},
                      {"beta", FloatAttr(setting.beta)}};
  const Tensor output = judge::TensorOf(judge::ResultOf("LRN", attrs, {judge::ArrayOf(image)})[0]);
  return {{upstream, input, {image.shape, output}}, setting.AsAttrs()};
}

Tensor LrnPixel(pb::DataType dtype, const std::vector<judge::Number>& channels) {
  return TensorWith(dtype, {1, 1, 1, std::ssize(channels)}, channels).value();
}

void LrnCases(CaseSet& cases) {
  const pb::DataType dtype = cases.dtype();
  const judge::FloatFormat& format = *judge::FloatFormatOf(dtype);
  const auto add = [&](const Tensor& image, const LrnSetting& setting) {
    const Sample sample = LrnSample(cases.node(), image, setting, Data(image.shape));
    cases.Add(sample.inputs, sample.attrs);
  };
  const auto ordinary = [&](const Shape& shape) {
    return RandomTensor(dtype, shape, Fill::kOrdinary, cases.random());
  };
  add(ordinary({1, 2, 2, 19}), {});
  add(ordinary({0, 2, 2, 3}), {});
  add(ordinary({1, 1, 2, 3}), {.radius = 0});
  for (const float beta : {0.5F, 0.75F, 1.0F})
    add(ordinary({2, 1, 2, 5}), {.radius = 1, .bias = 2, .alpha = 0.25F, .beta = beta});

  // One value stands out: it hides the others in a running sum, or its square overflows, or it is
  // not finite. It must not affect the channels outside its window, however many there are.
  for (const judge::Real outlier : {4 / std::sqrt(format.epsilon()), 2 * std::sqrt(format.max()),
                                    judge::kInfinity, judge::kNan}) {
    for (const std::int64_t depth : {std::int64_t{9}, kLong}) {
      std::vector<judge::Number> channels(depth);
      for (judge::Number& value : channels) value = cases.random().Between(0.5L, 1);
      channels[2] = outlier;
      add(LrnPixel(dtype, channels), {.radius = 1});
    }
  }
  // Without a bias, squares that underflow decide the result.
  const judge::Real tiny = std::sqrt(format.min_normal() * format.epsilon()) / 4;
  add(LrnPixel(dtype, {tiny, 2 * tiny, -tiny}), {.bias = 0});

  // A kernel may take time and memory for each pair of channels, so fewer and larger terms stand in
  // for the longest sums.
  cases.AddLongSums([node = cases.node(), dtype](std::int64_t count, judge::Real term) {
    const std::int64_t depth = count <= kManyOnes ? count : kShort;
    const judge::Real value = term * std::sqrt(static_cast<judge::Real>(count) / depth);
    const Tensor image = LrnPixel(dtype, std::vector<judge::Number>(depth, value));
    return LrnSample(node, image, {.radius = static_cast<int>(depth), .alpha = 0x1p-10F},
                     Constant(image.shape, 1));
  });
  cases.Add(std::vector<Input>(cases.node().op->input_arg_size(), Data({2, 3})));
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs LrnOps() {
  return {
      {"LRN", Takes(kData).Gives(kData), kRealFloat, ShapeOfLrn, RunLrn, inputs::LrnCases,
       Judged(judge::LocalResponseNormalization)},
      {"LRNGrad", Takes(kData, kData, kData).Gives(kData), kRealFloat, ShapeOfLrn, RunLrnGradient,
       inputs::LrnCases, ByLaw(judge::LocalResponseGradient)},
  };
}

}  // namespace opcompat::kernels
