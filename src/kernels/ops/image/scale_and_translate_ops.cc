// Resampling with a choice of filters, at any scale and offset, and its gradient.

#include <boost/math/special_functions/sin_pi.hpp>
#include <numbers>

#include "kernels/core/algorithms/image_layout.h"
#include "kernels/op_family.h"
#include "kernels/ops/image/axis_weights.h"
#include "kernels/ops/image/image_cases.h"
#include "kernels/ops/image/taps.h"

namespace opcompat::kernels {
namespace {

template <ShapeFunction kInfer>
Shapes CheckingScaleAndTranslation(const ShapeContext& context) {
  for (const int input : {2, 3}) {
    MergeSizes(context.WithRank(input, 1)[0], 2,
               "the length of " + context.Name(input) + " and the axes of an image");
  }
  return kInfer(context);
}

struct ImageFilter {
  Wide radius;
  // For a distance from 0 to the radius.
  Wide (*weight)(Wide distance);
};

template <int kLobes>
Wide Lanczos(Wide x) {
  const Wide angle = std::numbers::pi_v<Wide> * x;
  return x == 0 ? 1 : kLobes * std::sin(angle) * std::sin(angle / kLobes) / (angle * angle);
}

Wide MitchellCubic(Wide x) {
  return (x < 1 ? (21 * x - 36) * x * x + 16 : ((-7 * x + 36) * x - 60) * x + 32) / 18;
}

ImageFilter FilterOf(const OpNode& node) {
  const std::string name = Choice(node, "kernel_type",
                                  {"lanczos3", "lanczos1", "lanczos5", "gaussian", "box",
                                   "triangle", "keyscubic", "mitchellcubic"});
  if (name == "lanczos1") return {1, Lanczos<1>};
  if (name == "lanczos3") return {3, Lanczos<3>};
  if (name == "lanczos5") return {5, Lanczos<5>};
  if (name == "gaussian") return {1.5L, [](Wide x) { return x < 1.5L ? std::exp(-2 * x * x) : 0; }};
  if (name == "box") return {0.5L, [](Wide x) { return x < 0.5L ? 1 : 0.5L; }};
  if (name == "triangle") return {1, [](Wide x) { return 1 - x; }};
  if (name == "keyscubic") return {2, [](Wide x) { return CubicConvolution(x, -0.5L); }};
  return {2, MitchellCubic};
}

// A pixel whose centre is outside the source has no weights, and is zero.
AxisWeights FilterWeights(const KernelContext& context, int axis, Int from, Int to) {
  const ImageFilter filter = FilterOf(context.node);
  const Wide scale = Load<Wide>(context.inputs[2])[axis - kHeight];
  const Wide translation = Load<Wide>(context.inputs[3])[axis - kHeight];
  if (!(scale > 0) || !std::isfinite(scale + translation)) {
    throw InvalidInput("a scale must be positive and finite, and a translation finite");
  }
  const Wide squeeze = context.node.Bool("antialias", true) ? std::min<Wide>(scale, 1) : 1;
  const Wide reach = filter.radius / squeeze, last = static_cast<Wide>(from - 1);
  AxisWeights weights{from, to};
  for (Int pixel = 0; pixel < to; ++pixel) {
    const Wide center = (static_cast<Wide>(pixel) + 0.5L - translation) / scale - 0.5L;
    if (center < -0.5L || center > last + 0.5L) continue;
    const auto first = static_cast<Int>(std::max<Wide>(std::ceil(center - reach), 0));
    Array<Wide> span(static_cast<Int>(std::min(std::floor(center + reach), last)) - first + 1);
    for (Int i = 0; i < span.size(); ++i) {
      span[i] = filter.weight(std::abs(static_cast<Wide>(first + i) - center) * squeeze);
    }
    weights.AddNormalized(pixel, first, span);
  }
  return weights;
}

template <bool kIsGradient>
Tensors RunScaleAndTranslate(const KernelContext& context) {
  const Tensor& input = context.inputs[0];
  const auto along = [&](int axis) {
    const Int from = input.shape[axis], to = context.shape()[axis];
    return kIsGradient ? FilterWeights(context, axis, to, from).Transpose()
                       : FilterWeights(context, axis, from, to);
  };
  return {
      Store(ResamplePixels(Load<Wide>(input), along(kHeight), along(kWidth), input.shape[kDepth]),
            context.dtype(), context.shape())};
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

// The filters need no constant factor, since their weights are normalized.
struct FilterShape {
  Real radius;
  std::function<Real(Real distance)> inside;
  // The value at the radius itself.
  Real at_radius = 0;
};

Real NormalizedSinc(Real x) {
  return x == 0 ? 1 : boost::math::sin_pi(x) / (std::numbers::pi_v<Real> * x);
}

Real CubicBSpline(Real x) {
  const auto cube = [](Real t) { return t > 0 ? t * t * t : 0; };
  return (cube(2 - x) - 4 * cube(1 - x)) / 6;
}

FilterShape FilterNamed(const std::string& name) {
  for (const int lobes : {1, 3, 5}) {
    if (name != "lanczos" + std::to_string(lobes)) continue;
    const Real radius = lobes;
    return {radius, [=](Real x) { return NormalizedSinc(x) * NormalizedSinc(x / radius); }};
  }
  constexpr Real kSigma = 0.5L;
  if (name == "gaussian") {
    return {3 * kSigma, [](Real x) { return std::exp(-std::pow(x / kSigma, 2) / 2); }};
  }
  if (name == "box") return {0.5L, [](Real) { return 2.0L; }, 1};
  if (name == "triangle") return {1, [](Real x) { return 1 - x; }};
  if (name == "keyscubic") return {2, [](Real x) { return HermiteKernel(x, -0.5L); }};
  if (name != "mitchellcubic") throw UnspecifiedCall("an unknown filter");
  return {2, [](Real x) { return CubicBSpline(x) + 2 * HermiteKernel(x, -0.5L); }};
}

// `center` has whole numbers at the edges of pixels. The filter is stretched by `width`.
TapChoices FilterTaps(const FilterShape& filter, FloatResult center, FloatResult width,
                      std::int64_t size) {
  center = KeptNearImage(center, size);
  const Real reach = filter.radius * width.value, end = static_cast<Real>(size);
  // A pixel this near the radius may be on it, and twice this shift puts it on either side.
  const Real doubt = center.error + filter.radius * width.error;
  const FilterAccuracy accuracy{.slope = 4 / width.value, .roundings = 16 + std::min(reach, end)};
  return TapsNear({center.value, 2 * doubt}, accuracy, [&](Real position) {
    WeightsByPixel weights;
    if (position < 0 || position > end) return weights;
    const auto first = static_cast<std::int64_t>(std::max<Real>(position - reach - 1, 0));
    for (std::int64_t pixel = first; pixel < size; ++pixel) {
      const Real offset = static_cast<Real>(pixel) + 0.5L - position, distance = std::abs(offset);
      if (offset > reach + doubt) break;
      if (std::abs(distance - reach) <= doubt) {
        weights[pixel] = filter.at_radius;
      } else if (distance < reach) {
        weights[pixel] = filter.inside(distance / width.value);
      }
    }
    return NormalizedWeights(std::move(weights));
  });
}

TapsOfAxis ScaleAndTranslateTaps(const Call& call) {
  if (call[2].shape != Shape{2} || call[3].shape != Shape{2}) throw UnspecifiedCall("not two axes");
  return [&call](int axis, std::int64_t from, std::int64_t to) {
    const FilterShape filter = FilterNamed(call.node.String("kernel_type", "lanczos3"));
    const Real scale = call[2].elements[axis].real(), shift = call[3].elements[axis].real();
    if (!(scale > 0 && std::isfinite(scale + shift))) throw UnspecifiedCall("no such transform");
    const FloatResult step = FloatResult(1.0L) / scale;
    const FloatResult width = call.node.Bool("antialias", true) && scale < 1 ? step : 1.0L;
    AxisTaps taps(to);
    for (std::int64_t pixel = 0; pixel < to; ++pixel) {
      taps[pixel] =
          FilterTaps(filter, (FloatResult(pixel) + 0.5L) * step - shift * step, width, from);
    }
    return taps;
  };
}

Array ScaleAndTranslate(const Call& call) {
  return ResampledImages(call[0], IntegerVector(call[1]), ScaleAndTranslateTaps(call));
}

Array ScaleAndTranslateGrad(const Call& call) {
  return ResamplingGradient(call[0], call[1].dtype, call[1].shape, ScaleAndTranslateTaps(call));
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

template <bool kIsGradient>
void ScaleAndTranslateCases(CaseSet& cases) {
  // `data` is the images or the gradient, and the result has this height and width.
  const auto sample = [](const Input& data, std::int64_t height, std::int64_t width,
                         const Input& scale, const Input& translation, const Attrs& attrs) {
    const Input result = kIsGradient ? Data({data.shape[0], height, width, data.shape[3]})
                                     : SizesInput({height, width});
    return Sample{{data, result, scale, translation}, attrs};
  };
  const auto add = [&](const Input& data, std::int64_t height, std::int64_t width,
                       const Input& scale, const Input& translation, const Attrs& attrs = {}) {
    const Sample made = sample(data, height, width, scale, translation, attrs);
    cases.Add(made.inputs, made.attrs);
  };
  add(Data({2, 3, 4, 3}), 2, 3, Vector({0.7L, 0.9L}), Vector({0.1L, -0.2L}));
  for (const char* filter : {"lanczos1", "lanczos3", "lanczos5", "gaussian", "box", "triangle",
                             "keyscubic", "mitchellcubic"}) {
    for (const bool antialias : {true, false}) {
      const Attrs attrs{{"kernel_type", filter}, {"antialias", antialias}};
      add(Data({1, 2, 7, 1}), 3, 4, Vector({1.7L, 0.37L}), Vector({-0.3L, 0.9L}), attrs);
      // Pixels at the centre of the filter and at its radius, and centres on the image's edges.
      add(Data({1, 2, 5, 1}), 2, 4, Vector({1, 0.5L}), Vector({0.5L, 0.25L}), attrs);
    }
    // Pixels next to the centre of the filter, where a quotient of sines is 0 / 0.
    add(Data({1, 2, 3, 1}), 2, 3, Vector({1, 1}), Vector({0x1p-10L, -0x1p-20L}),
        {{"kernel_type", filter}});
  }
  const Input origin = Vector({0, 0});
  for (const Input& data : HardImages(cases.dtype(), {1, 2, 4, 1})) {
    add(data, 2, 4, Vector({1, 0.75L}), origin, {{"kernel_type", "triangle"}});
  }
  add(Data({1, 1, 2, 19}), 1, 2, Vector({1, 1.25L}), origin);
  add(Data({1, 2, 2, 1}), 2, 2, Vector({1, 1}), Vector({0, -1e6L}));
  add(Data({0, 2, 2, 1}), 2, 2, Vector({1, 1}), origin);
  cases.Add(
      {Data({2, 2, 1}), kIsGradient ? Data({1, 2, 2, 1}) : Vector({2, 2}), Vector({1, 1}), origin});
  AddPlaneSums(cases, [=](auto height, auto width, auto term) {
    const auto scale = [](judge::Real length) { return kIsGradient ? length : 1 / length; };
    return sample(Constant({1, height, width, 1}, term), 1, 1,
                  Vector({scale(height), scale(width)}), origin, {{"kernel_type", "triangle"}});
  });
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs ScaleAndTranslateOps() {
  return {
      {"ScaleAndTranslate", Takes(kData, kIndices, kFloating, kFloating).Gives(kFloating),
       kRealArithmetic, CheckingScaleAndTranslation<ShapeOfResizedImages>,
       RunScaleAndTranslate<false>, inputs::ScaleAndTranslateCases<false>,
       Judged(judge::ScaleAndTranslate)},
      {"ScaleAndTranslateGrad", Takes(kData, kData, kFloating, kFloating).Gives(kData), kRealFloat,
       CheckingScaleAndTranslation<ShapeOfOriginalImages>, RunScaleAndTranslate<true>,
       inputs::ScaleAndTranslateCases<true>, ByLaw(judge::ScaleAndTranslateGrad)},
  };
}

}  // namespace opcompat::kernels
