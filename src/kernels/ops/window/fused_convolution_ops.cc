#include "kernels/op_family.h"
#include "kernels/op_table.h"
#include "kernels/ops/window/convolution.h"
#include "kernels/ops/window/slides.h"
#include "registry/attr_value.h"

// Conv2D of images that are first mirrored at their edges, and before that perhaps resized.
namespace opcompat::kernels {
namespace {

Shape ResizedImagesShape(const ShapeContext& context) {
  const Shape images = context.WithRank(0, 4);
  const Shape size = *MergeShapes(context.ShapeConstant(1), UnknownDims(2),
                                  "the new size and a height and a width");
  if (ProductOf({images[kHeight], images[kWidth], size[0], size[1]}) == 0) {
    throw InvalidInput("an image's height and width must be positive");
  }
  return {images[kBatch], size[0], size[1], images[kDepth]};
}

Shape MirroredImagesShape(const OpNode& node, Shape images, const Indices& amounts) {
  const Int skipped = Choice(node, "mode", {"REFLECT", "SYMMETRIC"}) == "REFLECT" ? 1 : 0;
  const Shape sizes = images;
  for (std::size_t i = 0; i < amounts.size(); ++i) {
    const Int size = sizes[i / 2];
    if (AtLeast(amounts[i], 0, "a padding") > std::max<Int>(size - skipped, 0) && IsKnown(size)) {
      throw InvalidInput("an axis of size {} is too short to mirror {} elements", size, amounts[i]);
    }
    images[i / 2] = AddSizes(images[i / 2], amounts[i]);
  }
  return images;
}

// The paddings and the filter are the last two inputs.
template <bool kResizes>
Shapes ShapeOfFusedConvolution(const ShapeContext& context) {
  const int paddings = kResizes ? 2 : 1;
  const Shape images = kResizes ? ResizedImagesShape(context) : context.WithRank(0, 4);
  context.WithOneEntryAnAxis(paddings, images, true);
  const std::optional<Indices> amounts = context.Constant(paddings);
  const Shape padded =
      amounts ? MirroredImagesShape(context.node(), images, *amounts) : *UnknownDims(4);
  const Shape filter = context.WithRank(paddings + 1, 4);
  MergeSizes(padded[kDepth], filter[2], "the depths of the input and of the filter");
  return {ConvolvedShape(WindowLayout(context.node(), 2), padded, filter)};
}

Tensors MirrorAndConvolve(const KernelContext& context, const Tensor& images) {
  const Tensor& paddings = context.inputs[context.inputs.size() - 2];
  const Shape shape = MirroredImagesShape(context.node, images.shape, IndicesIn(paddings));
  const Tensor padded =
      GetOp("MirrorPad").run({context.node, {images, paddings}, {shape}, {images.dtype}})[0];
  return {Convolve(WindowLayout(context.node, 2), padded, context.inputs.back(), context.dtype())};
}

Tensors RunPadAndConvolve(const KernelContext& context) {
  return MirrorAndConvolve(context, context.inputs[0]);
}

Tensors RunResizePadAndConvolve(const KernelContext& context) {
  const Tensor &images = context.inputs[0], &size = context.inputs[1];
  OpNode resize = context.node;
  resize.attrs["align_corners"] = BoolAttr(resize.Bool("resize_align_corners", false));
  const Shape shape = Chain(Chain({images.shape[kBatch]}, IndicesIn(size)), {images.shape[kDepth]});
  // The pixels stay doubles, so that the result is rounded once.
  return MirrorAndConvolve(
      context, GetOp("ResizeBilinear").run({resize, {images, size}, {shape}, {pb::DT_DOUBLE}})[0]);
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

Array ConvolutionOfMirrored(const Call& call, const Array& images, const Array& filter) {
  Require(images.rank() == 4 && filter.rank() == 4, "the input and the filter must have rank 4");
  Require(images.shape[3] == filter.shape[2], "the filter has the wrong depth");
  if (images.elements.empty()) throw UnspecifiedCall("there is nothing to mirror");
  const Array& paddings = call[call.inputs.size() - 2];
  Arrays operands = ResultOf("MirrorPad", call.node.attrs, {images, paddings});
  operands.push_back(filter);
  return ResultOf("Conv2D", call.node.attrs, std::move(operands))[0];
}

Array PadAndConvolve(const Call& call) { return ConvolutionOfMirrored(call, call[0], call[2]); }

// Whether the positions of the resized pixels are exact in float, in which a kernel may find them
// whatever the dtype.
bool HasExactPositions(const Call& call, bool aligns_corners) {
  const Index size = IntegerVector(call[1]);
  return std::ranges::all_of(Index{0, 1}, [&](std::int64_t axis) {
    const std::int64_t inset = aligns_corners && size[axis] > 1 ? 1 : 0;
    const Real scale =
        static_cast<Real>(call[0].shape[axis + 1] - inset) / static_cast<Real>(size[axis] - inset);
    return FloatFormatOf(pb::DT_FLOAT)->Round(scale) == scale;
  });
}

// For each result, the sum over its pixels of `amount` times the magnitude of the pixel's weight.
Array WeightedAmounts(const Call& call, Array pixels, Real (*amount)(const Element&)) {
  Array filter = call[3];
  pixels.dtype = filter.dtype = pb::DT_DOUBLE;
  for (Element& pixel : pixels.elements) pixel = {.value = amount(pixel)};
  for (Element& weight : filter.elements) weight.value = std::abs(weight.real());
  return ConvolutionOfMirrored(call, pixels, filter);
}

Array ResizePadAndConvolve(const Call& call) {
  const bool aligns_corners = call.node.Bool("resize_align_corners", false);
  Array resized = ResultOf("ResizeBilinear", {{"align_corners", BoolAttr(aligns_corners)}},
                           {call[0], call[1]})[0];
  if (!std::ranges::all_of(resized.elements, &Element::IsSpecified))
    throw UnspecifiedCall("a resized pixel is not specified");
  resized.dtype = call[0].dtype;
  Array result = ConvolutionOfMirrored(call, resized, call[3]);
  if (resized.shape == call[0].shape) return result;

  // Interpolation can cancel, so a pixel counts as the largest of those that it is made from.
  const Array sizes = WeightedAmounts(call, resized, [](const Element& pixel) {
    return std::max(pixel.size, std::abs(pixel.real()));
  });
  const Array shifts = WeightedAmounts(
      call, resized, [](const Element& pixel) { return pixel.roundings * pixel.size; });
  constexpr Real kInterpolationRoundings = 4;
  const Real shift_roundings =
      HasExactPositions(call, aligns_corners)
          ? 0
          : FloatFormatOf(pb::DT_FLOAT)->epsilon() / FloatFormatOf(result.dtype)->epsilon();
  for (std::size_t n = 0; n < result.elements.size(); ++n) {
    Element& sum = result.elements[n];
    const Real size = sizes.elements[n].real();
    if (size == 0) continue;
    sum.roundings = kInterpolationRoundings +
                    (sum.roundings * sum.size + shift_roundings * shifts.elements[n].real()) / size;
    sum.size = size;
  }
  return result;
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

// Makes the calls of one fused op. A slide's size is that of the images after any resizing.
struct FusedCalls {
  bool resizes;

  Sample Make(const CaseSet& cases, const Slide& slide, Input images, const Shape& margins,
              Input filter, const char* mode) const {
    const Shape amounts = judge::Joined(judge::Joined({0, 0}, margins), {0, 0});
    std::vector<Input> inputs{std::move(images), Values({4, 2}, {amounts.begin(), amounts.end()}),
                              std::move(filter)};
    if (resizes) inputs.insert(inputs.begin() + 1, SizesInput(slide.size));
    Sample sample = SlideSample(cases, slide, std::move(inputs));
    sample.attrs.emplace_back("mode", mode);
    return sample;
  }

  void Add(CaseSet& cases, const Slide& slide, const Input& images, const Shape& margins,
           const char* mode, const Attrs& more = {}) const {
    const Input filter = Data(judge::Joined(slide.window, {slide.depth, 2}));
    Sample sample = Make(cases, slide, images, margins, filter, mode);
    sample.attrs.insert(sample.attrs.end(), more.begin(), more.end());
    cases.Add(sample.inputs, sample.attrs);
  }

  void operator()(CaseSet& cases) const {
    const std::vector<Slide> slides = ChannelsLastSlidesFor(cases, 2);
    const Slide& plain = slides[0];
    for (const char* mode : {"REFLECT", "SYMMETRIC"}) {
      for (const Slide& slide : slides) Add(cases, slide, Data(slide.Images()), {1, 0, 1, 1}, mode);
      // The widest margins that the mode allows.
      const std::int64_t skipped = std::string_view(mode) == "REFLECT" ? 1 : 0;
      const std::int64_t rows = plain.size[0] - skipped, columns = plain.size[1] - skipped;
      Add(cases, plain, Data(plain.Images()), {rows, 0, 0, columns}, mode);
      Add(cases, plain, Data(plain.Images()), {0, rows, columns, 0}, mode);
      if (!resizes) continue;
      for (const Shape& source : std::vector<Shape>{{2, 3}, {7, 6}, {1, 9}}) {
        const Input images = Data({1, source[0], source[1], plain.depth});
        Add(cases, plain, images, {1, 2, 2, 1}, mode);
        Add(cases, plain, images, {1, 2, 2, 1}, mode, {{"resize_align_corners", true}});
      }
    }
    if (!resizes) {
      for (const Fill fill : {Fill::kWide, Fill::kEdges})
        Add(cases, plain, Data(plain.Images(), fill), {0, 1, 1, 0}, "REFLECT");
    }
    for (const bool is_along_depth : {false, true}) {
      cases.AddLongSums([*this, &cases, is_along_depth](std::int64_t count, judge::Real term) {
        Slide slide = OneWindowOver(is_along_depth ? 1 : count, 2);
        slide.depth = is_along_depth ? count : 1;
        const Input ones = Data(judge::Joined(slide.window, {slide.depth, 1}), Fill::kOnes);
        return Make(cases, slide, Constant(slide.Images(), term), Shape(4, 0), ones, "SYMMETRIC");
      });
    }
    Add(cases, plain, Data(judge::Replaced(plain.Images(), 3, plain.depth + 1)), Shape(4, 0),
        "REFLECT");
    Add(cases, plain, Data(judge::From(plain.Images(), 1)), Shape(4, 0), "REFLECT");
  }
};

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs FusedConvolutionOps() {
  return {
      {"FusedPadConv2D", Takes(kData, kIndices, kData).Gives(kData), kArithmetic,
       ShapeOfFusedConvolution<false>, RunPadAndConvolve, inputs::FusedCalls{.resizes = false},
       ByLaw(judge::PadAndConvolve)},
      {"FusedResizeAndPadConv2D", Takes(kData, kIndices, kIndices, kData).Gives(kData), kRealFloat,
       ShapeOfFusedConvolution<true>, RunResizePadAndConvolve, inputs::FusedCalls{.resizes = true},
       ByLaw(judge::ResizePadAndConvolve)},
  };
}

}  // namespace opcompat::kernels
