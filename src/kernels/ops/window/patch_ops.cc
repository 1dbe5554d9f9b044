#include "kernels/op_family.h"
#include "kernels/ops/window/slides.h"
#include "kernels/ops/window/sliding.h"
#include "kernels/ops/window/window.h"

// Ops that copy the pixels under each window into the depth of the result.
namespace opcompat::kernels {
namespace {

Window PatchWindow(const OpNode& node, const Shape& images) {
  const WindowLayout layout(node, images);
  const Indices taps = layout.PerAxisAttr("ksizes");
  for (const Int size : taps) AtLeast(size, 1, "a window's size");
  if (taps.front() != 1 || taps.back() != 1) {
    throw InvalidInput("the window along the batch and the depth must be 1");
  }
  return PlanSpatialWindow(layout, images, Tail(Head(taps, RankOf(taps) - 1), 1));
}

template <int kSpatialAxes>
Shapes ShapeOfPatches(const ShapeContext& context) {
  const Window window = PatchWindow(context.node(), context.WithRank(0, kSpatialAxes + 2));
  Shape shape = OutputSizes(window);
  for (const WindowAxis& axis : window) shape.back() = MultiplySizes(shape.back(), axis.taps);
  return {shape};
}

Tensors RunPatches(const KernelContext& context) {
  if (NumElements(context.shape()) == 0) return {Tensor::Zeros(context.dtype(), context.shape())};
  const Tensor& images = context.inputs[0];
  const WindowTaps taps(PatchWindow(context.node, images.shape));
  const Int depth = images.shape.back();
  const Tensor by_channel = Reshaped(taps.Read(images), {taps.rows / depth, depth, taps.columns});
  return {Reshaped(Transposed(by_channel, {0, 2, 1}), context.shape())};
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

Definition ExtractedPatches(int spatial_axes) {
  return Single([=](const Call& call) {
    const Array& images = call[0];
    const std::int64_t last = spatial_axes + 1;
    const Index window = call.node.Ints("ksizes");
    Require(images.rank() == last + 1 && std::ssize(window) == last + 1, "a rank is wrong");
    Require(window[0] == 1 && window[last] == 1, "a patch must not span the batch or the depth");
    const Sliding sliding(call.node, images.shape, Part(window, 1, last));
    const std::int64_t depth = images.shape[last], taps = NumElements(window);
    Array patches{images.dtype, Replaced(sliding.places(), last, taps * depth)};
    patches.elements.resize(NumElements(patches.shape));
    sliding.ForEachTap([&](const WindowTap& tap) {
      const std::int64_t pixel = tap.place / depth, channel = tap.place % depth;
      patches.elements[(pixel * taps + tap.tap) * depth + channel] = images.elements[tap.element];
    });
    return patches;
  });
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

Recipe PatchCases(int spatial_axes) {
  return [=](CaseSet& cases) {
    const std::vector<Slide> slides = ChannelsLastSlidesFor(cases, spatial_axes);
    for (const Slide& slide : slides) AddSlide(cases, slide, {Data(slide.Images())});
    const Slide& plain = slides[0];
    AddSlide(cases, plain, {EdgeData(plain.Images())});
    AddSlide(cases, plain, {Data(judge::From(plain.Images(), 1))});
  };
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs PatchOps() {
  return {
      {"ExtractImagePatches", Takes(kData).Gives(kData), kAnyValue, ShapeOfPatches<2>, RunPatches,
       inputs::PatchCases(2), Judged(judge::ExtractedPatches(2))},
      {"ExtractVolumePatches", Takes(kData).Gives(kData), kAnyValue, ShapeOfPatches<3>, RunPatches,
       inputs::PatchCases(3), Judged(judge::ExtractedPatches(3))},
  };
}

}  // namespace opcompat::kernels
