#include "kernels/op_family.h"
#include "kernels/ops/window/max_pool_cases.h"
#include "kernels/ops/window/pooling.h"
#include "kernels/ops/window/ties.h"

namespace opcompat::kernels {
namespace {

// The maxima of the windows over an op's first input. Everything has the channels last.
struct PoolMaxima {
  explicit PoolMaxima(const KernelContext& context)
      : layout(context.node, context.inputs[0].shape),
        images(layout.ToChannelsLast(context.inputs[0])) {
    const Window window = PoolWindow(context, layout, images.shape);
    const WindowTaps taps(window);
    shape = OutputSizes(window);
    offsets = taps.OffsetsOf(taps.Largest(taps.Read(images)));
  }

  // The elements of `source`, which has the shape of the images, at the maxima.
  Tensor Pick(const Tensor& source) const {
    const Tensor lowest = LowestValue(source.dtype);
    return layout.FromChannelsLast(Take(source, offsets, shape, &lowest));
  }

  WindowLayout layout;
  Tensor images;
  Shape shape;
  Indices offsets;
};

Tensors RunMaxPool(const KernelContext& context) {
  const PoolMaxima maxima(context);
  return {maxima.Pick(maxima.images)};
}

Shapes ShapeOfPoolWithArgmax(const ShapeContext& context) {
  const MaybeShape shape = ShapeOfPool<2>(context)[0];
  return {shape, shape};
}

// How many elements an argmax can tell apart: those of the batch, or of one image.
Int ArgmaxRange(const OpNode& node, const Shape& images) {
  return ProductOf(Tail(images, node.Bool("include_batch_in_index", false) ? 0 : 1));
}

Tensors RunPoolWithArgmax(const KernelContext& context) {
  const PoolMaxima maxima(context);
  const Int range = ArgmaxRange(context.node, maxima.images.shape);
  Indices argmax = maxima.offsets;
  for (Int& offset : argmax) offset %= range;
  return {maxima.Pick(maxima.images), IndexTensor(context.dtype(1), context.shape(1), argmax)};
}

Shapes ShapeOfArgmaxGradient(const ShapeContext& context) {
  MergeWithGradient(MergeWithGradient(*ShapeOfPool<2>(context)[0], context.WithRank(1, 4)),
                    context.WithRank(2, 4));
  return {context.WithRank(0, 4)};
}

Tensors RunArgmaxGradient(const KernelContext& context) {
  const Tensor& gradient = context.inputs[1];
  const Int range = ArgmaxRange(context.node, context.shape());
  const Int windows = ArgmaxRange(context.node, gradient.shape);
  Indices targets = IndicesIn(context.inputs[2]);
  for (Int i = 0; i < std::ssize(targets); ++i) {
    targets[i] = i / windows * range + CheckIndex(targets[i], range);
  }
  return {SumsAtOffsets(gradient, targets, context.dtype(), context.shape())};
}

// The third input has the shape of the pool's result, and the output that of the images. In the
// gradient of the gradient, they change places.
template <int kSpatialAxes, bool kIsSecondOrder>
Shapes ShapeOfMaxGradient(const ShapeContext& context) {
  const WindowLayout layout(context.node(), kSpatialAxes);
  const Shape images = layout.ImagesAt(context, 0);
  const Shape pooled =
      *MergeShapes(PooledShape(context, layout, images), layout.ImagesAt(context, 1),
                   "the channels-last shapes of the pool and of its given result");
  MergeWithGradient(kIsSecondOrder ? images : pooled, layout.ImagesAt(context, 2));
  return {layout.FromChannelsLast(kIsSecondOrder ? pooled : images)};
}

Tensors RunMaxGradient(const KernelContext& context) {
  const PoolMaxima maxima(context);
  return {maxima.layout.FromChannelsLast(
      SumsAtOffsets(maxima.layout.ToChannelsLast(context.inputs[2]), maxima.offsets,
                    context.dtype(), maxima.images.shape))};
}

Tensors RunSecondMaxGradient(const KernelContext& context) {
  const PoolMaxima maxima(context);
  return {maxima.Pick(maxima.layout.ToChannelsLast(context.inputs[2]))};
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

// The maximum of each window over an op's first input, and the elements that may be chosen as it.
// Everything has the channels last.
struct WindowMaxima {
  WindowMaxima(const Call& call, int spatial_axes)
      : images(ChannelsLast(call.node, call[0], spatial_axes + 2)) {
    const Sliding sliding = PoolSliding(call, images.shape);
    maxima = {images.dtype, sliding.places()};
    for (const std::vector<WindowTap>& taps : sliding.TapsByPlace()) {
      std::vector<MaxCandidate> candidates;
      candidates.reserve(taps.size());
      for (const WindowTap& tap : taps)
        candidates.push_back({tap.element, images.elements[tap.element].real()});
      winners.push_back(WinnersAmong(candidates));
      Element largest = images.elements[winners.back()[0]];
      for (const std::int64_t winner : winners.back()) {
        if (winner != kNoWinner) largest = Larger(largest, images.elements[winner]);
      }
      maxima.elements.push_back(std::move(largest));
    }
  }

  // For each window, what `result` gives for any one of its winners.
  Array AnyWinner(pb::DataType dtype, const std::function<Element(std::int64_t)>& result) const {
    Array results{dtype, maxima.shape};
    for (const Index& offsets : winners) {
      Element any = result(offsets.back());
      for (std::size_t n = offsets.size() - 1; n-- > 0;) any = Either(result(offsets[n]), any);
      results.elements.push_back(std::move(any));
    }
    return results;
  }

  Array images, maxima;
  std::vector<Index> winners;
};

bool IsSameOrBothNan(Real a, Real b) { return a == b || (std::isnan(a) && std::isnan(b)); }

Definition MaxPool(int spatial_axes) {
  return Single([=](const Call& call) {
    return InLayoutOf(call.node, WindowMaxima(call, spatial_axes).maxima);
  });
}

// The offset from which the argmax at `place` of `results` counts: the start of its image, or 0 if
// the index includes the batch.
std::int64_t ArgmaxOrigin(const Call& call, const Array& results, std::int64_t place) {
  if (call.node.Bool("include_batch_in_index", false)) return 0;
  return place / NumElements(From(results.shape, 1)) * NumElements(From(call[0].shape, 1));
}

Arrays PoolWithArgmax(const Call& call) {
  WindowMaxima windows(call, 2);
  for (Index& offsets : windows.winners) std::erase(offsets, kNoWinner);
  const auto argmax = [&](std::int64_t offset) {
    return Position(offset - ArgmaxOrigin(call, windows.images, offset));
  };
  return {windows.maxima, windows.AnyWinner(call.node.Type("Targmax"), argmax)};
}

// Where a window holds NaN, each output has several right values. The maximum and the argmax must
// still refer to the same element.
void RequireArgmaxAtMaximum(const Call& call, const Arrays& outputs) {
  const Index argmax = Integers(outputs[1]);
  for (std::int64_t place = 0; place < std::ssize(argmax); ++place) {
    const Element& at = call[0].elements.at(ArgmaxOrigin(call, outputs[0], place) + argmax[place]);
    if (std::isnan(at.real()) != std::isnan(outputs[0].elements[place].real()))
      throw LawBroken("an argmax does not point to the maximum that comes with it");
  }
}

GradientRoutes ArgmaxRoutes(const Call& call) {
  const Shape images = ChannelsLast(call.node, call[0].shape, 4);
  const Shape pooled = PoolSliding(call, images).places();
  Require(call[1].shape == pooled && call[2].shape == pooled, "the gradient has the wrong shape");
  const std::int64_t image_size = NumElements(From(images, 1));
  const std::int64_t windows = NumElements(From(pooled, 1));
  GradientRoutes routes{call[1], {}, images};
  for (const std::int64_t argmax : Integers(call[2])) {
    const std::int64_t place = std::ssize(routes.targets);
    const std::int64_t target = ArgmaxOrigin(call, call[1], place) + argmax;
    if (target < 0 || target / image_size != place / windows)
      throw UnspecifiedCall("an argmax points outside its image");
    routes.targets.push_back({target});
  }
  return routes;
}

// A gradient's second input is the pool's result, which a kernel may rely on or ignore.
WindowMaxima MaximaOfGradient(const Call& call, int spatial_axes) {
  WindowMaxima windows(call, spatial_axes);
  const Array given = ChannelsLast(call.node, call[1], spatial_axes + 2);
  Require(given.shape == windows.maxima.shape, "the pool's result has the wrong shape");
  if (!std::ranges::equal(given.elements, windows.maxima.elements, IsSameOrBothNan, &Element::real,
                          &Element::real)) {
    throw UnspecifiedCall("the second input is not the pool of the first");
  }
  return windows;
}

kernels::Check MaxGradientCheck(int spatial_axes) {
  return RoutedSums([=](const Call& call) {
    WindowMaxima windows = MaximaOfGradient(call, spatial_axes);
    Array gradient = ChannelsLast(call.node, call[2], spatial_axes + 2);
    Require(gradient.shape == windows.maxima.shape, "the gradient has the wrong shape");
    return GradientRoutes{std::move(gradient), std::move(windows.winners), windows.images.shape};
  });
}

Definition SecondMaxGradient(int spatial_axes) {
  return Single([=](const Call& call) {
    const WindowMaxima windows = MaximaOfGradient(call, spatial_axes);
    const Array gradient = ChannelsLast(call.node, call[2], spatial_axes + 2);
    Require(gradient.shape == windows.images.shape, "the gradient has the wrong shape");
    return InLayoutOf(call.node, windows.AnyWinner(gradient.dtype, [&](std::int64_t offset) {
      return Exactly(offset == kNoWinner ? 0 : gradient.elements[offset].value);
    }));
  });
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::kernels {
namespace {

template <int kSpatialAxes>
OpSpec MaxPoolSpec(std::string_view name, const ArgRoles& args) {
  return {name,
          args.Gives(kData),
          kOrdered,
          ShapeOfPool<kSpatialAxes>,
          RunMaxPool,
          inputs::MaxPoolCases(kSpatialAxes),
          Judged(judge::MaxPool(kSpatialAxes))};
}

template <int kSpatialAxes>
OpSpec MaxGradientSpec(std::string_view name, const ArgRoles& args) {
  return {name,
          args.Gives(kData),
          kRealArithmetic,
          ShapeOfMaxGradient<kSpatialAxes, false>,
          RunMaxGradient,
          inputs::MaxGradientCases(kSpatialAxes),
          judge::MaxGradientCheck(kSpatialAxes)};
}

template <int kSpatialAxes>
OpSpec SecondMaxGradientSpec(std::string_view name, const ArgRoles& args) {
  return {name,
          args.Gives(kData),
          kAnyReal,
          ShapeOfMaxGradient<kSpatialAxes, true>,
          RunSecondMaxGradient,
          inputs::SecondMaxGradientCases(kSpatialAxes),
          Judged(judge::SecondMaxGradient(kSpatialAxes))};
}

}  // namespace

OpSpecs MaxPoolOps() {
  const ArgRoles gradient = Takes(kData, kData, kData);
  const ArgRoles gradient_v2 = Takes(kData, kData, kData, kIndices, kIndices);
  return {
      MaxPoolSpec<2>("MaxPool", Takes(kData)),
      MaxPoolSpec<2>("MaxPoolV2", Takes(kData, kIndices, kIndices)),
      MaxPoolSpec<3>("MaxPool3D", Takes(kData)),
      MaxGradientSpec<2>("MaxPoolGrad", gradient),
      MaxGradientSpec<2>("MaxPoolGradV2", gradient_v2),
      MaxGradientSpec<3>("MaxPool3DGrad", Takes(kOwnDtype, kOwnDtype, kData)),
      SecondMaxGradientSpec<2>("MaxPoolGradGrad", gradient),
      SecondMaxGradientSpec<2>("MaxPoolGradGradV2", gradient_v2),
      SecondMaxGradientSpec<3>("MaxPool3DGradGrad", gradient),
      {"MaxPoolWithArgmax", Takes(kData).Gives(kData, kIndices), kOrdered, ShapeOfPoolWithArgmax,
       RunPoolWithArgmax, inputs::PoolWithArgmaxCases,
       Judged(judge::PoolWithArgmax, judge::RequireArgmaxAtMaximum)},
      {"MaxPoolGradWithArgmax", Takes(kData, kData, kIndices).Gives(kData), kRealArithmetic,
       ShapeOfArgmaxGradient, RunArgmaxGradient, inputs::ArgmaxGradientCases,
       judge::RoutedSums(judge::ArgmaxRoutes)},
  };
}

}  // namespace opcompat::kernels
