#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "kernels/core/arrays.h"
#include "kernels/core/image_layout.h"
#include "kernels/core/integers.h"
#include "kernels/core/take.h"
#include "kernels/op_family.h"

namespace opcompat::kernels {
namespace {

// Where the pixels of a resized image lie in the original.
struct Sampling {
  explicit Sampling(const OpNode& node)
      : align_corners(node.Bool("align_corners", false)),
        half_pixel_centers(node.Bool("half_pixel_centers", false)) {
    if (align_corners && half_pixel_centers) {
      throw InvalidInput("align_corners and half_pixel_centers cannot both be set");
    }
  }

  template <typename T>
  T Position(Int index, Int from, Int to) const {
    const Int ends = align_corners && to > 1 ? 1 : 0;
    const T scale = static_cast<T>(from - ends) / static_cast<T>(to - ends);
    return (static_cast<T>(index) + (half_pixel_centers ? T{0.5} : T{0})) * scale;
  }

  bool align_corners;
  bool half_pixel_centers;
};

Shapes ShapeOfResize(const ShapeContext& context) {
  [[maybe_unused]] const Sampling checked(context.node());
  const Shape image = context.WithRank(0, 4);
  const Shape size = context.ShapeConstant(1).value_or(Shape(2, kUnknownSize));
  if (size.size() != 2) throw InvalidInput("{} must hold a height and a width", context.Name(1));
  const Shape planes{image[kHeight], image[kWidth], image[kDepth], size[0], size[1]};
  if (ProductOf(planes) == 0)
    throw InvalidInput("an image's height, width and depth must be positive");
  return {Shape{image[kBatch], size[0], size[1], image[kDepth]}};
}

// TensorFlow finds the position in single precision, which decides near a boundary.
Indices NearestPixels(const Sampling& sampling, Int from, Int to) {
  Indices pixels(to);
  for (Int i = 0; i < to; ++i) {
    const auto position = sampling.Position<float>(i, from, to);
    const float nearest = sampling.align_corners ? std::round(position) : std::floor(position);
    pixels[i] = std::min(static_cast<Int>(nearest), from - 1);
  }
  return pixels;
}

Tensors RunResizeNearest(const KernelContext& context) {
  const Tensor& image = context.inputs[0];
  std::vector<Indices> grid = AllIndices(image.shape);
  for (const int axis : {kHeight, kWidth}) {
    grid[axis] = NearestPixels(Sampling(context.node), image.shape[axis], context.shape()[axis]);
  }
  return {TakeGrid(image, grid)};
}

// Resizes one axis. The result is a tensor of doubles.
Tensor Interpolate(const Tensor& image, const Sampling& sampling, int axis, Int size) {
  const Int from = image.shape[axis];
  Indices before(size);
  Indices after(size);
  Array<double> fractions(size);
  for (Int i = 0; i < size; ++i) {
    const double position =
        sampling.Position<double>(i, from, size) - (sampling.half_pixel_centers ? 0.5 : 0);
    before[i] = std::clamp<Int>(static_cast<Int>(std::floor(position)), 0, from - 1);
    after[i] = std::clamp<Int>(static_cast<Int>(std::ceil(position)), 0, from - 1);
    fractions[i] = position - std::floor(position);
  }
  const Tensor low = TakeAlong(image, axis, before);
  const Tensor weights = Store(fractions, pb::DT_DOUBLE, WithAxis({1, 1, 1}, axis, size));
  const Array<double> start = Load<double>(low);
  const Array<double> end = Load<double>(TakeAlong(image, axis, after));
  return Store(start + (end - start) * Load<double>(Broadcast(weights, low.shape)), pb::DT_DOUBLE,
               low.shape);
}

Tensors RunResizeBilinear(const KernelContext& context) {
  const Sampling sampling(context.node);
  const Tensor across = Interpolate(context.inputs[0], sampling, kWidth, context.shape()[kWidth]);
  const Tensor both = Interpolate(across, sampling, kHeight, context.shape()[kHeight]);
  return {Store(Load<double>(both), context.dtype(), both.shape)};
}

Shapes ShapeOfSuppression(const ShapeContext& context) {
  const Shape boxes = context.WithRank(0, 2);
  MergeSizes(boxes[1], 4, "the columns of the boxes and the coordinates of a box");
  MergeSizes(boxes[0], context.WithRank(1, 1)[0], "the numbers of boxes and of scores");
  const std::optional<Int> most = context.ScalarConstant(2);
  if (most) AtLeast(*most, 0, context.Name(2));
  context.WithRank(3, 0);
  context.WithRank(4, 0);
  const bool is_padded = context.node().Bool("pad_to_max_output_size", false);
  return {Shape{is_padded && most ? *most : kUnknownSize}, Shape{}};
}

// A box is two opposite corners, in any order.
double IntersectionOverUnion(const Eigen::Array4d& a, const Eigen::Array4d& b) {
  const Eigen::Array2d a_low = a.head<2>().min(a.tail<2>());
  const Eigen::Array2d a_high = a.head<2>().max(a.tail<2>());
  const Eigen::Array2d b_low = b.head<2>().min(b.tail<2>());
  const Eigen::Array2d b_high = b.head<2>().max(b.tail<2>());
  const double a_area = (a_high - a_low).prod();
  const double b_area = (b_high - b_low).prod();
  if (a_area <= 0 || b_area <= 0) return 0;
  const double shared = (a_high.min(b_high) - a_low.max(b_low)).max(0.0).prod();
  return shared / (a_area + b_area - shared);
}

Tensors RunSuppression(const KernelContext& context) {
  const Array<double> boxes = Load<double>(context.inputs[0]);
  const Array<double> scores = Load<double>(context.inputs[1]);
  const Int most = IndicesIn(context.inputs[2])[0];
  const double overlap_threshold = Load<double>(context.inputs[3])[0];
  const double score_threshold = Load<double>(context.inputs[4])[0];
  if (!(overlap_threshold >= 0 && overlap_threshold <= 1)) {
    throw InvalidInput("the overlap threshold must be in [0, 1], not {}", overlap_threshold);
  }
  Indices candidates = Sequence(scores.size());
  std::erase_if(candidates, [&](Int box) { return !(scores[box] > score_threshold); });
  std::stable_sort(candidates.begin(), candidates.end(),
                   [&](Int a, Int b) { return scores[a] > scores[b]; });
  Indices selected;
  for (const Int box : candidates) {
    if (std::ssize(selected) == most) break;
    const auto suppresses = [&](Int kept) {
      return IntersectionOverUnion(boxes.segment<4>(4 * box), boxes.segment<4>(4 * kept)) >
             overlap_threshold;
    };
    if (std::none_of(selected.begin(), selected.end(), suppresses)) selected.push_back(box);
  }
  const Int count = std::ssize(selected);
  const Shape shape = IsKnown(context.shape()[0]) ? context.shape() : Shape{count};
  return {IndexTensor(context.dtype(0), shape, selected),
          IndexTensor(context.dtype(1), {}, {count})};
}

}  // namespace
}  // namespace opcompat::kernels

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

Real IntersectionOverUnion(const Array& boxes, std::int64_t a, std::int64_t b) {
  Real area_a = 1, area_b = 1, shared = 1;
  for (const std::int64_t axis : {0, 1}) {
    const Real a0 = boxes.At({a, axis}).real(), a1 = boxes.At({a, axis + 2}).real();
    const Real b0 = boxes.At({b, axis}).real(), b1 = boxes.At({b, axis + 2}).real();
    area_a *= std::abs(a1 - a0);
    area_b *= std::abs(b1 - b0);
    shared *= std::max(0.0L, std::min(std::max(a0, a1), std::max(b0, b1)) -
                                 std::max(std::min(a0, a1), std::min(b0, b1)));
  }
  return shared == 0 ? 0 : shared / (area_a + area_b - shared);
}

Arrays NonMaxSuppression(const Call& call) {
  const Array &boxes = call[0], &scores = call[1];
  const std::int64_t limit = IntegerScalar(call[2]);
  const Real max_overlap = Scalar(call[3]).real(), min_score = Scalar(call[4]).real();
  Require(scores.rank() == 1 && boxes.shape == Shape{scores.shape[0], 4}, "the shapes are wrong");
  Require(limit >= 0 && max_overlap >= 0 && max_overlap <= 1, "a limit is out of range");
  RequireComparable(scores);
  Index kept;
  for (const std::int64_t box : Ranking(scores, {0}, 0, 1)) {
    if (std::ssize(kept) == limit || scores.At({box}).real() <= min_score) break;
    const bool is_hidden = std::ranges::any_of(kept, [&](std::int64_t better) {
      const Real excess = IntersectionOverUnion(boxes, box, better) - max_overlap;
      if (!(std::abs(excess) > 0.01L)) throw UnspecifiedCall("rounding decides");
      return excess > 0;
    });
    if (!is_hidden) kept.push_back(box);
  }
  const Array count{pb::DT_INT32, {}, {Position(std::ssize(kept))}};
  if (call.node.Bool("pad_to_max_output_size", false)) kept.resize(limit);
  return {Build(pb::DT_INT32, {std::ssize(kept)},
                [&](const Index& at) { return Position(kept[at[0]]); }),
          count};
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

void ResizeCases(CaseSet& cases) {
  for (const Attrs& attrs :
       std::vector<Attrs>{{}, {{"align_corners", true}}, {{"half_pixel_centers", true}}}) {
    cases.Add({Data({1, 2, 3, 1}), Vector({4, 5})}, attrs);
    cases.Add({Data({2, 5, 4, 3}), Vector({3, 2})}, attrs);
    cases.Add({Data({1, 3, 1, 2}), Vector({1, 3})}, attrs);
  }
  cases.Add({Data({1, 2, 2, 1}), Vector({2, 2})});
  cases.Add({Data({1, 2, 2, 1}), Vector({0, 2})});
}

void SuppressionCases(CaseSet& cases) {
  // The second and the fourth overlap the box before them; the third has its corners swapped.
  const Input boxes =
      Matrix(4, {0, 0, 4, 4, 0, 1, 4, 5, 14, 4, 10, 0, 10, 3, 14, 7, 20, 20, 21, 21});
  const Input scores = Vector({0.5L, 0.75L, 0.625L, 0.875L, 0.125L});
  cases.Add({boxes, scores, Scalar(5), Scalar(0.5L), Scalar(0)});
  cases.Add({boxes, scores, Scalar(2), Scalar(0.75L), Scalar(0)});
  cases.Add({boxes, scores, Scalar(6), Scalar(0.0625L), Scalar(0.25L)},
            {{"pad_to_max_output_size", true}});
  cases.Add({Data({0, 4}), Data({0}), Scalar(2), Scalar(0.5L), Scalar(0)});
  cases.Add({boxes, Data({2}), Scalar(2), Scalar(0.5L), Scalar(0)});
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs ImageOps() {
  return {
      {"ResizeNearestNeighbor", Takes(kData, kIndices).Gives(kData), kAnyValue, ShapeOfResize,
       RunResizeNearest, inputs::ResizeCases, Judged(judge::ResizeNearest)},
      {"ResizeBilinear", Takes(kData, kIndices).Gives(kFloating), kRealArithmetic, ShapeOfResize,
       RunResizeBilinear, inputs::ResizeCases, Judged(judge::ResizeBilinear)},
      {"NonMaxSuppressionV4",
       Takes(kOwnDtype, kOwnDtype, kIndices, kOwnDtype, kOwnDtype).Gives(kIndices, kIndices),
       kRealFloat, ShapeOfSuppression, RunSuppression, inputs::SuppressionCases,
       Judged(judge::NonMaxSuppression)},
  };
}

}  // namespace opcompat::kernels
