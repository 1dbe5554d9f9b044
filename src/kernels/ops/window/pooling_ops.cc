#include <algorithm>
#include <optional>
#include <vector>

#include "kernels/core/arrays.h"
#include "kernels/core/rows.h"
#include "kernels/core/take.h"
#include "kernels/inputs/slides.h"
#include "kernels/judge/sliding.h"
#include "kernels/op_family.h"
#include "kernels/ops/window/window.h"

namespace opcompat::kernels {
namespace {

Window PoolingWindow(const OpNode& node, const Shape& image) {
  const Indices taps = ImageLayout(node).PerAxisAttr("ksize");
  for (const Int size : taps) AtLeast(size, 1, "a window's size");
  const Window window = PlanWindow(node, image, taps);
  for (const WindowAxis& axis : window) {
    if (std::max(axis.padding_before, axis.padding_after) >= axis.taps) {
      throw InvalidInput("a padding must be less than the window's size, {}", axis.taps);
    }
  }
  const WindowAxis& depth = window[kDepth];
  if (depth.stride != depth.taps ||
      (depth.taps != 1 && (taps[kHeight] != 1 || taps[kWidth] != 1))) {
    throw InvalidInput("a window along the depth must equal its stride, and span nothing else");
  }
  DivideSize(depth.input, depth.taps, "the input's depth");
  return window;
}

Shapes ShapeOfPooling(const ShapeContext& context) {
  const ImageLayout layout(context.node());
  const Shape image = layout.ToNhwc(context.WithRank(0, layout.rank()));
  return {layout.FromNhwc(OutputSizes(PoolingWindow(context.node(), image)))};
}

// A row for each window.
Tensor WindowRows(const Tensor& image, const Window& window, const Tensor* fill) {
  std::vector<Indices> grid;
  Shape shape;
  std::vector<bool> is_tap;
  for (const WindowAxis& axis : window) {
    grid.push_back(axis.InputsRead());
    shape.insert(shape.end(), {axis.output, axis.taps});
    is_tap.insert(is_tap.end(), {false, true});
  }
  return RowsToReduce(Reshaped(TakeGrid(image, grid, fill), shape), is_tap);
}

Tensor WindowMaxima(const Tensor& image, const Window& window) {
  const Tensor lowest = LowestValue(image.dtype);
  return RowExtremes(WindowRows(image, window, &lowest), Extreme::kGreatest);
}

// Padding does not count.
Tensor WindowMeans(const Tensor& image, const Window& window) {
  const Tensor ones = Broadcast(ScalarTensor(1, pb::DT_INT32), image.shape);
  const Array<Int> counts = Load<Int>(RowSums(WindowRows(ones, window, nullptr)));
  return RowMeans(WindowRows(image, window, nullptr),
                  {counts.data(), counts.data() + counts.size()});
}

template <Tensor (*kPool)(const Tensor&, const Window&)>
Tensors RunPooling(const KernelContext& context) {
  const ImageLayout layout(context.node);
  const Tensor image = layout.ToNhwc(context.inputs[0]);
  const Window window = PoolingWindow(context.node, image.shape);
  return {layout.FromNhwc(Reshaped(kPool(image, window), OutputSizes(window)))};
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

Definition Pooling(bool averages) {
  return Single([=](const Call& call) {
    const Array input = ChannelsLast(call.node, call[0]);
    const Sliding sliding(call.node, input.shape,
                          Sliding::Spatial(call.node, call.node.Ints("ksize")));
    const auto element = [&](const Index& place) {
      Summation total(input.dtype);
      std::optional<Element> largest;
      sliding.ForEachTap(place, place[3], [&](const Index& pixel, const Index&) {
        const Element& value = input.At(pixel);
        total.Add(value.value);
        largest = Larger(largest.value_or(value), value);
      });
      return averages ? total.Mean() : largest.value_or(Unspecified());
    };
    return InLayoutOf(call.node, Build(input.dtype, sliding.OutputShape(input.shape[3]), element));
  });
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

void PoolCases(CaseSet& cases) {
  for (Slide& slide : Slides()) {
    // No pool has dilations, and only MaxPool has explicit padding.
    if (!std::ranges::all_of(slide.attrs, [&](const Attr& attr) { return cases.Allows(attr); }))
      continue;
    slide.attrs.emplace_back("ksize",
                             slide.is_channels_first ? Shape{1, 1, 3, 2} : Shape{1, 3, 2, 1});
    for (const Fill fill : {Fill::kOrdinary, Fill::kWhole}) {
      cases.Add({Data(slide.image, fill)}, slide.attrs);
    }
  }
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs PoolingOps() {
  return {
      {"MaxPool", Takes(kData).Gives(kData), kOrdered, ShapeOfPooling, RunPooling<WindowMaxima>,
       inputs::PoolCases, Judged(judge::Pooling(false))},
      {"AvgPool", Takes(kData).Gives(kData), kArithmetic, ShapeOfPooling, RunPooling<WindowMeans>,
       inputs::PoolCases, Judged(judge::Pooling(true))},
  };
}

}  // namespace opcompat::kernels
