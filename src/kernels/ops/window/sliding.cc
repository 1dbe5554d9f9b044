#include "kernels/ops/window/sliding.h"

#include <algorithm>
#include <numeric>
#include <string>

namespace opcompat::judge {
namespace {

bool IsChannelsFirst(const OpNode& node) {
  const std::string format = node.String("data_format", "NHWC");
  if (format == "NHWC" || format == "NDHWC" || format == "CHANNELS_LAST") return false;
  if (format == "NCHW" || format == "NCDHW" || format == "CHANNELS_FIRST") return true;
  throw UnspecifiedCall("an unknown layout");
}

Index AxesInOrder(std::int64_t rank) {
  Index axes(rank);
  std::iota(axes.begin(), axes.end(), 0);
  return axes;
}

Index SpatialStrides(const OpNode& node, std::int64_t rank) {
  Index strides = ChannelsLast(node, node.Ints("strides"), rank);
  if (strides.back() != 1) throw UnspecifiedCall("a stride along the depth");
  return strides;
}

}  // namespace

Sliding::Sliding(const OpNode& node, const Shape& images, const Shape& window,
                 const Index& strides) {
  const std::int64_t rank = std::ssize(images);
  const Index rates = Joined(node.Ints("dilations"), node.Ints("rates"));
  const Index dilations = rates.empty() ? Index(rank, 1) : ChannelsLast(node, rates, rank);
  Require(std::ranges::min(Joined(strides, dilations)) > 0, "a step must be positive");
  if (window[0] != 1 || strides[0] != 1 || dilations[0] != 1 || dilations.back() != 1)
    throw UnspecifiedCall("a step along the batch or the depth");

  const std::string padding = node.String("padding");
  const Index margins = node.Ints("explicit_paddings");
  Require(std::ssize(margins) == (padding == "EXPLICIT" ? 2 * rank : 0), "the paddings are wrong");
  const Index own_axes = ChannelsLast(node, AxesInOrder(rank), rank);
  for (std::int64_t axis = 0; axis < rank; ++axis) {
    const std::int64_t size = images[axis], stride = strides[axis];
    const std::int64_t span = (window[axis] - 1) * dilations[axis] + 1;
    std::int64_t before = 0, total = 0;
    if (padding == "SAME") {
      total = std::max<std::int64_t>(0, (size - 1) / stride * stride + span - size);
      before = total / 2;
    } else if (padding == "EXPLICIT") {
      before = margins[2 * own_axes[axis]];
      total = before + margins[2 * own_axes[axis] + 1];
    }
    if (axis > 0 && (size <= 0 || window[axis] <= 0 || size + total < span))
      throw UnspecifiedCall("no window fits");
    places_.push_back(axis == 0 ? size : (size + total - span) / stride + 1);
    axes_.push_back({size, window[axis], stride, dilations[axis], before, places_.back()});
  }
}

Sliding::Sliding(const OpNode& node, const Shape& images, const Shape& spatial_window)
    : Sliding(node, images, Joined(Joined({1}, spatial_window), {1}),
              SpatialStrides(node, std::ssize(images))) {}

void Sliding::Walk(const Steps* axis, const Steps* end, const WindowTap& outer,
                   const std::function<void(const WindowTap&)>& visit) {
  if (axis == end) return visit(outer);
  for (std::int64_t place = 0; place < axis->places; ++place) {
    for (std::int64_t tap = 0; tap < axis->taps; ++tap) {
      const std::int64_t at = place * axis->stride + tap * axis->dilation - axis->before;
      if (at < 0 || at >= axis->size) continue;
      Walk(axis + 1, end,
           {outer.place * axis->places + place, outer.element * axis->size + at,
            outer.tap * axis->taps + tap},
           visit);
    }
  }
}

void Sliding::ForEachTap(const std::function<void(const WindowTap&)>& visit) const {
  Walk(axes_.data(), axes_.data() + axes_.size(), {}, visit);
}

std::vector<std::vector<WindowTap>> Sliding::TapsByPlace() const {
  std::vector<std::vector<WindowTap>> taps(NumElements(places_));
  ForEachTap([&](const WindowTap& tap) { taps[tap.place].push_back(tap); });
  return taps;
}

Index ChannelsLast(const OpNode& node, const Index& values, std::int64_t rank) {
  const bool is_channels_first = IsChannelsFirst(node);
  Require(std::ssize(values) == rank, "an input or an attr has the wrong number of axes");
  return is_channels_first ? Joined(Erased(values, 1), {values[1]}) : values;
}

Array ChannelsLast(const OpNode& node, const Array& images, std::int64_t rank) {
  const Index order = ChannelsLast(node, AxesInOrder(images.rank()), rank);
  return IsChannelsFirst(node) ? Transposed(images, order) : images;
}

Array InLayoutOf(const OpNode& node, Array images) {
  if (!IsChannelsFirst(node)) return images;
  const std::int64_t last = images.rank() - 1;
  return Transposed(images, Inserted(AxesInOrder(last), 1, last));
}

}  // namespace opcompat::judge
