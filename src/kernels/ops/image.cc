#include <algorithm>
#include <cmath>
#include <vector>

#include "kernels/core/arrays.h"
#include "kernels/core/integers.h"
#include "kernels/core/take.h"
#include "kernels/ops/families.h"
#include "kernels/ops/image_layout.h"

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

OpSpecs ImageOps() {
  return {
      {"ResizeNearestNeighbor", Takes(kData, kIndices).Gives(kData), kAnyValue, ShapeOfResize,
       RunResizeNearest},
      {"ResizeBilinear", Takes(kData, kIndices).Gives(kFloating), kRealArithmetic, ShapeOfResize,
       RunResizeBilinear},
      {"NonMaxSuppressionV4",
       Takes(kOwnDtype, kOwnDtype, kIndices, kOwnDtype, kOwnDtype).Gives(kIndices, kIndices),
       kRealFloat, ShapeOfSuppression, RunSuppression},
  };
}

}  // namespace opcompat::kernels
