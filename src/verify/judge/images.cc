#include <algorithm>
#include <cmath>

#include "verify/judge/definitions.h"

namespace opcompat::judge {
namespace {

// Maps the pixels of one axis of a resized image to the source, as the fraction `from / to`.
struct Scale {
  std::int64_t source_size, from, to;
  bool aligns_corners, has_half_pixel_centers;

  // With whole numbers at the edges of source pixels.
  Real PositionOf(std::int64_t pixel) const {
    return (static_cast<Real>(pixel) + (has_half_pixel_centers ? 0.5L : 0)) * from / to;
  }
  std::int64_t Clamped(Real pixel) const {
    return std::clamp<std::int64_t>(static_cast<std::int64_t>(pixel), 0, source_size - 1);
  }
  bool IsExactInFloat() const {
    const Real ratio = static_cast<Real>(from) / to;
    return FloatFormatOf(pb::DT_FLOAT)->Round(ratio) == ratio;
  }
};

struct Resizing {
  Shape shape{};
  std::vector<Scale> scales{};
};

Resizing ResizingOf(const Call& call) {
  const Array& images = call[0];
  const Index size = IntegerVector(call[1]);
  const bool aligns = call.node.Bool("align_corners", false);
  const bool has_centers = call.node.Bool("half_pixel_centers", false);
  Require(images.rank() == 4 && size.size() == 2, "the ranks are wrong");
  Require(size[0] > 0 && size[1] > 0, "the new size must be positive");
  Require(!aligns || !has_centers, "align_corners and half_pixel_centers exclude each other");
  if (images.elements.empty()) throw UnspecifiedCall("an empty image");
  Resizing resizing{.shape = {images.shape[0], size[0], size[1], images.shape[3]}};
  for (const int axis : {0, 1}) {
    const std::int64_t source = images.shape[axis + 1], inset = aligns && size[axis] > 1 ? 1 : 0;
    resizing.scales.push_back({source, source - inset, size[axis] - inset, aligns, has_centers});
  }
  return resizing;
}

Array ResizeNearest(const Call& call) {
  const Resizing resizing = ResizingOf(call);
  return Build(call[0].dtype, resizing.shape, [&](Index index) {
    for (const int axis : {0, 1}) {
      const Scale& scale = resizing.scales[axis];
      const Real position = scale.PositionOf(index[axis + 1]) + (scale.aligns_corners ? 0.5L : 0);
      // On the edge between two pixels, the rounding of the scale decides.
      if (position > 0 && position == std::floor(position) && !scale.IsExactInFloat())
        return Unspecified();
      index[axis + 1] = scale.Clamped(std::floor(position));
    }
    return call[0].At(index);
  });
}

// A source pixel that a resized pixel depends on, along one axis.
struct Neighbour {
  std::int64_t pixel;
  // Zero for a pixel that a kernel reaches only because it rounds the position.
  Real weight;
};

std::vector<Neighbour> NeighboursOf(std::int64_t pixel, const Scale& scale) {
  const Real position = scale.PositionOf(pixel) - (scale.has_half_pixel_centers ? 0.5L : 0);
  const Real rounding = 2 * FloatFormatOf(pb::DT_FLOAT)->epsilon() * scale.PositionOf(pixel);
  const Real reach = 1 + (scale.IsExactInFloat() ? 0 : rounding);
  std::vector<Neighbour> neighbours;
  for (const int step : {-1, 0, 1, 2}) {
    const Real source = std::floor(position) + step, distance = std::abs(position - source);
    if (distance >= reach) continue;
    neighbours.push_back({scale.Clamped(source), std::max<Real>(1 - distance, 0)});
  }
  return neighbours;
}

Array ResizeBilinear(const Call& call) {
  const Array& images = call[0];
  const Resizing resizing = ResizingOf(call);
  // Positions are rounded too, so the weights are less accurate in a larger image.
  const auto roundings = static_cast<Real>(2 * (4 + images.shape[1] + images.shape[2]));
  return Build(pb::DT_FLOAT, resizing.shape, [&](const Index& index) -> Element {
    // Kernels compute a + (b - a) * weight, whose terms are as large as the pixels themselves.
    Real value = 0, size = FloatFormatOf(pb::DT_FLOAT)->min_normal(), largest_in_reach = 0;
    for (const Neighbour& row : NeighboursOf(index[1], resizing.scales[0])) {
      for (const Neighbour& column : NeighboursOf(index[2], resizing.scales[1])) {
        const Real pixel = images.At({index[0], row.pixel, column.pixel, index[3]}).real();
        const Real weight = row.weight * column.weight;
        value += weight * pixel;
        largest_in_reach = std::max(largest_in_reach, std::abs(pixel));
        if (weight > 0) size = std::max(size, std::abs(pixel));
      }
    }
    if (!std::isfinite(value)) return Unspecified();
    return {.value = value,
            .bound = Bound::kApproximate,
            .roundings = roundings * largest_in_reach / size,
            .size = size,
            .is_sum = true};
  });
}

}  // namespace

void DefineImageOps(Definitions& ops) {
  ops["ResizeBilinear"] = Single(ResizeBilinear);
  ops["ResizeNearestNeighbor"] = Single(ResizeNearest);
}

}  // namespace opcompat::judge
