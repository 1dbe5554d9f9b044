#include "kernels/ops/window/convolution_cases.h"

#include <functional>
#include <utility>

#include "kernels/inputs/random_inputs.h"
#include "kernels/ops/window/slides.h"

namespace opcompat::inputs {
namespace {

using OperandMaker = std::function<Input(const Shape&)>;

OperandMaker FilledWith(Fill fill) {
  return [fill](const Shape& shape) { return Data(shape, fill); };
}

// Makes the calls of one convolution op.
struct ConvolutionCalls {
  ConvolutionKind kind;
  ConvolutionPart computed;

  // `data` makes the images, or the gradient where those are computed, and `weights` the op's other
  // operand. `outputs` is the last size of the filter.
  std::vector<Input> Inputs(const Slide& slide, std::int64_t outputs, const OperandMaker& data,
                            const OperandMaker& weights, std::int64_t groups = 1) const {
    const Shape filter = judge::Joined(slide.window, {slide.depth / groups, outputs});
    const Shape result = slide.Result(kind.is_depthwise ? slide.depth * outputs : outputs);
    if (computed == ConvolutionPart::kResult) return {data(slide.Images()), weights(filter)};
    if (computed == ConvolutionPart::kImages)
      return {SizesInput(slide.Images()), weights(filter), data(result)};
    return {data(slide.Images()), SizesInput(filter), weights(result)};
  }

  std::vector<Input> Inputs(const Slide& slide, std::int64_t outputs,
                            std::int64_t groups = 1) const {
    return Inputs(slide, outputs, FilledWith(Fill::kOrdinary), FilledWith(Fill::kOrdinary), groups);
  }

  Slide OnePixel(std::int64_t batch, std::int64_t depth) const {
    const Shape ones(kind.spatial_axes, 1);
    return {batch, ones, depth, ones};
  }

  void AddShortSums(CaseSet& cases) const {
    const std::vector<Slide> slides = SlidesFor(cases, kind.spatial_axes);
    // Small positive integers add up exactly, so a missing term always changes the sum.
    const OperandMaker counts = [&](const Shape& shape) {
      return RandomIntegers(cases, shape, 1, 4);
    };
    for (const Slide& slide : slides) {
      AddSlide(cases, slide, Inputs(slide, 2));
      AddSlide(cases, slide, Inputs(slide, 1, counts, counts));
    }
    const Slide& plain = slides[0];
    AddSlide(cases, plain, Inputs(plain, 1, FilledWith(Fill::kWide), FilledWith(Fill::kWide)));
    // The weights stay finite, since a kernel may skip the padding or multiply them by its zeros.
    AddSlide(cases, plain, Inputs(plain, 1, FilledWith(Fill::kEdges), FilledWith(Fill::kOrdinary)));
    const Slide pair = OneWindowOver(2, kind.spatial_axes);
    AddSlide(cases, pair, Inputs(pair, 19));
  }

  void AddLongSums(CaseSet& cases) const {
    // `plan` gives the slide and the last size of the filter.
    const auto add = [&](const std::function<std::pair<Slide, std::int64_t>(std::int64_t)>& plan) {
      cases.AddLongSums([&cases, plan, calls = *this](std::int64_t count, judge::Real term) {
        const auto [slide, outputs] = plan(count);
        const auto terms = [&](const Shape& shape) { return Constant(shape, term); };
        return SlideSample(cases, slide,
                           calls.Inputs(slide, outputs, terms, FilledWith(Fill::kOnes)));
      });
    };
    if (computed == ConvolutionPart::kResult) {
      add([*this](auto count) { return std::pair(OneWindowOver(count, kind.spatial_axes), 1); });
      if (!kind.is_depthwise) add([*this](auto count) { return std::pair(OnePixel(1, count), 1); });
    } else if (computed == ConvolutionPart::kImages) {
      add([*this](auto count) { return std::pair(OnePixel(1, 1), count); });
      AddOverlapSum(cases, kind.spatial_axes, [&](const Slide& slide, const Input& gradient) {
        const auto terms = [&](const Shape&) { return gradient; };
        AddSlide(cases, slide, Inputs(slide, 1, terms, FilledWith(Fill::kOnes)));
      });
    } else {
      add([*this](auto count) { return std::pair(OnePixel(count, 1), 1); });
      add([*this](auto count) {
        Slide pixels = OnePixel(1, 1);
        pixels.size = OneWindowOver(count, kind.spatial_axes).size;
        return std::pair(pixels, 1);
      });
    }
  }

  void AddInvalid(CaseSet& cases) const {
    const Slide slide = SlidesFor(cases, kind.spatial_axes)[0];
    const std::vector<Input> valid = Inputs(slide, 2);
    // A channel too many, then an axis too few.
    std::vector<Input> inputs = valid;
    Shape& shape = inputs[computed == ConvolutionPart::kResult ? 0 : 2].shape;
    ++shape.back();
    AddSlide(cases, slide, inputs);
    shape = judge::From(valid[computed == ConvolutionPart::kResult ? 0 : 2].shape, 1);
    AddSlide(cases, slide, inputs);
  }
};

Slide DeepSlide(const CaseSet& cases, int spatial_axes) {
  Slide slide = SlidesFor(cases, spatial_axes)[0];
  slide.depth = 4;
  return slide;
}

}  // namespace

Recipe ConvolutionCases(ConvolutionKind kind, ConvolutionPart computed) {
  return [=](CaseSet& cases) {
    const ConvolutionCalls calls{kind, computed};
    calls.AddShortSums(cases);
    cases.RepeatWithEachFlagFlipped({"use_cudnn_on_gpu"});
    if (kind.spatial_axes == 2 && !kind.is_depthwise) {
      const Slide slide = DeepSlide(cases, 2);
      AddSlide(cases, slide, calls.Inputs(slide, 6, 2));
      if (computed == ConvolutionPart::kImages) {
        std::vector<Input> inputs = calls.Inputs(slide, 2);
        inputs[0] = SizesInput(slide.size);
        AddSlide(cases, slide, inputs);
      }
    }
    calls.AddLongSums(cases);
    calls.AddInvalid(cases);
  };
}

void ConvCases(CaseSet& cases) {
  for (const int axes : {2, 3, 1}) {
    const ConvolutionCalls calls{{axes, false}, ConvolutionPart::kResult};
    calls.AddShortSums(cases);
    Slide slide = DeepSlide(cases, axes);
    AddSlide(cases, slide, calls.Inputs(slide, 6, 2), {{"groups", 2}});
    slide.depth = 1;
    std::vector<Input> inputs = calls.Inputs(slide, 2);
    inputs[0].shape = judge::Joined({2, 3}, judge::From(inputs[0].shape, 1));
    AddSlide(cases, slide, inputs, {{"batch_dims", 2}});
  }
  const ConvolutionCalls planar{kPlanarConvolution, ConvolutionPart::kResult};
  planar.AddLongSums(cases);
  planar.AddInvalid(cases);
}

}  // namespace opcompat::inputs
