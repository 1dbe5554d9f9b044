// CropAndResize, and its gradients with respect to the images and to the boxes.

#include "kernels/core/algorithms/image_layout.h"
#include "kernels/op_family.h"
#include "kernels/ops/image/axis_weights.h"
#include "kernels/ops/image/crop_cases.h"
#include "kernels/ops/image/taps.h"

namespace opcompat::kernels {
namespace {

// The boxes are at `input`, and the indices of their images follow.
Int CountOfCrops(const ShapeContext& context, int input) {
  const Shape boxes = context.WithRank(input, 2);
  MergeSizes(boxes[1], 4, "the columns of the boxes and the coordinates of a box");
  return MergeSizes(boxes[0], context.WithRank(input + 1, 1)[0],
                    "the numbers of boxes and indices");
}

Shapes ShapeOfCrops(const ShapeContext& context) {
  const Shape size = HeightAndWidth(context, 3);
  return {Shape{CountOfCrops(context, 1), size[0], size[1], ImagesShape(context, 0)[kDepth]}};
}

Shapes ShapeOfCropGradImage(const ShapeContext& context) {
  const Shape gradient = ImagesShape(context, 0);
  MergeSizes(gradient[kBatch], CountOfCrops(context, 1), "the numbers of crops and of boxes");
  Shape images = context.ShapeConstant(3).value_or(Shape(4, kUnknownSize));
  if (images.size() != 4 || images[kHeight] == 0 || images[kWidth] == 0) {
    throw InvalidInput("{} must hold four sizes, with a positive height and width",
                       context.Name(3));
  }
  images[kDepth] = MergeSizes(images[kDepth], gradient[kDepth], "the depths");
  return {images};
}

Shapes ShapeOfCropGradBoxes(const ShapeContext& context) {
  const Shape gradient = ImagesShape(context, 0);
  MergeSizes(ImagesShape(context, 1)[kDepth], gradient[kDepth], "the depths");
  return {Shape{
      MergeSizes(gradient[kBatch], CountOfCrops(context, 2), "the numbers of crops and of boxes"),
      4}};
}

// The samples of one box along one axis.
struct CropAxis {
  Wide Position(Int pixel) const {
    const auto last = static_cast<Wide>(from - 1);
    if (to == 1) return (start + end) * last / 2;
    const auto before = static_cast<Wide>(pixel), after = static_cast<Wide>(to - 1 - pixel);
    return (start * after + end * before) * last / (before + after);
  }

  bool IsInside(Int pixel) const {
    return Position(pixel) >= 0 && Position(pixel) <= static_cast<Wide>(from - 1);
  }

  AxisWeights Weights() const {
    AxisWeights weights{from, to};
    for (Int pixel = 0; pixel < to; ++pixel) {
      if (!IsInside(pixel)) continue;
      weights.AddLinear(pixel, is_nearest ? std::round(Position(pixel)) : Position(pixel));
    }
    return weights;
  }

  // The derivative of the weights by the start or the end. It is taken as zero on a pixel.
  AxisWeights Derivative(bool by_end) const {
    AxisWeights weights{from, to};
    for (Int pixel = 0; pixel < to; ++pixel) {
      if (!IsInside(pixel)) continue;
      const Wide share =
          to == 1 ? 0.5L
                  : static_cast<Wide>(by_end ? pixel : to - 1 - pixel) / static_cast<Wide>(to - 1);
      const Wide rate = share * static_cast<Wide>(from - 1);
      weights.Add(pixel, static_cast<Int>(std::floor(Position(pixel))), -rate);
      weights.Add(pixel, static_cast<Int>(std::ceil(Position(pixel))), rate);
    }
    return weights;
  }

  Wide start, end;
  Int from, to;
  bool is_nearest;
};

struct Crop {
  CropAxis rows, columns;
  // The offsets of this crop among all crops, and of its image among all images.
  Int offset, size, image_offset, image_size;
};

std::vector<Crop> CropsOf(const KernelContext& context, int input, const Shape& images,
                          const Shape& crops) {
  const bool is_nearest = Choice(context.node, "method", {"bilinear", "nearest"}) == "nearest";
  const Array<Wide> boxes = Load<Wide>(context.inputs[input]);
  const Int size = NumElements(Tail(crops, 1)), image_size = NumElements(Tail(images, 1));
  std::vector<Crop> all;
  for (const Int image : IndicesIn(context.inputs[input + 1])) {
    const Int box = std::ssize(all);
    all.push_back(
        {{boxes[4 * box], boxes[4 * box + 2], images[kHeight], crops[kHeight], is_nearest},
         {boxes[4 * box + 1], boxes[4 * box + 3], images[kWidth], crops[kWidth], is_nearest},
         box * size,
         size,
         CheckIndex(image, images[kBatch]) * image_size,
         image_size});
  }
  return all;
}

Tensors RunCropAndResize(const KernelContext& context) {
  const Shape& shape = context.shape();
  const Array<Wide> images = Load<Wide>(context.inputs[0]);
  const Wide fill = context.node.Float("extrapolation_value", 0.0F);
  Array<Wide> crops(NumElements(shape));
  for (const Crop& crop : CropsOf(context, 1, context.inputs[0].shape, shape)) {
    crops.segment(crop.offset, crop.size) =
        ResamplePixels(images.segment(crop.image_offset, crop.image_size), crop.rows.Weights(),
                       crop.columns.Weights(), shape[kDepth]);
    for (Int pixel = 0; pixel < shape[kHeight] * shape[kWidth]; ++pixel) {
      if (crop.rows.IsInside(pixel / shape[kWidth]) && crop.columns.IsInside(pixel % shape[kWidth]))
        continue;
      crops.segment(crop.offset + pixel * shape[kDepth], shape[kDepth]) = fill;
    }
  }
  return {Store(crops, context.dtype(), shape)};
}

Tensors RunCropGradImage(const KernelContext& context) {
  const Shape& shape = context.shape();
  const Array<Wide> gradient = Load<Wide>(context.inputs[0]);
  Array<Wide> sums = Array<Wide>::Zero(NumElements(shape));
  for (const Crop& crop : CropsOf(context, 1, shape, context.inputs[0].shape)) {
    sums.segment(crop.image_offset, crop.image_size) +=
        ResamplePixels(gradient.segment(crop.offset, crop.size), crop.rows.Weights().Transpose(),
                       crop.columns.Weights().Transpose(), shape[kDepth]);
  }
  return {Store(sums, context.dtype(), shape)};
}

Tensors RunCropGradBoxes(const KernelContext& context) {
  const Shape& shape = context.inputs[0].shape;
  const Array<Wide> gradient = Load<Wide>(context.inputs[0]),
                    images = Load<Wide>(context.inputs[1]);
  Array<Wide> sums(NumElements(context.shape()));
  Int next = 0;
  for (const Crop& crop : CropsOf(context, 2, context.inputs[1].shape, shape)) {
    const Array<Wide> image = images.segment(crop.image_offset, crop.image_size);
    const auto total = [&](const AxisWeights& rows, const AxisWeights& columns) {
      const Array<Wide> changes = ResamplePixels(image, rows, columns, shape[kDepth]);
      return (changes * gradient.segment(crop.offset, crop.size)).sum();
    };
    for (const bool by_end : {false, true}) {
      sums[next++] = total(crop.rows.Derivative(by_end), crop.columns.Weights());
      sums[next++] = total(crop.rows.Weights(), crop.columns.Derivative(by_end));
    }
  }
  return {Store(sums, context.dtype(), context.shape())};
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

// One side of a box, from `start` to `end`, at which `count` samples are taken of `size` pixels.
struct BoxSide {
  FloatResult PositionOf(std::int64_t sample) const {
    if (count == 1) return (FloatResult(start) + end) * 0.5L * (size - 1);
    const FloatResult step = (FloatResult(end) - start) * (size - 1) / (count - 1);
    return KeptNearImage(FloatResult(start) * (size - 1) + sample * step, size);
  }

  // The docs promise that a box of the whole image is a plain resize, however positions round.
  bool IsOutside(Real position) const {
    const bool is_whole = start == 0 && end == 1;
    return !is_whole && (position < 0 || position > static_cast<Real>(size - 1));
  }

  Real start, end;
  std::int64_t size, count;
};

// The boxes of a call, and the shapes of the images and the crops.
class CropBoxes {
 public:
  CropBoxes(const Call& call, std::size_t input, Shape images, Shape crops)
      : boxes_(call[input]),
        image_of_(IntegerVector(call[input + 1])),
        images_(std::move(images)),
        crops_(std::move(crops)),
        is_nearest_(call.node.String("method", "bilinear") == "nearest") {
    Require(images_.size() == 4 && crops_.size() == 4, "the ranks are wrong");
    Require(boxes_.shape == Shape{count(), 4} && crops_[0] == count() && crops_[3] == images_[3],
            "the shapes do not match");
    Require(std::min({images_[1], images_[2], crops_[1], crops_[2]}) > 0, "a size is not positive");
    for (const std::int64_t image : image_of_)
      Require(IsInside({image}, {images_[0]}), "no such image");
    const auto is_finite = [](const Element& edge) { return IsFinite(edge.value); };
    if (images_[3] == 0 || !std::ranges::all_of(boxes_.elements, is_finite)) {
      throw UnspecifiedCall("no channels, or a box that is not finite");
    }
    NumElements(images_);
    NumElements(crops_);
  }

  std::int64_t count() const { return std::ssize(image_of_); }
  std::int64_t ImageOf(std::int64_t box) const { return image_of_[box]; }

  BoxSide Side(std::int64_t box, int axis) const {
    return {boxes_.At({box, axis}).real(), boxes_.At({box, axis + 2}).real(), images_[axis + 1],
            crops_[axis + 1]};
  }

  WeightsByPixel WeightsAt(const BoxSide& side, Real position) const {
    if (side.IsOutside(position)) return {{kFillPixel, 1}};
    return (is_nearest_ ? NearestWeights : LinearWeights)(position, RepeatEdges(side.size));
  }

  AxisTaps TapsOf(std::int64_t box, int axis) const {
    const BoxSide side = Side(box, axis);
    AxisTaps taps(side.count);
    for (std::int64_t sample = 0; sample < side.count; ++sample) {
      const FloatResult position = side.PositionOf(sample);
      taps[sample] = TapsNear(position, is_nearest_ ? FilterAccuracy{} : LinearAccuracy(position),
                              [&](Real at) { return WeightsAt(side, at); });
    }
    return taps;
  }

 private:
  const Array& boxes_;
  Index image_of_;
  Shape images_, crops_;
  bool is_nearest_;
};

Array CropAndResize(const Call& call) {
  const Array& images = call[0];
  const Shape shape =
      Replaced(ResizedShape(images, IntegerVector(call[3])), 0, std::ssize(call[2].elements));
  const CropBoxes boxes(call, 1, images.shape, shape);
  const Real fill = call.node.Float("extrapolation_value", 0.0F);
  Array crops{pb::DT_FLOAT, shape};
  for (std::int64_t box = 0; box < boxes.count(); ++box) {
    const AxisTaps rows = boxes.TapsOf(box, 0), columns = boxes.TapsOf(box, 1);
    ForEachIndex(From(shape, 1), [&](const Index& at) {
      WeightedSum sum(pb::DT_FLOAT);
      sum.Add(rows[at[0]], columns[at[1]], ChannelReader(images, boxes.ImageOf(box), at[2], fill));
      crops.elements.push_back(sum.Result());
    });
  }
  return crops;
}

Array CropGradImage(const Call& call) {
  const Array& gradient = call[0];
  const Shape shape = IntegerVector(call[3]);
  const CropBoxes boxes(call, 1, shape, gradient.shape);
  const pb::DataType dtype = call.node.Type("T");
  std::vector<WeightedSum> sums(NumElements(shape), {dtype, GradientSumDtype(gradient, dtype)});
  for (std::int64_t box = 0; box < boxes.count(); ++box) {
    const AxisTaps rows = TransposedTaps(boxes.TapsOf(box, 0), shape[1]);
    const AxisTaps columns = TransposedTaps(boxes.TapsOf(box, 1), shape[2]);
    ForEachIndex(From(shape, 1), [&](const Index& at) {
      sums[OffsetOf(Joined({boxes.ImageOf(box)}, at), shape)].Add(
          rows[at[0]], columns[at[1]], ChannelReader(gradient, box, at[2]));
    });
  }
  return Build(dtype, shape, [&](const Index& at) { return sums[OffsetOf(at, shape)].Result(); });
}

// How a sample's taps change with the start or the end of its side. Between two pixels they are
// linear in the position, and the position is linear in the box, so differences are exact. On a
// pixel the slope of either side is right, and so is zero.
TapChoices TapDifferences(const CropBoxes& boxes, const BoxSide& side, std::int64_t sample,
                          bool by_end) {
  const BoxSide unit{by_end ? 0.0L : 1.0L, by_end ? 1.0L : 0.0L, side.size, side.count};
  const FloatResult rate = unit.PositionOf(sample), position = side.PositionOf(sample);
  const Real error = rate.error + 4 * kFloatEpsilon * rate.value;
  TapChoices choices;
  const Real first = std::ceil(position.lowest()) - 1, last = std::floor(position.highest());
  if (last > first + 1) return choices;
  for (const Real cell : last > first ? std::vector{first, last} : std::vector{first}) {
    if (cell < 0 || cell + 1 >= static_cast<Real>(side.size)) continue;
    WeightsByPixel change = boxes.WeightsAt(side, cell + 1);
    for (const auto& [pixel, weight] : boxes.WeightsAt(side, cell)) change[pixel] -= weight;
    Taps& taps = choices.emplace_back();
    for (const auto& [pixel, weight] : change) {
      if (weight != 0) taps.push_back({pixel, weight * rate.value, error});
    }
  }
  if (choices.empty() || last > first) choices.emplace(choices.begin());
  return choices;
}

// The chain rule for one coordinate of a box. For an x coordinate, the arrays must be transposed.
Element BoxCoordinateGradient(const Array& gradient, const Array& images, const CropBoxes& boxes,
                              std::int64_t box, int coordinate) {
  const int axis = coordinate % 2;
  const BoxSide side = boxes.Side(box, axis);
  const AxisTaps across = boxes.TapsOf(box, 1 - axis);
  const std::int64_t depth = images.shape[3];
  const auto read = [&](std::int64_t row, std::int64_t place) {
    return images.At({boxes.ImageOf(box), row, place / depth, place % depth}).real();
  };
  WeightedSum sum(pb::DT_FLOAT);
  for (std::int64_t sample = 0; sample < side.count; ++sample) {
    // The taps of every column and channel of the crop's row, each times its gradient.
    TapChoices places(1);
    ForEachIndex({std::ssize(across), depth}, [&](const Index& at) {
      const Real factor = gradient.At({box, sample, at[0], at[1]}).real();
      if (!std::isfinite(factor)) throw UnspecifiedCall("the gradient is not finite");
      TapChoices choices = across[at[0]];
      for (Taps& taps : choices) {
        std::erase_if(taps, [](const Tap& tap) { return tap.pixel == kFillPixel; });
        for (Tap& tap : taps) {
          tap = {tap.pixel * depth + at[1], tap.weight * factor, tap.error * std::abs(factor)};
        }
      }
      AppendTaps(places, choices);
    });
    sum.Add(TapDifferences(boxes, side, sample, coordinate >= 2), places, read);
  }
  return sum.Result();
}

Array CropGradBoxes(const Call& call) {
  const CropBoxes boxes(call, 2, call[1].shape, call[0].shape);
  const Arrays gradients{call[0], Transposed(call[0], {0, 2, 1, 3})};
  const Arrays images{call[1], Transposed(call[1], {0, 2, 1, 3})};
  return Build(pb::DT_FLOAT, {boxes.count(), 4}, [&](const Index& at) {
    return BoxCoordinateGradient(gradients[at[1] % 2], images[at[1] % 2], boxes, at[0],
                                 static_cast<int>(at[1]));
  });
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::kernels {

OpSpecs CropOps() {
  return {
      {"CropAndResize", Takes(kData, kFloating, kIndices, kIndices).Gives(kFloating),
       kRealArithmetic, ShapeOfCrops, RunCropAndResize, inputs::CropCases,
       Judged(judge::CropAndResize)},
      {"CropAndResizeGradImage", Takes(kFloating, kFloating, kIndices, kIndices).Gives(kData),
       kRealFloat, ShapeOfCropGradImage, RunCropGradImage, inputs::CropGradImageCases,
       ByLaw(judge::CropGradImage)},
      {"CropAndResizeGradBoxes", Takes(kFloating, kData, kFloating, kIndices).Gives(kFloating),
       kRealArithmetic, ShapeOfCropGradBoxes, RunCropGradBoxes, inputs::CropGradBoxesCases,
       ByLaw(judge::CropGradBoxes)},
  };
}

}  // namespace opcompat::kernels
