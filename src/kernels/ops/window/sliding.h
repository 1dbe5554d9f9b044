#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "kernels/judge/definitions.h"

// How the judge slides a window over images. A "place" is one position of the window, and so one
// element of the result. A "tap" is one position within the window. Every shape here has the
// channels last.
namespace opcompat::judge {

// One element under a window. All three are row-major offsets.
struct WindowTap {
  std::int64_t place = 0;    // in the result
  std::int64_t element = 0;  // in the images
  std::int64_t tap = 0;      // in the window
};

class Sliding {
 public:
  // `window` and `strides` have a value for each axis. The other attrs are read from `node`.
  Sliding(const OpNode& node, const Shape& images, const Shape& window, const Index& strides);
  // For a window that stays within one channel, and whose strides are an attr.
  Sliding(const OpNode& node, const Shape& images, const Shape& spatial_window);

  // How many places the window takes along each axis.
  const Shape& places() const { return places_; }

  // Visits the elements under the window at every place. Padding is skipped.
  void ForEachTap(const std::function<void(const WindowTap&)>& visit) const;
  // The same, in a list for each place.
  std::vector<std::vector<WindowTap>> TapsByPlace() const;

 private:
  struct Steps {
    std::int64_t size, taps, stride, dilation, before, places;
  };

  static void Walk(const Steps* axis, const Steps* end, const WindowTap& outer,
                   const std::function<void(const WindowTap&)>& visit);

  std::vector<Steps> axes_;
  Shape places_;
};

// Puts a shape, or a list with a value for each axis, in channels-last order.
Index ChannelsLast(const OpNode& node, const Index& values, std::int64_t rank);
Array ChannelsLast(const OpNode& node, const Array& images, std::int64_t rank);
// Converts images from channels-last order to the node's `data_format`.
Array InLayoutOf(const OpNode& node, Array images);

}  // namespace opcompat::judge
