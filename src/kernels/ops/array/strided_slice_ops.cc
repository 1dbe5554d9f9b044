#include <bit>

#include "kernels/core/algorithms/scatter.h"
#include "kernels/judge/scatter.h"
#include "kernels/op_family.h"
#include "kernels/ops/array/strided_slice.h"

namespace opcompat::kernels {
namespace {

Shapes ShapeOfStridedSliceGrad(const ShapeContext& context) {
  const MaybeShape whole = context.ShapeConstant(0);
  MergeShapes(StridedSliceShape(context, whole), context.shape(4),
              "the shapes of the slice and of its gradient");
  return {whole};
}

Tensors RunStridedSliceGrad(const KernelContext& context) {
  return {MergeRows(MergeRule::kReplace, Tensor::Zeros(context.dtype(), context.shape()),
                    context.inputs[4], IndicesIn(StridedSliceOffsets(context, context.shape())),
                    1)};
}

// TensorFlow broadcasts the new value, although its docs say that it does not.
Shapes ShapeOfSliceUpdate(const ShapeContext& context) {
  const MaybeShape slice = StridedSliceShape(context, context.shape(0));
  MergeShapes(slice, BroadcastShapes(context.shape(4), slice),
              "the shapes of the slice and of its new value");
  return {context.shape(0)};
}

Tensors RunSliceUpdate(const KernelContext& context) {
  const Tensor places = StridedSliceOffsets(context, context.shape());
  return {MergeRows(MergeRule::kReplace, context.inputs[0],
                    Broadcast(context.inputs[4], places.shape), IndicesIn(places), 1)};
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

// One axis of a strided slice, as Python's slices have it.
struct Run {
  std::int64_t first, stride, count;
};

Run RunOf(std::int64_t size, std::optional<std::int64_t> begin, std::optional<std::int64_t> end,
          std::int64_t stride) {
  const std::int64_t lowest = stride > 0 ? 0 : -1, highest = lowest + size;
  const auto place = [&](std::int64_t at) {
    return std::clamp(at < 0 ? at + size : at, lowest, highest);
  };
  const std::int64_t first = begin ? place(*begin) : stride > 0 ? lowest : highest;
  const std::int64_t last = end ? place(*end) : stride > 0 ? highest : lowest;
  const std::int64_t span = std::max<std::int64_t>(0, stride > 0 ? last - first : first - last);
  return {first, stride, (span + std::abs(stride) - 1) / std::abs(stride)};
}

Array StridedSliceOf(const Array& input, const Call& call) {
  const Index begin = IntegerVector(call[1]), end = IntegerVector(call[2]),
              strides = IntegerVector(call[3]);
  const std::int64_t count = std::ssize(begin);
  Require(end.size() == begin.size() && strides.size() == begin.size() && count < 32,
          "begin, end and strides differ in length");
  const auto mask = [&](const char* name) {
    return static_cast<std::uint64_t>(call.node.Int(name, 0)) & ((std::uint64_t{1} << count) - 1);
  };
  const auto has = [&](const char* name, std::int64_t at) { return (mask(name) >> at & 1) != 0; };
  Require(std::popcount(mask("ellipsis_mask")) <= 1, "there are two ellipses");
  const std::int64_t unnamed =
      input.rank() - count + std::popcount(mask("ellipsis_mask") | mask("new_axis_mask"));
  Require(unnamed >= 0, "there are more indices than dimensions");

  Index firsts, steps;
  Shape counts, shape;
  const auto take = [&](Run run, bool keeps_axis) {
    firsts.push_back(run.first);
    steps.push_back(run.stride);
    counts.push_back(run.count);
    if (keeps_axis) shape.push_back(run.count);
  };
  const auto next_size = [&] { return input.shape[counts.size()]; };
  for (std::int64_t at = 0; at < count; ++at) {
    if (has("ellipsis_mask", at)) {
      for (std::int64_t n = 0; n < unnamed; ++n) take({0, 1, next_size()}, true);
    } else if (has("new_axis_mask", at)) {
      shape.push_back(1);
    } else if (has("shrink_axis_mask", at)) {
      Require(strides[at] > 0, "a single index needs a positive stride");
      if (has("begin_mask", at)) throw UnspecifiedCall("a single index is masked");
      take({Axis(begin[at], next_size()), 1, 1}, false);
    } else {
      Require(strides[at] != 0, "a stride is zero");
      take(RunOf(next_size(), has("begin_mask", at) ? std::nullopt : std::optional(begin[at]),
                 has("end_mask", at) ? std::nullopt : std::optional(end[at]), strides[at]),
           true);
    }
  }
  while (std::ssize(counts) < input.rank()) take({0, 1, next_size()}, true);
  Array output = Cut(input, firsts, steps, counts);
  output.shape = shape;
  return output;
}

Array StridedSlice(const Call& call) { return StridedSliceOf(call[0], call); }

// Writes the last input to the places that StridedSlice reads.
Array WithSliceReplaced(const Array& whole, const Call& call) {
  const Array places = StridedSliceOf(OwnOffsets(whole.shape), call);
  if (call[4].shape != places.shape && CanBroadcast(call[4].shape, places.shape))
    throw UnspecifiedCall("the values may be broadcast");
  Require(call[4].shape == places.shape, "the values do not have the shape of the slice");
  return MergeElements(MergeRule::kReplace, whole, call[4], Integers(places));
}

Array StridedSliceGrad(const Call& call) {
  return WithSliceReplaced(Filled(call[4].dtype, IntegerVector(call[0]), {}), call);
}

Array SliceUpdate(const Call& call) { return WithSliceReplaced(call[0], call); }

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

struct SliceExample {
  Shape whole, begin, end, strides;
  // The shape of the slice.
  Shape part;
  Attrs masks{};

  std::vector<Input> After(Input first) const {
    return {std::move(first), SizesInput(begin), SizesInput(end), SizesInput(strides)};
  }
};

std::vector<SliceExample> SliceExamples() {
  constexpr std::int64_t kFar = std::numeric_limits<std::int32_t>::max();
  return {
      {{3, 19}, {1, 0}, {3, 19}, {1, 2}, {2, 10}},
      {{3, 19}, {1, 2}, {3, 19}, {1, 1}, {2, 17}},
      {{4, 16}, {1}, {3}, {1}, {2, 16}},
      {{6}, {-100}, {100}, {4}, {2}},
      {{6}, {kFar}, {-kFar}, {-1}, {6}},
      {{6}, {1}, {kFar}, {kFar}, {1}},
      {{6}, {2}, {2}, {-1}, {3}, {{"begin_mask", 1}}},
      {{3, 4}, {-1, 1}, {0, 0}, {1, 1}, {3}, {{"end_mask", 2}, {"shrink_axis_mask", 1}}},
      {{2, 3, 4},
       {0, 0, 3},
       {0, 0, 0},
       {1, 1, -2},
       {2, 3, 1, 2},
       {{"ellipsis_mask", 1}, {"new_axis_mask", 2}}},
      // With five axes, setting any of the first five bits of a mask changes the result.
      {Shape(5, 3), Shape(5, 1), Shape(5, 2), Shape(5, 1), Shape(5, 1)},
      {{4}, {3}, {1}, {1}, {0}},
      // A stride of zero is invalid.
      {{4}, {0}, {4}, {0}, {4}},
  };
}

void StridedSliceCases(CaseSet& cases) {
  for (const SliceExample& example : SliceExamples())
    cases.Add(example.After(EdgeData(example.whole)), example.masks);
}

// For the ops that write a slice. `whole` makes their first input from the shape of the result.
Recipe SliceWriteCases(Input (*whole)(const Shape&)) {
  return [=](CaseSet& cases) {
    std::vector<SliceExample> examples = SliceExamples();
    // The values have the wrong shape.
    examples.push_back({{6}, {0}, {4}, {1}, {3}});
    for (const SliceExample& example : examples) {
      std::vector<Input> inputs = example.After(whole(example.whole));
      inputs.push_back(EdgeData(example.part));
      cases.Add(inputs, example.masks);
    }
  };
}

Input DataOfWhole(const Shape& shape) { return Data(shape); }

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs StridedSliceOps() {
  return {
      {"StridedSlice", Takes(kData, kIndices, kIndices, kIndices).Gives(kData), kAnyValue,
       ShapeOfStridedSlice, RunStridedSlice, inputs::StridedSliceCases,
       Judged(judge::StridedSlice)},
      {"StridedSliceGrad", Takes(kIndices, kIndices, kIndices, kIndices, kData).Gives(kData),
       kAnyValue, ShapeOfStridedSliceGrad, RunStridedSliceGrad,
       inputs::SliceWriteCases(inputs::SizesInput), ByLaw(judge::StridedSliceGrad)},
      {"TensorStridedSliceUpdate", Takes(kData, kIndices, kIndices, kIndices, kData).Gives(kData),
       kAnyValue, ShapeOfSliceUpdate, RunSliceUpdate, inputs::SliceWriteCases(inputs::DataOfWhole),
       ByLaw(judge::SliceUpdate)},
  };
}

}  // namespace opcompat::kernels
