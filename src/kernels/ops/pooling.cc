#include <algorithm>
#include <vector>

#include "kernels/core/arrays.h"
#include "kernels/core/take.h"
#include "kernels/ops/families.h"
#include "kernels/ops/rows.h"
#include "kernels/ops/window.h"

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

OpSpecs PoolingOps() {
  return {
      {"MaxPool", Takes(kData).Gives(kData), kOrdered, ShapeOfPooling, RunPooling<WindowMaxima>},
      {"AvgPool", Takes(kData).Gives(kData), kArithmetic, ShapeOfPooling, RunPooling<WindowMeans>},
  };
}

}  // namespace opcompat::kernels
