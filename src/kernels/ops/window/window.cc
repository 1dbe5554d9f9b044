#include "kernels/ops/window/window.h"

#include <algorithm>
#include <string>
#include <utility>

#include "kernels/core/algorithms/rows.h"
#include "kernels/core/arrays.h"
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

Indices DilationsOf(const WindowLayout& layout, std::size_t axes) {
  for (const std::string_view name : {"dilations", "rates"}) {
    if (layout.node().Find(name) != nullptr) return layout.PerAxisAttr(name);
  }
  return Indices(axes, 1);
}

Indices ChannelsLastOrder(int axes) { return Chain(Chain({0}, Sequence(axes - 2, 2)), {1}); }

Indices ChannelsFirstOrder(int axes) { return Chain({0, axes - 1}, Sequence(axes - 2, 1)); }

}  // namespace

WindowLayout::WindowLayout(const OpNode& node, int spatial_axes)
    : node_(&node), axes_(spatial_axes + 2) {
  const std::string format =
      Choice(node, "data_format",
             {"NHWC", "NDHWC", "CHANNELS_LAST", "NCHW", "NCDHW", "CHANNELS_FIRST", "NCHW_VECT_C"});
  is_channels_first_ = format.starts_with("NC") || format == "CHANNELS_FIRST";
  if (format != "NCHW_VECT_C") return;
  if (spatial_axes != 2) throw NoKernel("NCHW_VECT_C is known only with two spatial axes");
  vectored_.emplace(node);
}

WindowLayout::WindowLayout(const OpNode& node, const Shape& images)
    : WindowLayout(node,
                   RankOf(images) - (node.String("data_format", "") == "NCHW_VECT_C" ? 3 : 2)) {}

Shape WindowLayout::ToChannelsLast(const Shape& shape) const {
  if (vectored_) return vectored_->ToNhwc(shape);
  return is_channels_first_ ? Permuted(shape, ChannelsLastOrder(axes_)) : shape;
}

Shape WindowLayout::FromChannelsLast(const Shape& shape) const {
  if (vectored_) return vectored_->FromNhwc(shape);
  return is_channels_first_ ? Permuted(shape, ChannelsFirstOrder(axes_)) : shape;
}

Tensor WindowLayout::ToChannelsLast(const Tensor& images) const {
  if (vectored_) return vectored_->ToNhwc(images);
  return is_channels_first_ ? Transposed(images, ChannelsLastOrder(axes_)) : images;
}

Tensor WindowLayout::FromChannelsLast(const Tensor& images) const {
  if (vectored_) return vectored_->FromNhwc(images);
  return is_channels_first_ ? Transposed(images, ChannelsFirstOrder(axes_)) : images;
}

Shape WindowLayout::ImagesAt(const ShapeContext& context, int input) const {
  return ToChannelsLast(context.WithRank(input, rank()));
}

Shape WindowLayout::SizesAt(const ShapeContext& context, int input) const {
  const Shape sizes = context.ShapeConstant(input).value_or(Shape(rank(), kUnknownSize));
  if (RankOf(sizes) != rank()) {
    throw InvalidInput("{} must hold {} sizes, not {}", context.Name(input), rank(), sizes.size());
  }
  return ToChannelsLast(sizes);
}

Indices WindowLayout::PerAxis(Indices values, std::string_view name, int group) const {
  const int count = axes_ * group;
  if (std::ssize(values) != count) {
    throw InvalidInput("'{}' must have {} values, not {}", name, count, values.size());
  }
  const auto channels = values.begin() + group;
  if (is_channels_first_) std::rotate(channels, channels + group, values.end());
  return values;
}

Indices WindowLayout::PerAxisAttr(std::string_view name, int group) const {
  return PerAxis(node_->Ints(name), name, group);
}

Window PlanWindow(const WindowLayout& layout, const Shape& images, const Shape& taps,
                  const Indices& strides) {
  const std::string padding = Choice(layout.node(), "padding", {"VALID", "SAME", "EXPLICIT"});
  if (padding != "EXPLICIT" && !layout.node().Ints("explicit_paddings").empty()) {
    throw InvalidInput("attr 'explicit_paddings' must be empty unless padding is EXPLICIT");
  }
  Window window(strides.size());
  const Indices dilations = DilationsOf(layout, window.size());
  const Indices paddings = padding == "EXPLICIT" ? layout.PerAxisAttr("explicit_paddings", 2)
                                                 : Indices(2 * window.size(), 0);
  if (taps[0] != 1 || strides[0] != 1 || dilations[0] != 1) {
    throw InvalidInput("the window, stride and dilation along the batch must be 1");
  }
  for (std::size_t i = 0; i < window.size(); ++i) {
    window[i] = {.input = images[i],
                 .taps = taps[i],
                 .stride = AtLeast(strides[i], 1, "a stride"),
                 .dilation = AtLeast(dilations[i], 1, "a dilation"),
                 .padding_before = AtLeast(paddings[2 * i], 0, "a padding"),
                 .padding_after = AtLeast(paddings[2 * i + 1], 0, "a padding")};
    if ((i == 0 || i + 1 == window.size()) && (paddings[2 * i] != 0 || paddings[2 * i + 1] != 0)) {
      throw InvalidInput("the batch and the depth cannot be padded");
    }
    (padding == "SAME" ? PlanSamePadding : PlanGivenPadding)(window[i]);
  }
  return window;
}

Window PlanSpatialWindow(const WindowLayout& layout, const Shape& images,
                         const Shape& spatial_taps) {
  Window window = PlanWindow(layout, images, Chain(Chain({1}, spatial_taps), {1}),
                             layout.PerAxisAttr("strides"));
  if (window.back().stride != 1 || window.back().dilation != 1) {
    throw InvalidInput("the stride and dilation along the depth must be 1");
  }
  return window;
}

Shape OutputSizes(const Window& window) {
  Shape sizes;
  for (const WindowAxis& axis : window) sizes.push_back(axis.output);
  return sizes;
}

Shape MergeWithGradient(const Shape& result, const Shape& gradient) {
  return *MergeShapes(result, gradient, "the channels-last shapes of a result and its gradient");
}

WindowTaps::WindowTaps(const Window& window) {
  for (const WindowAxis& axis : window) {
    Indices next(NumElements({rows, axis.output, columns, axis.taps}));
    Int* out = next.data();
    for (Int place = 0; place < rows * axis.output; ++place) {
      const Int* const outer = offsets.data() + place / axis.output * columns;
      const Int start = place % axis.output * axis.stride - axis.padding_before;
      for (Int tap = 0; tap < columns * axis.taps; ++tap) {
        const Int offset = outer[tap / axis.taps];
        const Int position = start + tap % axis.taps * axis.dilation;
        const bool is_inside = offset != kPadding && position >= 0 && position < axis.input;
        *out++ = is_inside ? offset * axis.input + position : kPadding;
      }
    }
    offsets = std::move(next);
    rows *= axis.output;
    columns = MultiplySizes(columns, axis.taps);
  }
}

Tensor WindowTaps::Read(const Tensor& images) const {
  return Take(images, offsets, {rows, columns});
}

Indices WindowTaps::Largest(const Tensor& values) const {
  // Padding could tie with the lowest value, so each padded tap is replaced with a tap of its row
  // that is inside the image.
  Indices taps = Sequence(rows * columns);
  for (Int first = 0; first < rows * columns; first += columns) {
    Int inside = first;
    while (inside < first + columns && offsets[inside] == kPadding) ++inside;
    for (Int tap = first; tap < first + columns; ++tap) {
      if (offsets[tap] == kPadding) taps[tap] = inside < first + columns ? inside : kPadding;
    }
  }
  Indices largest = RowExtremeColumns(Take(values, taps, {rows, columns}), Extreme::kGreatest);
  for (Int row = 0; row < rows; ++row) largest[row] = taps[row * columns + largest[row]];
  return largest;
}

Indices WindowTaps::OffsetsOf(Indices chosen) const {
  for (Int& tap : chosen) tap = tap == kPadding ? kPadding : offsets[tap];
  return chosen;
}

Tensor SumsAtOffsets(const Tensor& terms, const Indices& targets, pb::DataType dtype, Shape shape) {
  Tensor sums = AddToRows(Tensor::Zeros(terms.dtype, std::move(shape)), terms, targets, 1);
  if (sums.dtype == dtype) return sums;
  return Store(Load<double>(sums), dtype, sums.shape);
}

}  // namespace opcompat::kernels
