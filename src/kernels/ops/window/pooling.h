#pragma once

#include "kernels/ops/window/sliding.h"
#include "kernels/ops/window/window.h"

// The window of a pool. Its ksize and strides are attrs, or else the op's last two inputs.
namespace opcompat::kernels {

// The shape of the result. Both shapes have the channels last.
Shape PooledShape(const ShapeContext& context, const WindowLayout& layout, const Shape& images);

Window PoolWindow(const KernelContext& context, const WindowLayout& layout, const Shape& images);

// The shape function of a pool whose first input is the images.
template <int kSpatialAxes>
Shapes ShapeOfPool(const ShapeContext& context) {
  const WindowLayout layout(context.node(), kSpatialAxes);
  return {layout.FromChannelsLast(PooledShape(context, layout, layout.ImagesAt(context, 0)))};
}

}  // namespace opcompat::kernels

namespace opcompat::judge {

Sliding PoolSliding(const Call& call, const Shape& images);

}  // namespace opcompat::judge
