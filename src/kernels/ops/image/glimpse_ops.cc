// Ops that cut a window out of each image.

#include "kernels/core/algorithms/image_layout.h"
#include "kernels/op_family.h"
#include "kernels/ops/image/axis_weights.h"
#include "kernels/ops/image/image_cases.h"
#include "kernels/ops/image/taps.h"

namespace opcompat::kernels {
namespace {

Shapes ShapeOfGlimpses(const ShapeContext& context) {
  Shape shape = *ShapeOfResizedImages(context)[0];
  const Shape offsets = context.WithRank(2, 2);
  MergeSizes(offsets[1], 2, "the columns of the offsets and the axes of an image");
  shape[kBatch] = MergeSizes(shape[kBatch], offsets[0], "the batch sizes");
  return {shape};
}

// The indices along one axis of a window of `length` pixels.
Indices GlimpseIndices(const OpNode& node, int version, Wide offset, Int size, Int length) {
  const bool is_normalized = node.Bool("normalized", true),
             is_centered = node.Bool("centered", true);
  const auto extent = static_cast<Wide>(size);
  Wide start = is_normalized ? offset * extent : offset;
  if (version == 1 || (is_normalized && is_centered)) {
    if (is_centered) start = (start + extent) / 2;
    start -= static_cast<Wide>(length) / 2;
  } else if (is_centered) {
    start += extent / 2;
  }
  const bool overlaps = start > static_cast<Wide>(-length) && start < extent;
  Indices indices = Sequence(length, overlaps ? static_cast<Int>(start) : size);
  std::ranges::replace_if(
      indices, [&](Int index) { return index < 0 || index >= size; }, kPadding);
  return indices;
}

// What is outside the image is zero, which also stands in for random noise.
template <int kVersion>
Tensors RunGlimpses(const KernelContext& context) {
  const std::string noise = Choice(context.node, "noise", {"uniform", "gaussian", "zero", ""});
  if (context.node.Bool("uniform_noise", true) && !noise.empty() && noise != "uniform") {
    throw InvalidInput("noise '{}' needs uniform_noise to be false", noise);
  }
  const Tensor& images = context.inputs[0];
  const Array<Wide> offsets = Load<Wide>(context.inputs[2]);
  Tensor glimpses{context.dtype(), context.shape()};
  for (Int image = 0; image < images.shape[kBatch]; ++image) {
    std::vector<Indices> grid{{image}, {}, {}, Sequence(images.shape[kDepth])};
    for (const int axis : {kHeight, kWidth}) {
      grid[axis] = GlimpseIndices(context.node, kVersion, offsets[2 * image + axis - kHeight],
                                  images.shape[axis], context.shape()[axis]);
    }
    const Tensor glimpse = TakeGrid(images, grid);
    glimpses.bytes.insert(glimpses.bytes.end(), glimpse.bytes.begin(), glimpse.bytes.end());
  }
  return {glimpses};
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

// Where a window of `length` starts in an image of `size`. The first version takes an offset as the
// window's centre, and halves every centred offset. The second does both only if the offset is also
// normalized, and otherwise takes it as the window's corner.
FloatResult GlimpseStart(const OpNode& node, int version, Real offset, std::int64_t size,
                         std::int64_t length) {
  if (!std::isfinite(offset)) throw UnspecifiedCall("an offset is not finite");
  const bool is_normalized = node.Bool("normalized", true),
             is_centered = node.Bool("centered", true);
  const bool is_center = version == 1 || (is_normalized && is_centered);
  const Real unit =
      static_cast<Real>(is_normalized ? size : 1) / (is_centered && is_center ? 2 : 1);
  return FloatResult(offset) * unit + (is_centered ? static_cast<Real>(size) / 2 : 0) -
         (is_center ? static_cast<Real>(length) / 2 : 0);
}

template <int kVersion>
Array Glimpses(const Call& call) {
  const Array &images = call[0], &offsets = call[2];
  const Shape shape = ResizedShape(images, IntegerVector(call[1]));
  Require(offsets.shape == Shape{shape[0], 2}, "there must be two offsets for each image");
  const bool is_zero_outside = call.node.String("noise", "uniform") == "zero";
  return Build(images.dtype, shape, [&](const Index& at) {
    // A start is truncated, and may be on either side of a whole number that it is next to.
    const auto sources = [&](int axis) {
      const std::int64_t size = images.shape[axis + 1], length = shape[axis + 1];
      const FloatResult start =
          GlimpseStart(call.node, kVersion, offsets.At({at[0], axis}).real(), size, length);
      const auto source = [&](Real first) {
        const auto far = static_cast<Real>(size + length);
        return static_cast<std::int64_t>(std::clamp(first, -far, far)) + at[axis + 1];
      };
      return Index{source(start.lowest()), source(start.highest())};
    };
    std::optional<Element> result;
    for (const std::int64_t row : sources(0)) {
      for (const std::int64_t column : sources(1)) {
        const Index source{at[0], row, column, at[3]};
        const bool is_inside = IsInside(source, images.shape);
        if (!is_inside && !is_zero_outside) return Unspecified();
        const Element pixel = is_inside ? images.At(source) : Exactly(0);
        result = result ? Either(*result, pixel) : pixel;
      }
    }
    return *result;
  });
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

void GlimpseCases(CaseSet& cases) {
  cases.Add({EdgeData({2, 4, 5, 3}), Vector({2, 3}), Matrix(2, {0, 0, 0.3L, -0.1L})});
  const bool has_noise = cases.Allows({"noise", "zero"});
  for (const bool is_centered : {true, false}) {
    for (const bool is_normalized : {true, false}) {
      Attrs attrs{
          {"centered", is_centered}, {"normalized", is_normalized}, {"uniform_noise", false}};
      if (has_noise) attrs.emplace_back("noise", "zero");
      const judge::Real reach = is_normalized ? 1 : 5;
      cases.Add({Data({6, 5, 6, 2}), Vector({3, 2}), UniformValues(cases, {6, 2}, -reach, reach)},
                attrs);
      // Starts on a pixel and next to one, and windows that are far outside.
      cases.Add({Data({5, 6, 5, 1}), Vector({2, 3}),
                 Matrix(2, {0, 0, 1, -1, 0.5L, 0.2L, 1e3L, 0, 0, -1e3L})},
                attrs);
      cases.Add({Data({1, 2, 2, 1}), Vector({5, 6}), Matrix(2, {0, 0})}, attrs);
    }
  }
  const std::vector<Input> partly_outside{Data({1, 4, 4, 2}), Vector({4, 4}),
                                          Matrix(2, {0.5L, -0.5L})};
  cases.Add(partly_outside);
  for (const char* noise : {"uniform", "gaussian"}) {
    if (has_noise) cases.Add(partly_outside, {{"uniform_noise", false}, {"noise", noise}});
  }
  cases.Add({Data({0, 2, 2, 1}), Vector({1, 1}), Data({0, 2})});
  cases.Add({Data({2, 2, 2, 1}), Vector({1, 1}), Data({1, 2})});
  cases.Add({Data({1, 2, 2, 1}), Vector({1, 1, 1}), Data({1, 2})});
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs GlimpseOps() {
  const ArgRoles args = Takes(kData, kIndices, kFloating).Gives(kData);
  return {
      {"ExtractGlimpse", args, kAnyNumber, ShapeOfGlimpses, RunGlimpses<1>, inputs::GlimpseCases,
       Judged(judge::Glimpses<1>)},
      {"ExtractGlimpseV2", args, kAnyNumber, ShapeOfGlimpses, RunGlimpses<2>, inputs::GlimpseCases,
       Judged(judge::Glimpses<2>)},
  };
}

}  // namespace opcompat::kernels
