#include "kernels/ops/window/window.h"

#include <algorithm>
#include <string>

#include "kernels/core/take.h"

namespace opcompat::kernels {
namespace {

// From the first tap to the last.
std::int64_t Extent(const WindowAxis& axis) {
  if (!IsKnown(axis.taps)) return kUnknownSize;
  return AddSizes(MultiplySizes(AtLeast(axis.taps, 1, "a window's size") - 1, axis.dilation), 1);
}

void PlanSamePadding(WindowAxis& axis) {
  const std::int64_t extent = Extent(axis);
  axis.output = axis.input <= 0 ? axis.input : (axis.input - 1) / axis.stride + 1;
  if (axis.output <= 0 || !IsKnown(extent)) return;
  const std::int64_t covered = AddSizes((axis.output - 1) * axis.stride, extent);
  const std::int64_t padding = std::max<std::int64_t>(covered - axis.input, 0);
  axis.padding_before = padding / 2;
  axis.padding_after = padding - axis.padding_before;
}

void PlanGivenPadding(WindowAxis& axis) {
  const std::int64_t extent = Extent(axis);
  const std::int64_t padded =
      AddSizes(AddSizes(axis.input, axis.padding_before), axis.padding_after);
  if (!IsKnown(padded) || !IsKnown(extent)) {
    axis.output = kUnknownSize;
  } else if (padded >= extent) {
    axis.output = (padded - extent) / axis.stride + 1;
  } else if (extent - padded <= axis.stride) {
    axis.output = 0;
  } else {
    throw InvalidInput("a window of size {} does not fit an input of size {}", extent, padded);
  }
}

}  // namespace

Indices WindowAxis::InputsRead() const {
  Indices positions(NumElements({output, taps}));
  for (std::int64_t i = 0; i < std::ssize(positions); ++i) {
    const std::int64_t position = i / taps * stride + i % taps * dilation - padding_before;
    positions[i] = position >= 0 && position < input ? position : kPadding;
  }
  return positions;
}

Indices WindowAxis::OutputsReading() const {
  Indices positions(NumElements({input, taps}), kPadding);
  const Indices read = InputsRead();
  for (std::int64_t i = 0; i < std::ssize(read); ++i) {
    if (read[i] != kPadding) positions[read[i] * taps + i % taps] = i / taps;
  }
  return positions;
}

Window PlanWindow(const OpNode& node, const Shape& input, const Shape& taps) {
  const ImageLayout layout(node);
  const std::string padding = Choice(node, "padding", {"VALID", "SAME", "EXPLICIT"});
  if (padding != "EXPLICIT" && !node.Ints("explicit_paddings").empty()) {
    throw InvalidInput("attr 'explicit_paddings' must be empty unless padding is EXPLICIT");
  }
  const Indices strides = layout.PerAxisAttr("strides");
  const Indices dilations =
      node.Find("dilations") != nullptr ? layout.PerAxisAttr("dilations") : Indices(4, 1);
  const Indices paddings =
      padding == "EXPLICIT" ? layout.PerAxisAttr("explicit_paddings", 2) : Indices(8, 0);
  if (taps[kBatch] != 1 || strides[kBatch] != 1 || dilations[kBatch] != 1) {
    throw InvalidInput("the window, stride and dilation along the batch must be 1");
  }
  Window window;
  for (std::size_t i = 0; i < window.size(); ++i) {
    window[i] = {.input = input[i],
                 .taps = taps[i],
                 .stride = AtLeast(strides[i], 1, "a stride"),
                 .dilation = AtLeast(dilations[i], 1, "a dilation"),
                 .padding_before = AtLeast(paddings[2 * i], 0, "a padding"),
                 .padding_after = AtLeast(paddings[2 * i + 1], 0, "a padding")};
    if ((i == kBatch || i == kDepth) && (paddings[2 * i] != 0 || paddings[2 * i + 1] != 0)) {
      throw InvalidInput("the batch and the depth cannot be padded");
    }
    (padding == "SAME" ? PlanSamePadding : PlanGivenPadding)(window[i]);
  }
  return window;
}

Shape OutputSizes(const Window& window) {
  Shape sizes;
  for (const WindowAxis& axis : window) sizes.push_back(axis.output);
  return sizes;
}

}  // namespace opcompat::kernels
