#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "kernels/inputs/case_set.h"

// Cases for windows over images.
namespace opcompat::inputs {

// One way to slide a window over images. Each list has a value for each spatial axis.
struct Slide {
  std::int64_t batch = 1;
  Shape size{};
  std::int64_t depth = 1;
  Shape window{};
  const char* padding = "VALID";
  // Empty for all ones.
  Shape strides{}, dilations{};
  // For EXPLICIT padding: the amounts before and after each spatial axis in turn.
  Shape margins{};
  bool is_channels_first = false;
  // How many channels one window of a pool spans.
  std::int64_t pooled_channels = 1;

  // Shapes in the slide's layout.
  Shape Images() const;
  Shape Result(std::int64_t channels) const;
  Shape Result() const { return Result(depth / pooled_channels); }

  // As the attrs of these names have them.
  Shape KsizeAttr() const;
  Shape StridesAttr() const;
  Shape ExplicitPaddingsAttr() const;
};

// The slides that the op's attrs can express. The first is a plain one. No image has more elements
// than an int8 has values.
std::vector<Slide> SlidesFor(const CaseSet& cases, int spatial_axes);
// The same, for an op whose reference knows no other layout.
std::vector<Slide> ChannelsLastSlidesFor(const CaseSet& cases, int spatial_axes);

// One window that covers an image of `count` pixels.
Slide OneWindowOver(std::int64_t count, int spatial_axes);

// `inputs` with the slide as the op takes it: in attrs, or in two more inputs.
Sample SlideSample(const CaseSet& cases, const Slide& slide, std::vector<Input> inputs);
void AddSlide(CaseSet& cases, const Slide& slide, std::vector<Input> inputs,
              const Attrs& more = {});

// Images that are zero but for their middle pixel, which every maximum that covers it selects.
Input PeakedImages(const Slide& slide);

// For a gradient that adds where windows overlap. The work grows with the square of such a sum's
// length, so this one is short, and its middle term is large enough to stall a narrow accumulator.
// All the windows of the slide cover the middle pixel.
void AddOverlapSum(CaseSet& cases, int spatial_axes,
                   const std::function<void(const Slide&, const Input& gradient)>& add);

// For an op that selects the largest value under a window. Gives `add` small images of the first
// input's dtype with ties, near ties, the limits of the dtype, infinities and NaN.
void ForEachImageWithTies(CaseSet& cases, int spatial_axes,
                          const std::function<void(const Slide&, const Input& images)>& add);

}  // namespace opcompat::inputs
