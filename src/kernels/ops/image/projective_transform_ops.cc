// Warping images by a projective transform.

#include "kernels/core/algorithms/image_layout.h"
#include "kernels/op_family.h"
#include "kernels/ops/image/axis_weights.h"
#include "kernels/ops/image/image_cases.h"
#include "kernels/ops/image/taps.h"

namespace opcompat::kernels {
namespace {

Shapes ShapeOfProjection(const ShapeContext& context) {
  const Shape images = ImagesShape(context, 0), transforms = context.WithRank(1, 2);
  MergeSizes(transforms[1], 8, "the columns of the transforms and the entries of a transform");
  if (transforms[0] != 1) MergeSizes(transforms[0], images[kBatch], "the batch sizes");
  if (context.input_count() > 3) context.WithRank(3, 0);
  const Shape size = HeightAndWidth(context, 2);
  return {Shape{images[kBatch], size[0], size[1], images[kDepth]}};
}

// The two pixels around a position, which are kPadding outside the image.
struct PixelPair {
  Int before, after;
  Wide fraction;
};

PixelPair PixelsAround(Wide position, Int size, std::string_view fill_mode, bool is_nearest) {
  const auto length = static_cast<Wide>(size);
  if (is_nearest) position = std::round(position);
  if (fill_mode == "WRAP") position = std::fmod(std::fmod(position, length) + length, length);
  if (fill_mode == "REFLECT")
    position = std::abs(std::remainder(position + 0.5L, 2 * length)) - 0.5L;
  if (fill_mode == "REFLECT" || fill_mode == "NEAREST")
    position = std::clamp(position, 0.0L, length - 1);
  if (!(position > -1 && position < length)) return {kPadding, kPadding, 0};
  const auto before = static_cast<Int>(std::floor(position));
  const Int beyond = fill_mode == "WRAP" ? 0 : kPadding;
  return {before < 0 ? kPadding : before, before + 1 < size ? before + 1 : beyond,
          position - std::floor(position)};
}

Array<Wide> Blend(const Array<Wide>& a, const Array<Wide>& b, Wide fraction) {
  if (fraction == 0) return a;
  return a + (b - a) * fraction;
}

Tensors RunProjection(const KernelContext& context) {
  const Shape &source = context.inputs[0].shape, &shape = context.shape();
  const bool is_nearest =
      Choice(context.node, "interpolation", {"NEAREST", "BILINEAR"}) == "NEAREST";
  const std::string mode =
      Choice(context.node, "fill_mode", {"CONSTANT", "REFLECT", "WRAP", "NEAREST"});
  const Array<Wide> images = Load<Wide>(context.inputs[0]),
                    transforms = Load<Wide>(context.inputs[1]);
  const Wide fill = context.inputs.size() > 3 ? Load<Wide>(context.inputs[3])[0] : 0;
  const Int depth = shape[kDepth];
  const Wide padding = Load<Wide>(ScalarTensor(fill, context.dtype()))[0];
  Array<Wide> result(NumElements(shape));
  for (Int pixel = 0; pixel * depth < result.size(); ++pixel) {
    const Int image = pixel / shape[kWidth] / shape[kHeight];
    const Int y = pixel / shape[kWidth] % shape[kHeight], x = pixel % shape[kWidth];
    const Wide* transform = &transforms[transforms.size() > 8 ? 8 * image : 0];
    const auto times_point = [&](const Wide* row, Wide constant) {
      return row[0] * static_cast<Wide>(x) + row[1] * static_cast<Wide>(y) + constant;
    };
    const Wide divisor = times_point(transform + 6, 1);
    const PixelPair columns = PixelsAround(times_point(transform, transform[2]) / divisor,
                                           source[kWidth], mode, is_nearest);
    const PixelPair rows = PixelsAround(times_point(transform + 3, transform[5]) / divisor,
                                        source[kHeight], mode, is_nearest);
    const auto read = [&](Int row, Int column) -> Array<Wide> {
      if (row == kPadding || column == kPadding) return Array<Wide>::Constant(depth, padding);
      return images.segment(((image * source[kHeight] + row) * source[kWidth] + column) * depth,
                            depth);
    };
    const auto line = [&](Int row) {
      return Blend(read(row, columns.before), read(row, columns.after), columns.fraction);
    };
    result.segment(pixel * depth, depth) =
        Blend(line(rows.before), line(rows.after), rows.fraction);
  }
  return {Store(result, context.dtype(), shape)};
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

// The image a b c d goes on as d c b a if it is reflected, and as a b c d if it wraps.
EdgeRule ExtendedBy(const std::string& mode, std::int64_t size) {
  if (mode == "NEAREST") return RepeatEdges(size);
  if (mode == "CONSTANT") {
    return [=](std::int64_t index) { return index >= 0 && index < size ? index : kFillPixel; };
  }
  if (mode != "WRAP" && mode != "REFLECT") throw UnspecifiedCall("an unknown fill mode");
  const std::int64_t period = mode == "WRAP" ? size : 2 * size;
  return [=](std::int64_t index) {
    const std::int64_t phase = (index % period + period) % period;
    return phase < size ? phase : period - 1 - phase;
  };
}

TapChoices ProjectedTaps(const OpNode& node, FloatResult position, std::int64_t size) {
  const std::string mode = node.String("fill_mode", "CONSTANT");
  const EdgeRule pixel_at = ExtendedBy(mode, size);
  if (mode == "WRAP" || mode == "REFLECT") {
    if (!(std::abs(position.value) * kFloatEpsilon < 1)) return {};
    // Moving the position by a period rounds it again.
    position.error = (FloatResult(std::abs(position.value), position.error) + 2 * size).error;
  } else {
    position = KeptNearImage(position, size);
  }
  const std::string interpolation = node.String("interpolation", "");
  if (interpolation == "BILINEAR") {
    return TapsNear(position, LinearAccuracy(position),
                    [&](Real at) { return LinearWeights(at, pixel_at); });
  }
  if (interpolation != "NEAREST") throw UnspecifiedCall("an unknown interpolation");
  // The docs do not say which way a tie goes.
  position.error = std::max(position.error, 0x1p-40L);
  return TapsNear(position, {}, [&](Real at) { return NearestWeights(at, pixel_at); });
}

// Allows the truncation of every double that `real` allows.
Element TruncatedPixel(const Element& real) {
  constexpr Real kLargestListedError = 8;
  const Real error = ErrorOf(real, pb::DT_DOUBLE);
  if (!real.IsSpecified() || error > kLargestListedError) return Unspecified();
  Element whole = Exactly(std::trunc(real.real()));
  const Integer last = IntegerOf(real.real() + error);
  for (Integer other = IntegerOf(real.real() - error); other <= last; ++other) {
    whole = Either(whole, Exactly(static_cast<Real>(other)));
  }
  return real.other_choice ? Either(whole, TruncatedPixel(*real.other_choice)) : whole;
}

Real FillValueOf(const Call& call) {
  const Real fill = call.inputs.size() > 3 ? Scalar(call[3]).real() : 0;
  if (const FloatFormat* format = FloatFormatOf(call[0].dtype)) return format->Round(fill);
  if (!IntegerRangeOf(call[0].dtype).Holds(fill)) throw UnspecifiedCall("the fill does not fit");
  return std::trunc(fill);
}

Array ProjectiveTransform(const Call& call) {
  const Array &images = call[0], &transforms = call[1];
  const Shape shape = ResizedShape(images, IntegerVector(call[2]));
  Require(transforms.shape == Shape{1, 8} || transforms.shape == Shape{shape[0], 8},
          "there must be one transform, or one for each image");
  const bool is_integer = FloatFormatOf(images.dtype) == nullptr;
  const Real fill = FillValueOf(call);
  Array result{images.dtype, shape};
  ForEachIndex(Part(shape, 0, 3), [&](const Index& at) {
    const auto entry = [&](std::int64_t i) {
      const Real value = transforms.BroadcastAt({at[0], i}).real();
      if (!std::isfinite(value)) throw UnspecifiedCall("the transform is not finite");
      return FloatResult(value);
    };
    const FloatResult k = entry(6) * at[2] + entry(7) * at[1] + 1.0L;
    TapChoices columns = ProjectedTaps(
        call.node, (entry(0) * at[2] + entry(1) * at[1] + entry(2)) / k, images.shape[2]);
    TapChoices rows = ProjectedTaps(call.node, (entry(3) * at[2] + entry(4) * at[1] + entry(5)) / k,
                                    images.shape[1]);
    // A point at infinity gets the fill value. The modes that extend the image have no pixel for
    // it.
    if (k.value == 0 && k.error == 0 && call.node.String("fill_mode", "CONSTANT") == "CONSTANT") {
      rows = columns = {{{kFillPixel, 1}}};
    }
    for (std::int64_t channel = 0; channel < shape[3]; ++channel) {
      WeightedSum sum(is_integer ? pb::DT_DOUBLE : images.dtype);
      sum.Add(rows, columns, ChannelReader(images, at[0], channel, fill));
      result.elements.push_back(is_integer ? TruncatedPixel(sum.Result()) : sum.Result());
    }
  });
  return result;
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

// Values from 0 to 255, so that float's error in blending them is far less than 1.
Input BytePixels(CaseSet& cases, const Shape& shape) {
  return RandomIntegers(cases, shape, 0, 255);
}

Input Translation(judge::Real x, judge::Real y) { return Matrix(8, {1, 0, x, 0, 1, y, 0, 0}); }

void ProjectionCases(CaseSet& cases) {
  for (const char* interpolation : {"BILINEAR", "NEAREST"}) {
    const auto add = [&](const Input& images, const Input& transforms, const Shape& size,
                         const char* mode = "CONSTANT") {
      std::vector<Input> inputs{images, transforms, SizesInput(size), Scalar(7)};
      inputs.resize(cases.node().op->input_arg_size());
      Attrs attrs{{"interpolation", interpolation}};
      if (cases.Allows({"fill_mode", mode})) attrs.emplace_back("fill_mode", mode);
      cases.Add(inputs, attrs);
    };
    for (const char* mode : {"CONSTANT", "REFLECT", "WRAP", "NEAREST"}) {
      add(BytePixels(cases, {2, 3, 4, 2}),
          Matrix(8, {0.8L, -0.6L, 0.7L, 0.6L, 0.8L, -0.9L, 0, 0,  //
                     1.3L, 0.2L, -1.1L, -0.1L, 1.2L, 0.4L, 0.05L, -0.1L}),
          {3, 4}, mode);
      // Whole pixels and ties between pixels, over several periods on both sides.
      add(BytePixels(cases, {1, 1, 3, 1}), Translation(-7, 0), {1, 17}, mode);
      add(BytePixels(cases, {2, 2, 1, 1}), Translation(0.25L, -2.5L), {7, 1}, mode);
      // The divisor falls through zero, and a position is far beyond any integer.
      add(BytePixels(cases, {1, 3, 3, 1}), Matrix(8, {1, 0, 0.25L, 0, 1, 0.25L, -0.5L, 0}), {2, 4},
          mode);
      add(BytePixels(cases, {1, 2, 2, 1}), Matrix(8, {1e30L, 0, 0, 0, -1e30L, 0, 0, 0}), {2, 2},
          mode);
    }
    add(BytePixels(cases, {1, 1, 2, 19}), Translation(0.3L, 0), {1, 2});
    for (const Input& images : HardImages(cases.dtype(), {1, 3, 4, 1})) {
      add(images, Translation(1, 0), {3, 4});
      add(images, Translation(0.25L, 0.5L), {2, 3});
    }
    add(Data({0, 2, 2, 1}), Translation(0, 0), {2, 2});
    add(Data({3, 2, 2, 1}), Data({2, 8}), {2, 2});
    add(Data({1, 2, 2, 1}), Data({1, 9}), {2, 2});
  }
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs ProjectiveTransformOps() {
  return {
      {"ImageProjectiveTransformV2", Takes(kData, kFloating, kIndices).Gives(kData),
       kRealArithmetic, ShapeOfProjection, RunProjection, inputs::ProjectionCases,
       Judged(judge::ProjectiveTransform)},
      {"ImageProjectiveTransformV3", Takes(kData, kFloating, kIndices, kFloating).Gives(kData),
       kRealArithmetic, ShapeOfProjection, RunProjection, inputs::ProjectionCases,
       Judged(judge::ProjectiveTransform)},
  };
}

}  // namespace opcompat::kernels
