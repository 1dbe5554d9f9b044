#include "kernels/core/algorithms/rows.h"
#include "kernels/op_family.h"
#include "kernels/ops/window/slides.h"
#include "kernels/ops/window/sliding.h"
#include "kernels/ops/window/ties.h"
#include "kernels/ops/window/window.h"

// Grayscale dilation: the largest sum of a pixel and its weight under each window.
namespace opcompat::kernels {
namespace {

Window DilationWindow(const OpNode& node, Shape images, const Shape& filter) {
  images.back() = MergeSizes(images.back(), filter[2], "the depths of the input and of the filter");
  return PlanSpatialWindow(WindowLayout(node, 2), images, Head(filter, 2));
}

Shapes ShapeOfDilation(const ShapeContext& context) {
  return {
      OutputSizes(DilationWindow(context.node(), context.WithRank(0, 4), context.WithRank(1, 3)))};
}

// For the gradient by input `kInput`, which is the images or the filter.
template <int kInput>
Shapes ShapeOfDilationGradient(const ShapeContext& context) {
  MergeWithGradient(*ShapeOfDilation(context)[0], context.WithRank(2, 4));
  return {context.WithRank(kInput, kInput == 0 ? 4 : 3)};
}

struct DilationSums {
  explicit DilationSums(const KernelContext& context)
      : taps(DilationWindow(context.node, context.inputs[0].shape, context.inputs[1].shape)),
        weights(taps.offsets.size()) {
    const Tensor& filter = context.inputs[1];
    const Int depth = filter.shape[2];
    for (Int i = 0; i < std::ssize(weights); ++i) {
      weights[i] = i % taps.columns * depth + i / taps.columns % depth;
    }
    // Seen as one row each, the two matrices are added element by element.
    sums = AddToRows(taps.Read(context.inputs[0]), Take(filter, weights, {taps.rows, taps.columns}),
                     {0}, std::ssize(weights));
    largest = taps.Largest(sums);
  }

  WindowTaps taps;
  // For each tap of each window, the offset of its weight in the filter, and its sum.
  Indices weights;
  Tensor sums;
  // For each window, the offset of its largest sum in the two members above.
  Indices largest;
};

Tensors RunDilation(const KernelContext& context) {
  const DilationSums dilation(context);
  const Tensor lowest = LowestValue(context.dtype());
  return {Take(dilation.sums, dilation.largest, context.shape(), &lowest)};
}

template <int kInput>
Tensors RunDilationGradient(const KernelContext& context) {
  const DilationSums dilation(context);
  const Indices& offsets = kInput == 0 ? dilation.taps.offsets : dilation.weights;
  Indices targets = dilation.largest;
  for (Int& tap : targets) tap = tap == kPadding ? kPadding : offsets[tap];
  return {SumsAtOffsets(context.inputs[2], targets, context.dtype(), context.shape())};
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

Sliding DilationSliding(const Call& call) {
  Require(call[0].rank() == 4 && call[1].rank() == 3, "the ranks must be 4 and 3");
  Require(call[0].shape[3] == call[1].shape[2], "the filter has the wrong depth");
  return {call.node, call[0].shape, Part(call[1].shape, 0, 2)};
}

std::int64_t WeightOffset(const Call& call, const WindowTap& tap) {
  const std::int64_t depth = call[1].shape[2];
  return tap.tap * depth + tap.element % depth;
}

Element PixelPlusWeight(const Call& call, const WindowTap& tap) {
  const Real pixel = call[0].elements[tap.element].real();
  const Real weight = call[1].elements[WeightOffset(call, tap)].real();
  if (FloatFormatOf(call[0].dtype) != nullptr) return Exactly(pixel + weight);
  return IntegerResult(IntegerOf(pixel) + IntegerOf(weight), call[0].dtype);
}

Element LargestSum(const Call& call, const std::vector<WindowTap>& taps) {
  Element largest = Unspecified();
  for (const WindowTap& tap : taps) {
    const Element sum = PixelPlusWeight(call, tap);
    if (!sum.IsSpecified()) return Unspecified();
    largest = largest.IsSpecified() ? Larger(largest, sum) : sum;
  }
  if (!largest.IsSpecified() || FloatFormatOf(call[0].dtype) == nullptr) return largest;
  const auto rounded = [](const Element& sum) {
    return Element{.value = sum.value, .bound = Bound::kCorrectlyRounded};
  };
  if (!largest.other_choice) return rounded(largest);
  return Either(rounded(largest), rounded(*largest.other_choice), largest.tolerated);
}

Array Dilation(const Call& call) {
  const Sliding sliding = DilationSliding(call);
  Array result{call[0].dtype, sliding.places()};
  for (const std::vector<WindowTap>& taps : sliding.TapsByPlace())
    result.elements.push_back(LargestSum(call, taps));
  return result;
}

kernels::Check DilationGradientCheck(std::size_t input) {
  return RoutedSums([=](const Call& call) {
    const Sliding sliding = DilationSliding(call);
    Require(call[2].shape == sliding.places(), "the gradient has the wrong shape");
    const FloatFormat* format = FloatFormatOf(call[0].dtype);
    GradientRoutes routes{call[2], {}, call[input].shape};
    for (const std::vector<WindowTap>& taps : sliding.TapsByPlace()) {
      std::vector<MaxCandidate> candidates;
      for (const WindowTap& tap : taps) {
        const Element sum = PixelPlusWeight(call, tap);
        if (!sum.IsSpecified()) throw UnspecifiedCall("a signed sum overflows");
        // Sums that round to the same value tie.
        candidates.push_back({input == 0 ? tap.element : WeightOffset(call, tap),
                              format != nullptr ? format->Round(sum.real()) : sum.real()});
      }
      routes.targets.push_back(WinnersAmong(candidates));
    }
    return routes;
  });
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

Shape DilationFilter(const Slide& slide) { return judge::Joined(slide.window, {slide.depth}); }

void DilationCases(CaseSet& cases) {
  const std::vector<Slide> slides = ChannelsLastSlidesFor(cases, 2);
  for (const Slide& slide : slides)
    AddSlide(cases, slide, {Data(slide.Images()), Data(DilationFilter(slide))});
  ForEachImageWithTies(cases, 2, [&](const Slide& slide, const Input& images) {
    AddSlide(cases, slide, {images, Constant(DilationFilter(slide), 0)});
  });
  const Slide& plain = slides[0];
  const Shape filter = DilationFilter(plain);
  AddSlide(cases, plain, {Data(plain.Images(), Fill::kWide), Data(filter, Fill::kWide)});
  AddSlide(cases, plain, {Data(plain.Images()), Data(judge::Replaced(filter, 2, plain.depth + 1))});
  AddSlide(cases, plain, {Data(judge::From(plain.Images(), 1)), Data(filter)});
}

// A flat filter, so that the pixels alone decide.
Sample FlatDilation(const CaseSet& cases, const Slide& slide, Input images, Input gradient) {
  return SlideSample(cases, slide,
                     {std::move(images), Constant(DilationFilter(slide), 0), std::move(gradient)});
}

// `add_long_sums` adds the cases with long sums, which differ between the two gradients.
Recipe DilationGradientCases(void (*add_long_sums)(CaseSet&)) {
  return [=](CaseSet& cases) {
    const auto add = [&](const Slide& slide, const Input& gradient) {
      AddSlide(cases, slide,
               {Data(slide.Images(), Fill::kDistinct), Data(DilationFilter(slide), Fill::kWhole),
                gradient});
    };
    const std::vector<Slide> slides = ChannelsLastSlidesFor(cases, 2);
    for (const Slide& slide : slides) add(slide, Data(slide.Result()));
    ForEachImageWithTies(cases, 2, [&](const Slide& slide, const Input& images) {
      const Sample sample = FlatDilation(cases, slide, images, Data(slide.Result()));
      cases.Add(sample.inputs, sample.attrs);
    });
    const Slide& plain = slides[0];
    add(plain, Data(plain.Result(), Fill::kEdges));
    add_long_sums(cases);
    add(plain, Data(plain.Result(plain.depth + 1)));
    add(plain, Data(judge::From(plain.Result(), 1)));
  };
}

void AddSumsIntoPixel(CaseSet& cases) {
  AddOverlapSum(cases, 2, [&](const Slide& slide, const Input& gradient) {
    const Sample sample = FlatDilation(cases, slide, PeakedImages(slide), gradient);
    cases.Add(sample.inputs, sample.attrs);
  });
}

void AddSumsIntoWeight(CaseSet& cases) {
  for (const bool is_along_batch : {false, true}) {
    cases.AddLongSums([&cases, is_along_batch](std::int64_t count, judge::Real term) {
      const Slide slide{.batch = is_along_batch ? count : 1,
                        .size = OneWindowOver(is_along_batch ? 1 : count, 2).size,
                        .window = {1, 1}};
      return FlatDilation(cases, slide, Data(slide.Images(), Fill::kOnes),
                          Constant(slide.Result(), term));
    });
  }
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs DilationOps() {
  const ArgRoles gradient = Takes(kData, kData, kData).Gives(kData);
  return {
      {"Dilation2D", Takes(kData, kData).Gives(kData), kRealArithmetic, ShapeOfDilation,
       RunDilation, inputs::DilationCases, Judged(judge::Dilation)},
      {"Dilation2DBackpropInput", gradient, kRealArithmetic, ShapeOfDilationGradient<0>,
       RunDilationGradient<0>, inputs::DilationGradientCases(inputs::AddSumsIntoPixel),
       judge::DilationGradientCheck(0)},
      {"Dilation2DBackpropFilter", gradient, kRealArithmetic, ShapeOfDilationGradient<1>,
       RunDilationGradient<1>, inputs::DilationGradientCases(inputs::AddSumsIntoWeight),
       judge::DilationGradientCheck(1)},
  };
}

}  // namespace opcompat::kernels
