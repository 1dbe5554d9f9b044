#include "kernels/core/algorithms/rows.h"
#include "kernels/op_family.h"
#include "kernels/ops/window/pooling.h"
#include "kernels/ops/window/slides.h"

namespace opcompat::kernels {
namespace {

// For each window, how many of its taps are not padding.
Indices CountsInside(const WindowTaps& taps) {
  Indices counts(taps.rows);
  for (Int row = 0; row < taps.rows; ++row) {
    const Int* const first = taps.offsets.data() + row * taps.columns;
    counts[row] = taps.columns - std::count(first, first + taps.columns, kPadding);
  }
  return counts;
}

Tensors RunAveragePool(const KernelContext& context) {
  const WindowLayout layout(context.node, context.shape());
  const Tensor images = layout.ToChannelsLast(context.inputs[0]);
  const Window window = PoolWindow(context, layout, images.shape);
  const WindowTaps taps(window);
  return {layout.FromChannelsLast(
      Reshaped(RowMeans(taps.Read(images), CountsInside(taps)), OutputSizes(window)))};
}

template <int kSpatialAxes>
Shapes ShapeOfAverageGradient(const ShapeContext& context) {
  const WindowLayout layout(context.node(), kSpatialAxes);
  const Shape images = layout.SizesAt(context, 0);
  MergeWithGradient(PooledShape(context, layout, images), layout.ImagesAt(context, 1));
  return {layout.FromChannelsLast(images)};
}

Tensors RunAverageGradient(const KernelContext& context) {
  const WindowLayout layout(context.node, context.shape());
  const Shape images = layout.ToChannelsLast(context.shape());
  const WindowTaps taps(PoolWindow(context, layout, images));
  const Indices counts = CountsInside(taps);
  const Array<double> gradient = Load<double>(layout.ToChannelsLast(context.inputs[1]));
  const Eigen::Map<const Array<Int>> divisors(counts.data(), taps.rows);
  const Tensor shares = Store(gradient / divisors.cast<double>(), pb::DT_DOUBLE, {taps.rows, 1});
  return {layout.FromChannelsLast(SumsAtOffsets(Broadcast(shares, {taps.rows, taps.columns}),
                                                taps.offsets, context.dtype(), images))};
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

// The mean of real numbers whose sum may overflow their dtype. Half is added in float, where it
// cannot. In another dtype, a kernel may also give what an overflowing sum leads to.
Element MeanOfHugeValues(const Array& images, const std::vector<WindowTap>& taps) {
  Summation shares(images.dtype);
  Real gains = 0, losses = 0;
  for (const WindowTap& tap : taps) {
    const Real value = images.elements[tap.element].real();
    shares.Add(value / static_cast<Real>(taps.size()));
    (value > 0 ? gains : losses) += std::abs(value);
  }
  Element mean = shares.Sum();
  if (!mean.IsSpecified()) return mean;
  mean.bound = Bound::kApproximate;
  if (images.dtype == pb::DT_HALF) return mean;
  const Real max = FloatFormatOf(images.dtype)->max();
  if (gains > max) mean = Either(mean, Exactly(kInfinity));
  if (losses > max) mean = Either(mean, Exactly(-kInfinity));
  return gains > max && losses > max ? Either(mean, Exactly(kNan)) : mean;
}

Definition AveragePool(int spatial_axes) {
  return Single([=](const Call& call) {
    const Array images = ChannelsLast(call.node, call[0], spatial_axes + 2);
    const Sliding sliding = PoolSliding(call, images.shape);
    const bool is_real_float = KindOf(images.dtype) == DtypeKind::kFloat;
    Array means{images.dtype, sliding.places()};
    for (const std::vector<WindowTap>& taps : sliding.TapsByPlace()) {
      Summation total(images.dtype);
      for (const WindowTap& tap : taps) total.Add(images.elements[tap.element].value);
      const Element mean = total.Mean();
      const bool overflows = !mean.IsSpecified() && is_real_float && !taps.empty();
      means.elements.push_back(overflows ? MeanOfHugeValues(images, taps) : mean);
    }
    return InLayoutOf(call.node, means);
  });
}

Definition AverageGradient(int spatial_axes) {
  return Single([=](const Call& call) {
    const Shape images = ChannelsLast(call.node, IntegerVector(call[0]), spatial_axes + 2);
    const Array gradient = ChannelsLast(call.node, call[1], spatial_axes + 2);
    const Sliding sliding = PoolSliding(call, images);
    Require(gradient.shape == sliding.places(), "the gradient has the wrong shape");
    std::vector<Summation> totals(NumElements(images), Summation(gradient.dtype));
    for (const std::vector<WindowTap>& taps : sliding.TapsByPlace()) {
      const auto count = static_cast<Real>(taps.size());
      for (const WindowTap& tap : taps)
        totals[tap.element].Add(gradient.elements[tap.place].real() / count);
    }
    Array sums{gradient.dtype, images};
    sums.elements.reserve(totals.size());
    for (const Summation& total : totals) {
      sums.elements.push_back(total.Sum());
      // Each share may be a product with a rounded reciprocal.
      sums.elements.back().roundings += 2;
    }
    return InLayoutOf(call.node, std::move(sums));
  });
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

Recipe AveragePoolCases(int spatial_axes) {
  return [=](CaseSet& cases) {
    const std::vector<Slide> slides = SlidesFor(cases, spatial_axes);
    for (const Slide& slide : slides) {
      for (const Fill fill : {Fill::kOrdinary, Fill::kWhole})
        AddSlide(cases, slide, {Data(slide.Images(), fill)});
    }
    const Slide& plain = slides[0];
    for (const Fill fill : {Fill::kWide, Fill::kEdges})
      AddSlide(cases, plain, {Data(plain.Images(), fill)});
    // The sum overflows, or a share underflows, where the mean does not.
    if (const judge::FloatFormat* format = judge::FloatFormatOf(cases.dtype())) {
      for (const judge::Real value : {format->max() / 2, format->min_normal() * 2})
        AddSlide(cases, plain, {Constant(plain.Images(), value)});
    }
    cases.AddLongSums([&cases, spatial_axes](std::int64_t count, judge::Real term) {
      const Slide slide = OneWindowOver(count, spatial_axes);
      return SlideSample(cases, slide, {Constant(slide.Images(), term)});
    });
    AddSlide(cases, plain, {Data(judge::From(plain.Images(), 1))});
  };
}

Recipe AverageGradientCases(int spatial_axes) {
  return [=](CaseSet& cases) {
    const auto add = [&](const Slide& slide, const Input& gradient) {
      AddSlide(cases, slide, {SizesInput(slide.Images()), gradient});
    };
    const std::vector<Slide> slides = SlidesFor(cases, spatial_axes);
    for (const Slide& slide : slides) add(slide, Data(slide.Result()));
    const Slide& plain = slides[0];
    for (const Fill fill : {Fill::kWide, Fill::kEdges}) add(plain, Data(plain.Result(), fill));
    // The count of a window's elements is a long sum too.
    cases.AddLongSums([&cases, spatial_axes](std::int64_t count, judge::Real term) {
      const Slide slide = OneWindowOver(count, spatial_axes);
      const Input gradient = Constant(slide.Result(), static_cast<judge::Real>(count) * term);
      return SlideSample(cases, slide, {SizesInput(slide.Images()), gradient});
    });
    AddOverlapSum(cases, spatial_axes, add);
    // With a channel too many, a kernel that does not check would write past its output and spoil
    // the calls that follow.
    add(plain, Data(plain.Result(plain.depth - 1)));
    add(plain, Data(judge::From(plain.Result(), 1)));
  };
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs AveragePoolOps() {
  constexpr Domain kDivisible{kFloats, kFloat8s | kComplexes, "floating-point and complex numbers"};
  const ArgRoles pool = Takes(kData).Gives(kData), gradient = Takes(kIndices, kData).Gives(kData);
  return {
      {"AvgPool", pool, kArithmetic, ShapeOfPool<2>, RunAveragePool, inputs::AveragePoolCases(2),
       Judged(judge::AveragePool(2))},
      {"AvgPool3D", pool, kArithmetic, ShapeOfPool<3>, RunAveragePool, inputs::AveragePoolCases(3),
       Judged(judge::AveragePool(3))},
      {"AvgPoolGrad", gradient, kDivisible, ShapeOfAverageGradient<2>, RunAverageGradient,
       inputs::AverageGradientCases(2), Judged(judge::AverageGradient(2))},
      {"AvgPool3DGrad", gradient, kDivisible, ShapeOfAverageGradient<3>, RunAverageGradient,
       inputs::AverageGradientCases(3), Judged(judge::AverageGradient(3))},
  };
}

}  // namespace opcompat::kernels
