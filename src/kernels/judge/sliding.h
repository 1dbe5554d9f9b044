#pragma once

#include <algorithm>

#include "kernels/judge/definitions.h"

// Windows over images, for convolutions and pooling.
namespace opcompat::judge {

// How a window slides over images. Every shape and index here is batch, row, column, channel.
class Sliding {
 public:
  // `window` is its rows and columns.
  Sliding(const OpNode& node, Shape image, Shape window)
      : image_(std::move(image)),
        window_(std::move(window)),
        strides_(Spatial(node, node.Ints("strides"))),
        dilations_(node.Find("dilations") != nullptr ? Spatial(node, node.Ints("dilations"))
                                                     : Index{1, 1}) {
    const std::string padding = node.String("padding");
    const Index explicit_pads = node.Ints("explicit_paddings");
    Require(explicit_pads.size() == (padding == "EXPLICIT" ? 8 : 0), "the paddings are wrong");
    for (const int axis : {0, 1}) {
      const std::int64_t size = image_[axis + 1], stride = strides_[axis];
      const std::int64_t span = (window_[axis] - 1) * dilations_[axis] + 1;
      std::int64_t before = 0, total = 0;
      if (padding == "SAME") {
        total = std::max<std::int64_t>(0, (size - 1) / stride * stride + span - size);
        before = total / 2;
      } else if (padding == "EXPLICIT") {
        const int first = 2 * (axis + (IsChannelsFirst(node) ? 2 : 1));
        before = explicit_pads[first];
        total = before + explicit_pads[first + 1];
      }
      if (size == 0 || window_[axis] == 0 || size + total < span)
        throw UnspecifiedCall("no window fits");
      before_.push_back(before);
      places_.push_back((size + total - span) / stride + 1);
    }
  }

  static bool IsChannelsFirst(const OpNode& node) {
    const std::string format = node.String("data_format", "NHWC");
    if (format != "NHWC" && format != "NCHW") throw UnspecifiedCall("an unknown layout");
    return format == "NCHW";
  }

  // The row and column of an attr that has a value for each dimension.
  static Index Spatial(const OpNode& node, const Index& values) {
    Require(values.size() == 4 && std::ranges::min(values) > 0, "an attr needs 4 positive values");
    const bool channels_first = IsChannelsFirst(node);
    if (values[0] != 1 || values[channels_first ? 1 : 3] != 1) throw UnspecifiedCall("not spatial");
    return channels_first ? Part(values, 2, 4) : Part(values, 1, 3);
  }

  Shape OutputShape(std::int64_t channels) const {
    return {image_[0], places_[0], places_[1], channels};
  }

  // Visits each pixel under the window at `place`, with its row and column in the window.
  void ForEachTap(const Index& place, std::int64_t channel,
                  const std::function<void(const Index& pixel, const Index& tap)>& visit) const {
    ForEachIndex(window_, [&](const Index& tap) {
      Index pixel{place[0], 0, 0, channel};
      for (const int axis : {0, 1}) {
        pixel[axis + 1] =
            place[axis + 1] * strides_[axis] + tap[axis] * dilations_[axis] - before_[axis];
      }
      if (IsInside(pixel, image_)) visit(pixel, tap);
    });
  }

 private:
  Shape image_, window_;
  Index strides_, dilations_, before_, places_;
};

Array ChannelsLast(const OpNode& node, const Array& images);

Array InLayoutOf(const OpNode& node, const Array& images);

}  // namespace opcompat::judge
