#include "kernels/judge/sliding.h"

namespace opcompat::judge {

Array ChannelsLast(const OpNode& node, const Array& images) {
  Require(images.rank() == 4, "an input must have rank 4");
  return Sliding::IsChannelsFirst(node) ? Transposed(images, {0, 2, 3, 1}) : images;
}

Array InLayoutOf(const OpNode& node, const Array& images) {
  return Sliding::IsChannelsFirst(node) ? Transposed(images, {0, 3, 1, 2}) : images;
}

}  // namespace opcompat::judge
