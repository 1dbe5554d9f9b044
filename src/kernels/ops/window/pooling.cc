#include "kernels/ops/window/pooling.h"

#include <algorithm>

#include "kernels/core/integers.h"

namespace opcompat::kernels {
namespace {

// `ksize` and `strides` are in the op's own layout.
Window PlanPool(const WindowLayout& layout, const Shape& images, const Indices& ksize,
                const Indices& strides) {
  const Indices taps = layout.PerAxis(ksize, "ksize");
  for (const std::int64_t size : taps) AtLeast(size, 1, "a window's size");
  Window window = PlanWindow(layout, images, taps, layout.PerAxis(strides, "strides"));
  for (const WindowAxis& axis : window) {
    if (std::max(axis.padding_before, axis.padding_after) >= axis.taps) {
      throw InvalidInput("a padding must be less than the window's size, {}", axis.taps);
    }
  }
  const WindowAxis& depth = window.back();
  if (depth.stride != depth.taps || (depth.taps != 1 && ProductOf(taps) != depth.taps)) {
    throw InvalidInput("a window along the depth must equal its stride, and span nothing else");
  }
  DivideSize(depth.input, depth.taps, "the input's depth");
  return window;
}

}  // namespace

Shape PooledShape(const ShapeContext& context, const WindowLayout& layout, const Shape& images) {
  const OpNode& node = context.node();
  if (node.Find("ksize") != nullptr) {
    return OutputSizes(PlanPool(layout, images, node.Ints("ksize"), node.Ints("strides")));
  }
  if (context.input_count() < 3) throw InvalidInput("the op has no ksize");
  const std::optional<Indices> ksize = context.VectorConstant(context.input_count() - 2);
  const std::optional<Indices> strides = context.VectorConstant(context.input_count() - 1);
  if (ksize && strides) return OutputSizes(PlanPool(layout, images, *ksize, *strides));
  return Chain({images[0]}, Shape(images.size() - 1, kUnknownSize));
}

Window PoolWindow(const KernelContext& context, const WindowLayout& layout, const Shape& images) {
  const OpNode& node = context.node;
  if (node.Find("ksize") != nullptr) {
    return PlanPool(layout, images, node.Ints("ksize"), node.Ints("strides"));
  }
  const Tensors& inputs = context.inputs;
  return PlanPool(layout, images, IndicesIn(inputs[inputs.size() - 2]), IndicesIn(inputs.back()));
}

}  // namespace opcompat::kernels

namespace opcompat::judge {

Sliding PoolSliding(const Call& call, const Shape& images) {
  const auto per_axis = [&](std::string_view attr, std::size_t from_end) {
    const Index values = call.node.Find(attr) != nullptr
                             ? call.node.Ints(attr)
                             : IntegerVector(call[call.inputs.size() - from_end]);
    return ChannelsLast(call.node, values, std::ssize(images));
  };
  const Index window = per_axis("ksize", 2), strides = per_axis("strides", 1);
  Require(std::ranges::min(window) > 0, "a window's size must be positive");
  const std::int64_t channels = window.back();
  if (channels != strides.back() || images.back() % channels != 0 ||
      (channels > 1 && NumElements(window) > channels)) {
    throw UnspecifiedCall("the window does not tile the depth");
  }
  return {call.node, images, window, strides};
}

}  // namespace opcompat::judge
