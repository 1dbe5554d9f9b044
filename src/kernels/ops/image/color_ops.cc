// Conversions between RGB and HSV, and adjustments of hue, saturation and contrast.

#include <array>

#include "kernels/op_family.h"
#include "kernels/ops/image/float_result.h"
#include "kernels/ops/image/image_cases.h"

namespace opcompat::kernels {
namespace {

MaybeShape WithThreeChannels(MaybeShape shape) {
  if (shape) shape->back() = MergeSizes(shape->back(), 3, "the channels and the parts of a colour");
  return shape;
}

Shapes ShapeOfColors(const ShapeContext& context) {
  return {WithThreeChannels(context.WithRankAtLeast(0, 1))};
}

Shapes ShapeOfAdjusted(const ShapeContext& context) {
  context.WithRank(1, 0);
  return {context.WithRankAtLeast(0, 3)};
}

Shapes ShapeOfAdjustedColors(const ShapeContext& context) {
  return {WithThreeChannels(ShapeOfAdjusted(context)[0])};
}

using Color = Eigen::Array<Wide, 3, 1>;

Wide HueOf(const Color& rgb) {
  Int top = 0;
  const Wide range = rgb.maxCoeff(&top) - rgb.minCoeff();
  if (range == 0) return 0;
  const Wide sixths =
      static_cast<Wide>(2 * top) + (rgb[(top + 1) % 3] - rgb[(top + 2) % 3]) / range;
  return sixths < 0 ? sixths / 6 + 1 : sixths / 6;
}

// The colour of that hue whose channels go from `top` down by `range`.
Color ColorOfHue(Wide hue, Wide top, Wide range) {
  const Color distances = (Color(0, 2, 4) - 6 * hue).unaryExpr([](Wide sixths) {
    return std::abs(std::remainder(sixths, 6.0L));
  });
  return top - range * (distances - 1).max(0.0L).min(1.0L);
}

Color RgbToHsv(const Color& rgb, Wide /*amount*/) {
  const Wide top = rgb.maxCoeff();
  return {HueOf(rgb), top > 0 ? (top - rgb.minCoeff()) / top : 0, top};
}

Color HsvToRgb(const Color& hsv, Wide /*amount*/) {
  return ColorOfHue(hsv[0], hsv[2], hsv[1] * hsv[2]);
}

Color ShiftHue(const Color& rgb, Wide delta) {
  return ColorOfHue(HueOf(rgb) + delta, rgb.maxCoeff(), rgb.maxCoeff() - rgb.minCoeff());
}

// The channels move away from the largest, until the least is zero.
Color ScaleSaturation(const Color& rgb, Wide scale) {
  const Wide top = rgb.maxCoeff(), range = top - rgb.minCoeff();
  if (range == 0) return rgb;
  return top - (top - rgb) * std::max<Wide>(std::min(scale, top / range), 0);
}

template <Color (*kConvert)(const Color&, Wide amount)>
Tensors RunOnColors(const KernelContext& context) {
  Array<Wide> values = Load<Wide>(context.inputs[0]);
  const Wide amount = context.inputs.size() > 1 ? Load<Wide>(context.inputs[1])[0] : 0;
  for (Int i = 0; i < values.size(); i += 3)
    values.segment<3>(i) = kConvert(values.segment<3>(i), amount);
  return {Store(values, context.dtype(), context.shape())};
}

Tensors RunAdjustContrast(const KernelContext& context) {
  const Shape& shape = context.shape();
  Array<Wide> values = Load<Wide>(context.inputs[0]);
  const Wide factor = Load<Wide>(context.inputs[1])[0];
  const Int image_size = NumElements(Tail(shape, RankOf(shape) - 3)), depth = shape.back();
  for (Int first = 0; first < values.size(); first += image_size) {
    for (Int channel = 0; channel < depth; ++channel) {
      Eigen::Map<Array<Wide>, 0, Eigen::InnerStride<>> plane(
          &values[first + channel], image_size / depth, Eigen::InnerStride<>(depth));
      const Wide mean = plane.mean();
      plane = (plane - mean) * factor + mean;
    }
  }
  return {Store(values, context.dtype(), shape)};
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

using Triple = std::array<Real, 3>;
using TripleResult = std::array<Element, 3>;

// The hue is the way round the hexagon of colours from red, which is symmetric in green and blue.
Triple HsvOf(const Triple& rgb) {
  const auto [red, green, blue] = rgb;
  const auto [least, most] = std::ranges::minmax(rgb);
  if (least == most) return {0, 0, most};
  const Real way = ((most - red) + (green - least) + (blue - least)) / (6 * (most - least));
  return {green >= blue ? way : 1 - way, (most - least) / most, most};
}

Triple RgbOf(const Triple& hsv) {
  const auto [hue, saturation, most] = hsv;
  const Real sixths = 6 * (hue - std::floor(hue)), part = sixths - std::floor(sixths);
  const Real least = most * (1 - saturation), falling = most * (1 - saturation * part);
  const Real rising = most * (1 - saturation * (1 - part));
  const std::array<Triple, 6> sectors{{{most, rising, least},
                                       {falling, most, least},
                                       {least, most, rising},
                                       {least, falling, most},
                                       {rising, least, most},
                                       {most, least, falling}}};
  return sectors[static_cast<std::size_t>(sixths) % 6];
}

// Each channel is computed from the largest, and so has an error in proportion to that.
TripleResult RgbWithin(const Triple& rgb, Real roundings, pb::DataType dtype) {
  const Real size = std::ranges::max(rgb);
  TripleResult result;
  for (const int i : {0, 1, 2}) {
    result[i] =
        WithinError(rgb[i], roundings * WorkingEpsilon(*FloatFormatOf(dtype)) * size, size, dtype);
    result[i].bound = Bound::kApproximate;
    result[i].is_sum = false;
  }
  return result;
}

// A colour has no specified result unless each of its parts is from 0 to `largest`.
Array MapColors(const Array& images, Real largest,
                const std::function<TripleResult(const Triple&)>& convert) {
  Require(images.rank() >= 1 && images.shape.back() == 3, "there must be three channels");
  const FloatFormat& format = *FloatFormatOf(images.dtype);
  Array result{images.dtype, images.shape};
  for (auto part = images.elements.begin(); part != images.elements.end(); part += 3) {
    const Triple color{part[0].real(), part[1].real(), part[2].real()};
    const bool is_defined =
        std::ranges::all_of(color, [&](Real x) { return x >= 0 && x <= largest; });
    const bool may_flush =
        images.dtype != pb::DT_HALF && std::ranges::any_of(color, [&](Real x) {
          return format.IsSubnormal(x) || format.IsSubnormal(std::ranges::max(color) - x);
        });
    const TripleResult unspecified{Unspecified(), Unspecified(), Unspecified()};
    for (const Element& element : is_defined && !may_flush ? convert(color) : unspecified)
      result.elements.push_back(element);
  }
  return result;
}

Array RgbToHsv(const Call& call) {
  const FloatFormat& format = *FloatFormatOf(call[0].dtype);
  return MapColors(call[0], 1, [&](const Triple& rgb) {
    const auto [hue, saturation, value] = HsvOf(rgb);
    Element angle{.value = hue, .bound = Bound::kApproximate};
    // A hue that rounds to a full turn is the same as none.
    if (1 - hue <= format.epsilon()) angle = Either(angle, Exactly(0));
    return TripleResult{angle, {.value = saturation, .bound = Bound::kApproximate}, Exactly(value)};
  });
}

Array HsvToRgb(const Call& call) {
  return MapColors(call[0], 1,
                   [&](const Triple& hsv) { return RgbWithin(RgbOf(hsv), 8, call[0].dtype); });
}

Real AdjustmentOf(const Call& call) {
  Require(call[0].rank() >= 3, "the images must have rank 3 or more");
  const Real amount = Scalar(call[1]).real();
  if (!std::isfinite(amount)) throw UnspecifiedCall("the adjustment is not finite");
  return amount;
}

Array AdjustHue(const Call& call) {
  const Real delta = AdjustmentOf(call);
  return MapColors(call[0], FloatFormatOf(call[0].dtype)->max(), [&](const Triple& rgb) {
    Triple hsv = HsvOf(rgb);
    hsv[0] += delta;
    return RgbWithin(RgbOf(hsv), 16 + 8 * std::abs(delta), call[0].dtype);
  });
}

Array AdjustSaturation(const Call& call) {
  const Real scale = AdjustmentOf(call);
  return MapColors(call[0], FloatFormatOf(call[0].dtype)->max(), [&](const Triple& rgb) {
    Triple hsv = HsvOf(rgb);
    hsv[1] = std::clamp<Real>(hsv[1] * scale, 0, 1);
    return RgbWithin(RgbOf(hsv), 16, call[0].dtype);
  });
}

// A pixel is a weighted sum of itself and the mean of its channel.
Array AdjustContrast(const Call& call) {
  const Array& images = call[0];
  const Real factor = AdjustmentOf(call);
  if (images.elements.empty()) return images;
  const std::int64_t depth = images.shape.back(), size = std::ssize(images.elements);
  const std::int64_t count = NumElements(From(images.shape, images.rank() - 3)) / depth;
  const auto plane_of = [&](std::int64_t offset) {
    return offset / (count * depth) * depth + offset % depth;
  };
  std::vector<Summation> means(size / count, Summation(images.dtype));
  for (std::int64_t i = 0; i < size; ++i) {
    means[plane_of(i)].Add(images.elements[i].real() / static_cast<Real>(count));
  }
  Array result{images.dtype, images.shape};
  result.elements.reserve(size);
  for (std::int64_t i = 0; i < size; ++i) {
    const Element mean = means[plane_of(i)].Sum();
    const Real pixel = images.elements[i].real(),
               value = factor * pixel + (1 - factor) * mean.real();
    const Real steps = std::abs(factor) * (std::abs(pixel) + mean.size) + mean.size;
    const Real error = std::abs(1 - factor) * ErrorOf(mean, images.dtype) +
                       4 * WorkingEpsilon(*FloatFormatOf(images.dtype)) * steps;
    if (!mean.IsSpecified()) {
      result.elements.push_back(Unspecified());
    } else if (std::isfinite(value)) {
      const Real own_terms = std::abs(factor * pixel) + std::abs(1 - factor) * mean.size;
      result.elements.push_back(WithinError(value, error, own_terms, images.dtype));
    } else {
      // In the formula of the docs, the infinite mean is both subtracted and added.
      result.elements.push_back(Either(Either(Exactly(value), Exactly(kNan)), Exactly(mean.value)));
    }
  }
  return result;
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

// One row of pixels, with every combination of a value from each list.
Input ColorGrid(const std::vector<judge::Real>& firsts, const std::vector<judge::Real>& others) {
  std::vector<judge::Number> values;
  for (const judge::Real first : firsts) {
    for (const judge::Real second : others) {
      for (const judge::Real third : others) values.insert(values.end(), {first, second, third});
    }
  }
  return Values({1, std::ssize(values) / 3, 3}, values);
}

// Greys, ties between channels, their neighbours, and channels whose products underflow.
Input EdgeColors(const judge::FloatFormat& format) {
  const std::vector<judge::Real> levels{0, format.min_normal(), 0.25L, 1 - format.epsilon() / 2, 1};
  return ColorGrid(levels, levels);
}

void AddConversions(CaseSet& cases, Input (*edges)(const judge::FloatFormat&)) {
  for (const Shape& shape :
       std::vector<Shape>{{kShort, 3}, {3}, {2, 1, 2, 3}, {0, 3}, {2, 4}, {}}) {
    cases.Add({UniformValues(cases, shape, 0, 1)});
  }
  if (const judge::FloatFormat* format = judge::FloatFormatOf(cases.dtype()))
    cases.Add({edges(*format)});
}

void RgbToHsvCases(CaseSet& cases) {
  AddConversions(cases, EdgeColors);
  // Nearly grey, and so dark that half's differences are subnormal.
  cases.Add({UniformValues(cases, {19, 3}, 0.5L, 0.51L)});
  cases.Add({UniformValues(cases, {19, 3}, 0x1p-14L, 0x1.08p-14L)});
}

void HsvToRgbCases(CaseSet& cases) {
  AddConversions(cases, [](const judge::FloatFormat& format) {
    std::vector<judge::Real> hues{0, format.min_normal(), 1 - format.epsilon() / 2, 1};
    for (const int sixths : {1, 2, 3, 4, 5}) {
      const judge::Real edge = sixths / 6.0L;
      hues.insert(hues.end(), {edge - format.Ulp(edge), edge, edge + format.Ulp(edge)});
    }
    return ColorGrid(hues, {0, 0.75L, 1});
  });
}

void AddAdjustments(CaseSet& cases, const std::vector<judge::Real>& amounts) {
  for (const judge::Real amount : amounts)
    cases.Add({UniformValues(cases, {1, 19, 3}, 0, 1), Scalar(amount)});
  const Input amount = Scalar(amounts[0]);
  for (const Shape& shape :
       std::vector<Shape>{{1, kShort, 3}, {2, 1, 2, 3, 3}, {0, 2, 2, 3}, {2, 3}}) {
    cases.Add({UniformValues(cases, shape, 0, 255), amount});
  }
  cases.Add({UniformValues(cases, {1, 2, 3}, 0, 1), Vector({1, 1})});
  if (const judge::FloatFormat* format = judge::FloatFormatOf(cases.dtype())) {
    cases.Add({EdgeColors(*format), amount});
  }
}

void AdjustHueCases(CaseSet& cases) {
  AddAdjustments(cases, {0.3L, 0, -0.45L, 1 / 3.0L, 1, -1, -0x1p-30L, 2.25L});
  cases.Add({UniformValues(cases, {1, 2, 4}, 0, 1), Scalar(0.5L)});
}

void AdjustSaturationCases(CaseSet& cases) {
  AddAdjustments(cases, {0.6L, 0, 1, 1.5L, 1e30L});
  cases.Add({UniformValues(cases, {1, 2, 4}, 0, 1), Scalar(0.5L)});
}

void AdjustContrastCases(CaseSet& cases) {
  AddAdjustments(cases, {0.6L, 0, 1, 2.5L, -1});
  for (const Shape& shape : std::vector<Shape>{{2, 3, 5, 1}, {2, 2, 19}, {2, 1, 1, 2}}) {
    cases.Add({Data(shape), Scalar(1.5L)});
  }
  for (const Input& images : HardImages(cases.dtype(), {4, 1, 3, 1}))
    cases.Add({images, Scalar(0.5L)});
  AddPlaneSums(cases, [](auto height, auto width, auto term) {
    return Sample{{Constant({height, width, 1}, term), Scalar(0.25L)}};
  });
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs ColorOps() {
  const ArgRoles converts = Takes(kData).Gives(kData),
                 adjusts = Takes(kData, kFloating).Gives(kData);
  return {
      {"RGBToHSV", converts, kRealFloat, ShapeOfColors, RunOnColors<RgbToHsv>,
       inputs::RgbToHsvCases, Judged(judge::RgbToHsv)},
      {"HSVToRGB", converts, kRealFloat, ShapeOfColors, RunOnColors<HsvToRgb>,
       inputs::HsvToRgbCases, Judged(judge::HsvToRgb)},
      {"AdjustHue", adjusts, kRealFloat, ShapeOfAdjustedColors, RunOnColors<ShiftHue>,
       inputs::AdjustHueCases, Judged(judge::AdjustHue)},
      {"AdjustSaturation", adjusts, kRealFloat, ShapeOfAdjustedColors, RunOnColors<ScaleSaturation>,
       inputs::AdjustSaturationCases, Judged(judge::AdjustSaturation)},
      {"AdjustContrastv2", adjusts, kRealFloat, ShapeOfAdjusted, RunAdjustContrast,
       inputs::AdjustContrastCases, Judged(judge::AdjustContrast)},
  };
}

}  // namespace opcompat::kernels
