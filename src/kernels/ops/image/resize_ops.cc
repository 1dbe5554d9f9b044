// Resizing by nearest neighbour, bilinear, bicubic and area interpolation, and the gradients.

#include "kernels/core/algorithms/image_layout.h"
#include "kernels/core/algorithms/rows.h"
#include "kernels/op_family.h"
#include "kernels/ops/image/axis_weights.h"
#include "kernels/ops/image/image_cases.h"
#include "kernels/ops/image/taps.h"

namespace opcompat::kernels {
namespace {

// Where the pixels of a resized image lie in the original.
struct Sampling {
  explicit Sampling(const OpNode& node)
      : align_corners(node.Bool("align_corners", false)),
        half_pixel_centers(node.Bool("half_pixel_centers", false)) {
    if (align_corners && half_pixel_centers) {
      throw InvalidInput("align_corners and half_pixel_centers cannot both be set");
    }
  }

  // What is subtracted from both sizes before one is divided by the other to give the scale.
  Int Inset(Int to) const { return align_corners && to > 1 ? 1 : 0; }

  template <typename T>
  T Position(Int index, Int from, Int to) const {
    const T scale = static_cast<T>(from - Inset(to)) / static_cast<T>(to - Inset(to));
    return (static_cast<T>(index) + (half_pixel_centers ? T{0.5} : T{0})) * scale;
  }

  // With whole numbers at the centres of pixels.
  Wide Center(Int index, Int from, Int to) const {
    return Position<Wide>(index, from, to) - (half_pixel_centers ? 0.5L : 0);
  }

  bool align_corners;
  bool half_pixel_centers;
};

template <ShapeFunction kInfer>
Shapes CheckingSampling(const ShapeContext& context) {
  [[maybe_unused]] const Sampling checked(context.node());
  return kInfer(context);
}

// TensorFlow finds the position in single precision, which decides near a boundary.
Indices NearestPixels(const Sampling& sampling, Int from, Int to) {
  Indices pixels(to);
  for (Int i = 0; i < to; ++i) {
    const auto position = sampling.Position<float>(i, from, to);
    const float nearest = sampling.align_corners ? std::round(position) : std::floor(position);
    pixels[i] = std::min(static_cast<Int>(nearest), from - 1);
  }
  return pixels;
}

Tensor TakeNearest(const OpNode& node, const Tensor& images, const Shape& shape) {
  std::vector<Indices> grid = AllIndices(images.shape);
  for (const int axis : {kHeight, kWidth}) {
    grid[axis] = NearestPixels(Sampling(node), images.shape[axis], shape[axis]);
  }
  return TakeGrid(images, grid);
}

Tensors RunResizeNearest(const KernelContext& context) {
  return {TakeNearest(context.node, context.inputs[0], context.shape())};
}

Tensors RunResizeNearestGrad(const KernelContext& context) {
  const Tensor& gradient = context.inputs[0];
  const Shape planes = Head(context.shape(), kDepth);
  const Tensor offsets = IndexTensor(pb::DT_INT64, planes, Sequence(NumElements(planes)));
  return {AddToRows(Tensor::Zeros(context.dtype(), context.shape()), gradient,
                    IndicesIn(TakeNearest(context.node, offsets, gradient.shape)),
                    gradient.shape[kDepth])};
}

// Adds the weights of one pixel of the result.
using Interpolation = void (*)(const Sampling& sampling, Int pixel, AxisWeights& weights);

void AddBilinear(const Sampling& sampling, Int pixel, AxisWeights& weights) {
  weights.AddLinear(pixel, sampling.Center(pixel, weights.from_size, weights.to_size));
}

// With half_pixel_centers, the kernel is less sharp and leaves out the pixels beyond the edges.
void AddBicubic(const Sampling& sampling, Int pixel, AxisWeights& weights) {
  const Wide center = sampling.Center(pixel, weights.from_size, weights.to_size);
  const Int first = static_cast<Int>(std::floor(center)) - 1;
  Array<Wide> four(4);
  for (Int i = 0; i < 4; ++i) {
    const Wide distance = static_cast<Wide>(first + i) - center;
    if (!sampling.half_pixel_centers) {
      four[i] = CubicConvolution(distance, -0.75L);
    } else {
      const bool is_inside = first + i >= 0 && first + i < weights.from_size;
      four[i] = is_inside ? CubicConvolution(distance, -0.5L) : 0;
    }
  }
  weights.AddNormalized(pixel, first, four);
}

// Lengths are in units in which a source pixel is `step` long and a resized one `length`.
void AddArea(const Sampling& sampling, Int pixel, AxisWeights& weights) {
  const Int inset = sampling.Inset(weights.to_size);
  const Int length = std::max<Int>(weights.from_size - inset, 1), step = weights.to_size - inset;
  const Int begin = pixel * length, end = begin + length;
  for (Int from = begin / step; from * step < end; ++from) {
    const Int covered = std::min(end, (from + 1) * step) - std::max(begin, from * step);
    weights.Add(pixel, from, static_cast<Wide>(covered) / static_cast<Wide>(length));
  }
}

Tensors Interpolate(const KernelContext& context, Interpolation add, bool is_gradient) {
  const Tensor& input = context.inputs[0];
  const Sampling sampling(context.node);
  const auto along = [&](int axis) {
    AxisWeights weights{input.shape[axis], context.shape()[axis]};
    if (is_gradient) weights = weights.Transpose();
    for (Int pixel = 0; pixel < weights.to_size; ++pixel) add(sampling, pixel, weights);
    return is_gradient ? weights.Transpose() : weights;
  };
  return {
      Store(ResamplePixels(Load<Wide>(input), along(kHeight), along(kWidth), input.shape[kDepth]),
            context.dtype(), context.shape())};
}

template <Interpolation kAdd>
Tensors RunResize(const KernelContext& context) {
  return Interpolate(context, kAdd, false);
}

template <Interpolation kAdd>
Tensors RunResizeGrad(const KernelContext& context) {
  return Interpolate(context, kAdd, true);
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

// Maps the pixels of one axis of a resized image to the source.
struct ResizedAxis {
  // With whole numbers at the centres of source pixels.
  FloatResult CenterOf(std::int64_t pixel) const {
    return has_half_pixel_centers ? (FloatResult(pixel) + 0.5L) * scale - 0.5L : pixel * scale;
  }

  std::int64_t source_size;
  FloatResult scale;
  bool aligns_corners, has_half_pixel_centers;
};

using ResizeMethod = TapChoices (*)(const ResizedAxis& axis, std::int64_t pixel);

TapsOfAxis ResizeTaps(const Call& call, ResizeMethod method) {
  const bool aligns = call.node.Bool("align_corners", false);
  const bool has_centers = call.node.Bool("half_pixel_centers", false);
  Require(!aligns || !has_centers, "align_corners and half_pixel_centers exclude each other");
  return [=](int /*axis*/, std::int64_t from, std::int64_t to) {
    const std::int64_t inset = aligns && to > 1 ? 1 : 0;
    const ResizedAxis axis{from, FloatResult(from - inset) / (to - inset), aligns, has_centers};
    AxisTaps taps(to);
    for (std::int64_t pixel = 0; pixel < to; ++pixel) taps[pixel] = method(axis, pixel);
    return taps;
  };
}

TapChoices NearestTaps(const ResizedAxis& axis, std::int64_t pixel) {
  // Without either attr, the position is rounded down.
  const Real shift = axis.aligns_corners || axis.has_half_pixel_centers ? 0 : 0.5L;
  return TapsNear(axis.CenterOf(pixel), {}, [&](Real position) {
    return NearestWeights(position - shift, RepeatEdges(axis.source_size));
  });
}

TapChoices BilinearTaps(const ResizedAxis& axis, std::int64_t pixel) {
  const FloatResult center = axis.CenterOf(pixel);
  return TapsNear(center, LinearAccuracy(center), [&](Real position) {
    return LinearWeights(position, RepeatEdges(axis.source_size));
  });
}

WeightsByPixel BicubicWeights(const ResizedAxis& axis, Real position) {
  WeightsByPixel weights;
  for (const int step : {-1, 0, 1, 2}) {
    const std::int64_t index = static_cast<std::int64_t>(std::floor(position)) + step;
    const std::int64_t pixel = RepeatEdges(axis.source_size)(index);
    const Real weight = HermiteKernel(position - static_cast<Real>(index),
                                      axis.has_half_pixel_centers ? -0.5L : -0.75L);
    weights[pixel] += pixel == index || !axis.has_half_pixel_centers ? weight : 0;
  }
  return NormalizedWeights(std::move(weights));
}

TapChoices BicubicTaps(const ResizedAxis& axis, std::int64_t pixel) {
  return TapsNear(axis.CenterOf(pixel), {.slope = 4, .roundings = 8},
                  [&](Real position) { return BicubicWeights(axis, position); });
}

// TensorFlow's weights are those of the nearest position that is a multiple of 1/1024.
TapChoices TabulatedBicubicTaps(const ResizedAxis& axis, std::int64_t pixel) {
  return TapsNear(axis.CenterOf(pixel), {.roundings = 8}, [&](Real position) {
    return BicubicWeights(axis, std::rint(position * 1024) / 1024);
  });
}

TapChoices AreaTaps(const ResizedAxis& axis, std::int64_t pixel) {
  if (axis.source_size == 1) return {{{0, 1, 4 * kFloatEpsilon}}};
  const FloatResult begin = pixel * axis.scale, end = (pixel + 1) * axis.scale;
  Taps taps;
  for (auto index = static_cast<std::int64_t>(begin.lowest());
       static_cast<Real>(index) < end.highest(); ++index) {
    const auto edge = static_cast<Real>(index);
    const auto part_before = [&](Real position) { return std::clamp<Real>(position - edge, 0, 1); };
    const Real covered = part_before(end.value) - part_before(begin.value);
    const Real error = part_before(end.highest()) - part_before(end.lowest()) +
                       part_before(begin.highest()) - part_before(begin.lowest()) +
                       4 * kFloatEpsilon * covered;
    taps.push_back({RepeatEdges(axis.source_size)(index), covered / axis.scale.value,
                    error / axis.scale.value});
  }
  return {taps};
}

Array ResizeNearest(const Call& call) {
  const Array& images = call[0];
  const Shape shape = ResizedShape(images, IntegerVector(call[1]));
  const TapsOfAxis taps_of = ResizeTaps(call, NearestTaps);
  const AxisTaps rows = taps_of(0, images.shape[1], shape[1]);
  const AxisTaps columns = taps_of(1, images.shape[2], shape[2]);
  return Build(images.dtype, shape, [&](const Index& at) {
    std::optional<Element> result;
    for (const Taps& row : rows[at[1]]) {
      for (const Taps& column : columns[at[2]]) {
        const Element& pixel = images.At({at[0], row[0].pixel, column[0].pixel, at[3]});
        result = result ? Either(*result, pixel) : pixel;
      }
    }
    return result.value_or(Unspecified());
  });
}

Array ResizeNearestGrad(const Call& call) {
  return ResamplingGradient(call[0], call[0].dtype, ResizedShape(call[0], IntegerVector(call[1])),
                            ResizeTaps(call, NearestTaps));
}

Array Resized(const Call& call, ResizeMethod method) {
  return ResampledImages(call[0], IntegerVector(call[1]), ResizeTaps(call, method));
}

Array ResizeGradient(const Call& call, ResizeMethod method) {
  return ResamplingGradient(call[0], call[1].dtype, call[1].shape, ResizeTaps(call, method));
}

// The result of any of `methods` is right.
Definition WithMethods(Array (*resample)(const Call&, ResizeMethod),
                       const std::vector<ResizeMethod>& methods) {
  return Single([=](const Call& call) {
    Array result = resample(call, methods[0]);
    for (std::size_t method = 1; method < methods.size(); ++method) {
      const Array other = resample(call, methods[method]);
      std::ranges::transform(result.elements, other.elements, result.elements.begin(),
                             [](const Element& a, const Element& b) { return Either(a, b); });
    }
    return result;
  });
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

// Gives the second input of a call whose result has this shape.
using ResultShapeInput = Input (*)(const Shape& shape);

Input NewSize(const Shape& shape) { return SizesInput({shape[1], shape[2]}); }

Input OriginalImages(const Shape& shape) { return Data(shape); }

void AddResizes(CaseSet& cases, ResultShapeInput result_shape) {
  const auto add = [&](const Input& images, std::int64_t height, std::int64_t width,
                       const Attrs& attrs) {
    cases.Add({images, result_shape({images.shape[0], height, width, images.shape[3]})}, attrs);
  };
  for (const Attrs& attrs :
       std::vector<Attrs>{{}, {{"align_corners", true}}, {{"half_pixel_centers", true}}}) {
    if (!attrs.empty() && !cases.Allows(attrs[0])) continue;
    add(Data({1, 2, 3, 1}), 4, 5, attrs);
    // Kernels have a path of their own for three channels.
    add(Data({2, 5, 4, 3}), 3, 2, attrs);
    add(Data({1, 3, 1, 2}), 1, 3, attrs);
    // Positions on the edges between pixels, at scales that float holds and at ones that it lacks.
    add(Data({1, 3, 2, 1}), 5, 4, attrs);
    add(Data({1, 4, 14, 1}), 7, 6, attrs);
    add(Data({1, 1, 2, 19}), 1, 3, attrs);
    // More pixels than a narrow dtype can number.
    add(Data({1, 1, 301, 1}), 1, 11, attrs);
    for (const Input& images : HardImages(cases.dtype(), {1, 3, 4, 1})) add(images, 2, 6, attrs);
  }
  for (const Input& images : HardImages(cases.dtype(), {1, 2, 2, 1})) add(images, 1, 1, {});
  add(EdgeData({1, 3, 3, 1}), 3, 3, {});
  add(Data({0, 2, 2, 1}), 3, 3, {});
  cases.Add({Data({2, 2, 1}), result_shape({1, 2, 2, 1})});
}

void ResizeCases(CaseSet& cases) {
  AddResizes(cases, NewSize);
  cases.Add({Data({1, 2, 2, 1}), Vector({0, 2})});
  cases.Add({Data({1, 2, 2, 1}), Vector({2, 2, 1})});
}

void AddSumsToOnePixel(CaseSet& cases, ResultShapeInput result_shape) {
  AddPlaneSums(cases, [=](auto height, auto width, auto term) {
    return Sample{{Constant({1, height, width, 1}, term), result_shape({1, 1, 1, 1})}};
  });
}

void SummingResizeCases(CaseSet& cases) {
  ResizeCases(cases);
  AddSumsToOnePixel(cases, NewSize);
}

void ResizeGradCases(CaseSet& cases) {
  AddResizes(cases, OriginalImages);
  AddSumsToOnePixel(cases, OriginalImages);
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs ResizeOps() {
  using judge::Resized, judge::ResizeGradient, judge::WithMethods;
  const ArgRoles forward = Takes(kData, kIndices).Gives(kFloating);
  const ArgRoles backward = Takes(kFloating, kData).Gives(kData);
  const ShapeFunction resized = CheckingSampling<ShapeOfResizedImages>;
  const ShapeFunction original = CheckingSampling<ShapeOfOriginalImages>;
  const std::vector<judge::ResizeMethod> bicubic{judge::BicubicTaps, judge::TabulatedBicubicTaps};
  return {
      {"ResizeNearestNeighbor", Takes(kData, kIndices).Gives(kData), kAnyValue, resized,
       RunResizeNearest, inputs::ResizeCases, Judged(judge::ResizeNearest)},
      {"ResizeNearestNeighborGrad", Takes(kData, kIndices).Gives(kData), kRealArithmetic, resized,
       RunResizeNearestGrad, inputs::SummingResizeCases, ByLaw(judge::ResizeNearestGrad)},
      {"ResizeBilinear", forward, kRealArithmetic, resized, RunResize<AddBilinear>,
       inputs::ResizeCases, Judged(WithMethods(Resized, {judge::BilinearTaps}))},
      {"ResizeBilinearGrad", backward, kRealFloat, original, RunResizeGrad<AddBilinear>,
       inputs::ResizeGradCases, ByLaw(WithMethods(ResizeGradient, {judge::BilinearTaps}))},
      {"ResizeBicubic", forward, kRealArithmetic, resized, RunResize<AddBicubic>,
       inputs::ResizeCases, Judged(WithMethods(Resized, bicubic))},
      {"ResizeBicubicGrad", backward, kRealFloat, original, RunResizeGrad<AddBicubic>,
       inputs::ResizeGradCases, ByLaw(WithMethods(ResizeGradient, bicubic))},
      {"ResizeArea", forward, kRealArithmetic, resized, RunResize<AddArea>,
       inputs::SummingResizeCases, Judged(WithMethods(Resized, {judge::AreaTaps}))},
  };
}

}  // namespace opcompat::kernels
