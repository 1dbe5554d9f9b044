#include "kernels/ops/window/max_pool_cases.h"

#include <optional>
#include <utility>

#include "kernels/judge/definitions.h"
#include "kernels/ops/window/slides.h"
#include "registry/attr_value.h"

namespace opcompat::inputs {
namespace {

// Images with distinct values, then images with ties and near ties.
void ForEachPoolInput(CaseSet& cases, int spatial_axes,
                      const std::function<void(const Slide&, const Input& images)>& add) {
  for (const Slide& slide : SlidesFor(cases, spatial_axes))
    add(slide, Data(slide.Images(), Fill::kDistinct));
  ForEachImageWithTies(cases, spatial_axes, add);
}

// The images, followed by what the pool `op` makes of them. Empty if the dtype cannot hold them.
std::vector<Input> WithPoolResults(CaseSet& cases, std::string_view op, const Slide& slide,
                                   const Input& images, bool includes_batch = false) {
  if (!IsStorable(cases.dtype())) return {};
  const auto* fill = std::get_if<Fill>(&images.content);
  const std::optional<Tensor> tensor =
      fill != nullptr ? RandomTensor(cases.dtype(), images.shape, *fill, cases.random())
                      : TensorWith(cases.dtype(), images.shape,
                                   std::get<std::vector<judge::Number>>(images.content));
  if (!tensor) return {};
  const AttrMap attrs{
      {"ksize", IntListAttr(slide.KsizeAttr())},
      {"strides", IntListAttr(slide.StridesAttr())},
      {"padding", StringAttr(slide.padding)},
      {"explicit_paddings", IntListAttr(slide.ExplicitPaddingsAttr())},
      {"data_format", StringAttr(slide.is_channels_first ? "CHANNELS_FIRST" : "CHANNELS_LAST")},
      {"include_batch_in_index", BoolAttr(includes_batch)},
      {"Targmax", TypeAttr(pb::DT_INT64)}};
  std::vector<Input> inputs{{images.shape, *tensor}};
  for (const judge::Array& result : judge::ResultOf(op, attrs, {judge::ArrayOf(*tensor)})) {
    std::vector<judge::Number> values;
    values.reserve(result.elements.size());
    for (const judge::Element& element : result.elements) values.push_back(element.value);
    inputs.push_back(Values(result.shape, std::move(values)));
  }
  return inputs;
}

void AddMaxGradient(CaseSet& cases, const Slide& slide, const Input& images,
                    const Input& gradient) {
  std::vector<Input> inputs =
      WithPoolResults(cases, slide.size.size() == 3 ? "MaxPool3D" : "MaxPool", slide, images);
  if (inputs.empty()) return;
  inputs.push_back(gradient);
  AddSlide(cases, slide, std::move(inputs));
}

// `shape_of` gives the shape of the incoming gradient.
void AddMaxGradients(CaseSet& cases, int spatial_axes, Shape (*shape_of)(const Slide&)) {
  ForEachPoolInput(cases, spatial_axes, [&](const Slide& slide, const Input& images) {
    AddMaxGradient(cases, slide, images, Data(shape_of(slide)));
  });
  // An infinity or NaN in the gradient must reach the maxima only.
  const Slide plain = SlidesFor(cases, spatial_axes)[0];
  const Input images = Data(plain.Images(), Fill::kDistinct);
  AddMaxGradient(cases, plain, images, Data(shape_of(plain), Fill::kEdges));

  AddMaxGradient(cases, plain, images, Constant(shape_of(plain), judge::kInfinity));
  AddMaxGradient(cases, plain, images, Data(judge::From(shape_of(plain), 1)));
}

}  // namespace

Recipe MaxPoolCases(int spatial_axes) {
  return [=](CaseSet& cases) {
    const auto add = [&](const Slide& slide, const Input& images) {
      AddSlide(cases, slide, {images});
    };
    ForEachPoolInput(cases, spatial_axes, add);
    const Slide plain = SlidesFor(cases, spatial_axes)[0];
    add(plain, Data(plain.Images(), Fill::kWide));
    if (spatial_axes == 2) {
      const Slide channels{.size = {2, 2}, .depth = 6, .window = {1, 1}, .pooled_channels = 3};
      add(channels, Data(channels.Images(), Fill::kDistinct));
    }
    add(plain, Data(judge::From(plain.Images(), 1)));
  };
}

Recipe MaxGradientCases(int spatial_axes) {
  return [=](CaseSet& cases) {
    AddMaxGradients(cases, spatial_axes, [](const Slide& slide) { return slide.Result(); });
    AddOverlapSum(cases, spatial_axes, [&](const Slide& slide, const Input& gradient) {
      AddMaxGradient(cases, slide, PeakedImages(slide), gradient);
    });
  };
}

Recipe SecondMaxGradientCases(int spatial_axes) {
  return [=](CaseSet& cases) {
    AddMaxGradients(cases, spatial_axes, [](const Slide& slide) { return slide.Images(); });
  };
}

void PoolWithArgmaxCases(CaseSet& cases) {
  const auto add = [&](const Slide& slide, const Input& images) {
    AddSlide(cases, slide, {images});
  };
  const std::vector<Slide> slides = ChannelsLastSlidesFor(cases, 2);
  for (const Slide& slide : slides) add(slide, Data(slide.Images(), Fill::kDistinct));
  cases.RepeatWithEachFlagFlipped({"include_batch_in_index"});
  ForEachImageWithTies(cases, 2, add);
  add(slides[0], Data(judge::From(slides[0].Images(), 1)));
}

void ArgmaxGradientCases(CaseSet& cases) {
  const auto add = [&](const Slide& slide, const Input& gradient, bool includes_batch) {
    const std::vector<Input> pooled = WithPoolResults(
        cases, "MaxPoolWithArgmax", slide, Data(slide.Images(), Fill::kDistinct), includes_batch);
    if (pooled.empty()) return;
    AddSlide(cases, slide, {pooled[0], gradient, pooled[2]},
             includes_batch ? Attrs{{"include_batch_in_index", true}} : Attrs{});
  };
  const std::vector<Slide> slides = ChannelsLastSlidesFor(cases, 2);
  for (const Slide& slide : slides) {
    add(slide, Data(slide.Result()), false);
    if (slide.batch > 1) add(slide, Data(slide.Result()), true);
  }
  add(slides[0], Data(slides[0].Result(), Fill::kEdges), false);
  // A kernel has no need to look at the windows, so they can all overlap at no cost.
  cases.AddLongSums([&cases](std::int64_t count, judge::Real term) {
    const Slide slide{.size = {1, count}, .window = {1, 2 * count - 1}, .padding = "SAME"};
    const std::int64_t middle = count / 2;
    return SlideSample(cases, slide,
                       {PeakedImages(slide), Constant(slide.Result(), term),
                        Constant(slide.Result(), static_cast<judge::Real>(middle))});
  });
  add(slides[0], Data(judge::From(slides[0].Result(), 1)), false);
}

}  // namespace opcompat::inputs
