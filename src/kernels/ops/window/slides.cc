#include "kernels/ops/window/slides.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "kernels/inputs/random_inputs.h"
#include "kernels/judge/array.h"
#include "registry/op_def.h"

namespace opcompat::inputs {
namespace {

// Returns a value for every axis (batch, spatial and depth), in the slide's layout. An empty
// `spatial` stands for all ones.
Shape AllAxes(const Slide& slide, std::int64_t batch, Shape spatial, std::int64_t depth) {
  spatial.resize(slide.size.size(), 1);
  spatial.insert(slide.is_channels_first ? spatial.begin() : spatial.end(), depth);
  return judge::Inserted(std::move(spatial), 0, batch);
}

// Reduces a slide with three spatial axes to its last `spatial_axes` axes.
Slide WithSpatialAxes(Slide slide, int spatial_axes) {
  for (Shape* list :
       {&slide.size, &slide.window, &slide.strides, &slide.dilations, &slide.margins}) {
    *list = judge::From(*list, std::ssize(*list) / 3 * (3 - spatial_axes));
  }
  return slide;
}

bool DeclaresAttr(const CaseSet& cases, std::string_view name) {
  return FindAttr(*cases.node().op, name) != nullptr;
}

// Short lists of values to draw from, so that most windows hold several that are equal or nearly
// so.
std::vector<std::vector<judge::Number>> NearlyTiedValues(pb::DataType dtype) {
  using judge::kInfinity;
  const judge::FloatFormat* format = judge::FloatFormatOf(dtype);
  if (format == nullptr) {
    const judge::IntegerRange range = judge::IntegerRangeOf(dtype);
    return {{0, 1},
            {range.lowest},
            {range.lowest, range.lowest + 1, range.highest},
            {range.highest - 1, range.highest}};
  }
  const judge::Real epsilon = format->epsilon(), tiny = format->min_normal(), max = format->max();
  std::vector<std::vector<judge::Number>> values{{0, 1},
                                                 {1, 1 + epsilon, 1 + 2 * epsilon},
                                                 {tiny, 2 * tiny, 3 * tiny},
                                                 {-max},
                                                 {judge::kNan, -1, 2, 5}};
  if (format->has_infinity()) {
    values.insert(values.end(), {{-kInfinity}, {-kInfinity, -max}, {-max, max, kInfinity}});
  }
  return values;
}

}  // namespace

Shape Slide::Images() const { return AllAxes(*this, batch, size, depth); }

Shape Slide::Result(std::int64_t channels) const {
  Shape places = size;
  for (std::size_t axis = 0; axis < size.size(); ++axis) {
    const std::int64_t dilation = dilations.empty() ? 1 : dilations[axis];
    if (!margins.empty()) places[axis] += margins[2 * axis] + margins[2 * axis + 1];
    if (std::string_view(padding) != "SAME") places[axis] -= (window[axis] - 1) * dilation;
    if (!strides.empty()) places[axis] = (places[axis] + strides[axis] - 1) / strides[axis];
  }
  return AllAxes(*this, batch, places, channels);
}

Shape Slide::KsizeAttr() const { return AllAxes(*this, 1, window, pooled_channels); }

Shape Slide::StridesAttr() const { return AllAxes(*this, 1, strides, pooled_channels); }

Shape Slide::ExplicitPaddingsAttr() const {
  if (margins.empty()) return {};
  Shape amounts = judge::Joined(Shape(is_channels_first ? 4 : 2, 0), margins);
  amounts.resize(margins.size() + 4, 0);
  return amounts;
}

std::vector<Slide> SlidesFor(const CaseSet& cases, int spatial_axes) {
  const std::vector<Slide> volumes{
      {1, {3, 4, 4}, 2, {2, 3, 2}},
      {2, {2, 2, 3}, 9, {1, 2, 2}, "SAME"},
      {1, {3, 6, 5}, 2, {2, 3, 2}, "SAME", {2, 2, 2}},
      {2, {4, 6, 5}, 1, {2, 3, 2}, "VALID", {2, 2, 2}},
      // Unequal strides, which leave gaps between the windows.
      {1, {3, 5, 7}, 1, {1, 2, 2}, "SAME", {2, 1, 3}},
      // Kernels take short cuts for a window of one pixel, and for one of the whole image.
      {1, {1, 2, 2}, 19, {1, 1, 1}},
      {2, {2, 2, 3}, 2, {2, 2, 3}},
      // The window is larger than the image.
      {1, {1, 2, 3}, 1, {2, 5, 4}, "SAME"},
      {1, {2, 3, 3}, 2, {2, 3, 2}, "EXPLICIT", {}, {}, {1, 0, 2, 0, 0, 1}},
      {1, {3, 5, 4}, 2, {2, 3, 2}, "SAME", {}, {2, 2, 2}},
      {1, {3, 4, 6}, 1, {2, 2, 2}, "VALID", {}, {1, 2, 3}},
      {1, {2, 4, 3}, 2, {1, 3, 2}, "VALID", {}, {}, {}, true},
      {2, {2, 3, 3}, 3, {2, 2, 2}, "EXPLICIT", {1, 2, 2}, {}, {0, 1, 1, 0, 0, 1}, true},
      {0, {3, 4, 4}, 2, {2, 3, 2}},
  };
  const bool dilates = DeclaresAttr(cases, "dilations") || DeclaresAttr(cases, "rates");
  std::vector<Slide> slides;
  for (const Slide& slide : volumes) {
    if (cases.Allows({"padding", slide.padding}) && (slide.dilations.empty() || dilates) &&
        (!slide.is_channels_first || DeclaresAttr(cases, "data_format"))) {
      slides.push_back(WithSpatialAxes(slide, spatial_axes));
    }
  }
  // If the signature allows none of these paddings, keep one slide anyway, so that its cases are
  // listed as not fitting the signature (see FindMisfits).
  if (slides.empty()) slides.push_back(WithSpatialAxes(volumes[0], spatial_axes));
  return slides;
}

std::vector<Slide> ChannelsLastSlidesFor(const CaseSet& cases, int spatial_axes) {
  std::vector<Slide> slides = SlidesFor(cases, spatial_axes);
  std::erase_if(slides, [](const Slide& slide) { return slide.is_channels_first; });
  return slides;
}

Slide OneWindowOver(std::int64_t count, int spatial_axes) {
  // As near to a square or a cube as the factors of `count` allow.
  Shape size;
  for (int left = spatial_axes; left > 0; --left) {
    std::int64_t side = std::llround(std::pow(static_cast<double>(count), 1.0 / left));
    while (count % side != 0) --side;
    size.push_back(side);
    count /= side;
  }
  return {.size = size, .window = size};
}

Sample SlideSample(const CaseSet& cases, const Slide& slide, std::vector<Input> inputs) {
  Attrs attrs{{"padding", slide.padding}};
  if (DeclaresAttr(cases, "strides")) {
    attrs.emplace_back("strides", slide.StridesAttr());
  } else {
    inputs.insert(inputs.end(), {SizesInput(slide.KsizeAttr()), SizesInput(slide.StridesAttr())});
  }
  for (const char* name : {"ksize", "ksizes"}) {
    if (DeclaresAttr(cases, name)) attrs.emplace_back(name, slide.KsizeAttr());
  }
  const bool has_rates = DeclaresAttr(cases, "rates");
  if (has_rates || !slide.dilations.empty())
    attrs.emplace_back(has_rates ? "rates" : "dilations", AllAxes(slide, 1, slide.dilations, 1));
  if (!slide.margins.empty()) attrs.emplace_back("explicit_paddings", slide.ExplicitPaddingsAttr());
  if (slide.is_channels_first) {
    const Attr any_rank{"data_format", "CHANNELS_FIRST"};
    const Attr own_rank{"data_format", slide.size.size() == 3 ? "NCDHW" : "NCHW"};
    attrs.push_back(cases.Allows(own_rank) ? own_rank : any_rank);
  }
  return {std::move(inputs), std::move(attrs)};
}

void AddSlide(CaseSet& cases, const Slide& slide, std::vector<Input> inputs, const Attrs& more) {
  Sample sample = SlideSample(cases, slide, std::move(inputs));
  sample.attrs.insert(sample.attrs.end(), more.begin(), more.end());
  cases.Add(sample.inputs, sample.attrs);
}

Input PeakedImages(const Slide& slide) {
  std::vector<judge::Number> values(NumElements(slide.Images()));
  values[values.size() / 2] = 1;
  return Values(slide.Images(), std::move(values));
}

void AddOverlapSum(CaseSet& cases, int spatial_axes,
                   const std::function<void(const Slide&, const Input& gradient)>& add) {
  const pb::AttrValue* type = cases.node().Find("T");
  if (type == nullptr || (type->type() != pb::DT_HALF && type->type() != pb::DT_BFLOAT16)) return;
  constexpr std::int64_t kWindows = 161;
  const Slide slide =
      WithSpatialAxes({.size = {1, 1, 2 * kWindows - 1}, .window = {1, 1, kWindows}}, spatial_axes);
  std::vector<judge::Number> terms(kWindows, 1);
  terms[kWindows / 2] = 2 / judge::FloatFormatOf(type->type())->epsilon();
  add(slide, Values(slide.Result(), std::move(terms)));
}

void ForEachImageWithTies(CaseSet& cases, int spatial_axes,
                          const std::function<void(const Slide&, const Input& images)>& add) {
  if (!IsStorable(cases.dtype())) return;
  const Slide apart{1, {2, 1, 4}, 9, {2, 1, 2}, "VALID", {2, 2, 2}};
  const Slide overlapping{1, {1, 2, 3}, 2, {1, 2, 2}, "SAME"};
  for (const std::vector<judge::Number>& choices : NearlyTiedValues(cases.dtype())) {
    for (const Slide& volume : {apart, overlapping}) {
      const Slide slide = WithSpatialAxes(volume, spatial_axes);
      add(slide, RandomPicks(cases, slide.Images(), choices));
    }
  }
}

}  // namespace opcompat::inputs
