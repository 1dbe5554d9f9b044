#include "kernels/ops/array/strided_slice.h"

#include <algorithm>
#include <cstdint>
#include <vector>

#include "kernels/core/integers.h"
#include "kernels/core/take.h"

namespace opcompat::kernels {
namespace {

// One item between the brackets of x[1:5:2, ..., newaxis, 3]. What is not a constant is absent.
struct Subscript {
  std::optional<std::int64_t> begin{}, end{}, stride{};
  bool is_begin_open = false;
  bool is_end_open = false;
  bool is_ellipsis = false;
  bool is_new_axis = false;
  bool is_single_index = false;
};

// The indices taken along one axis of the input.
struct Progression {
  std::int64_t first = 0;
  std::int64_t count = kUnknownSize;
  std::int64_t step = 1;
};

struct SlicePlan {
  std::vector<Progression> axes{};
  Shape shape{};
};

std::vector<Subscript> ReadSubscripts(const OpNode& node, std::int64_t count,
                                      const std::vector<std::optional<Indices>>& bounds) {
  std::vector<Subscript> subscripts(count);
  for (std::int64_t i = 0; i < count; ++i) {
    const auto bound = [&](int which) {
      return bounds[which] ? std::optional((*bounds[which])[i]) : std::nullopt;
    };
    const auto mask = [&](const char* name) {
      return i < 64 && ((node.Int(name, 0) >> i) & 1) != 0;
    };
    subscripts[i] = {bound(0),
                     bound(1),
                     bound(2),
                     mask("begin_mask"),
                     mask("end_mask"),
                     mask("ellipsis_mask"),
                     mask("new_axis_mask") && !mask("ellipsis_mask"),
                     mask("shrink_axis_mask")};
  }
  const auto ellipses = std::count_if(subscripts.begin(), subscripts.end(),
                                      [](const Subscript& item) { return item.is_ellipsis; });
  if (ellipses > 1) throw InvalidInput("a slice can have only one ellipsis");
  if (ellipses == 0) subscripts.push_back({.is_ellipsis = true});
  return subscripts;
}

Progression SingleIndex(const Subscript& item, std::int64_t size) {
  if (item.stride) AtLeast(*item.stride, 1, "the stride of a single index");
  if (!item.begin || !IsKnown(size)) return {.count = 1};
  return {.first = CheckIndex(*item.begin < 0 ? *item.begin + size : *item.begin, size),
          .count = 1};
}

Progression IndexRange(const Subscript& item, std::int64_t size) {
  if (item.stride == 0) throw InvalidInput("a stride cannot be 0");
  if (!IsKnown(size) || !item.stride || !(item.begin || item.is_begin_open) ||
      !(item.end || item.is_end_open)) {
    return {};
  }
  const std::int64_t step = *item.stride;
  const std::int64_t start = step > 0 ? 0 : size - 1;
  const std::int64_t stop = step > 0 ? size : -1;
  const auto place = [&](std::int64_t index) {
    return std::clamp(index < 0 ? index + size : index, std::min(start, stop),
                      std::max(start, stop));
  };
  const std::int64_t first = item.is_begin_open ? start : place(*item.begin);
  const std::int64_t distance = (item.is_end_open ? stop : place(*item.end)) - first;
  if (distance == 0 || (distance > 0) != (step > 0)) return {.count = 0};
  return {first, (distance - (step > 0 ? 1 : -1)) / step + 1, step};
}

SlicePlan PlanSlice(const Shape& input, const std::vector<Subscript>& subscripts) {
  const auto indexed =
      std::count_if(subscripts.begin(), subscripts.end(),
                    [](const Subscript& item) { return !item.is_ellipsis && !item.is_new_axis; });
  if (indexed > RankOf(input)) {
    throw InvalidInput("shape {} does not have {} axes to slice", Describe(input), indexed);
  }
  SlicePlan plan;
  const auto keep = [&](const Progression& axis) {
    plan.axes.push_back(axis);
    plan.shape.push_back(axis.count);
  };
  for (const Subscript& item : subscripts) {
    if (item.is_ellipsis) {
      for (auto i = indexed; i < RankOf(input); ++i) keep({.count = input[plan.axes.size()]});
    } else if (item.is_new_axis) {
      plan.shape.push_back(1);
    } else if (item.is_single_index) {
      plan.axes.push_back(SingleIndex(item, input[plan.axes.size()]));
    } else {
      keep(IndexRange(item, input[plan.axes.size()]));
    }
  }
  return plan;
}

Tensor TakeStridedSlice(const KernelContext& context, const Tensor& whole) {
  const Tensors& inputs = context.inputs;
  const std::vector<Subscript> subscripts =
      ReadSubscripts(context.node, inputs[1].size(),
                     {IndicesIn(inputs[1]), IndicesIn(inputs[2]), IndicesIn(inputs[3])});
  const SlicePlan plan = PlanSlice(whole.shape, subscripts);
  std::vector<Indices> grid;
  grid.reserve(plan.axes.size());
  for (const Progression& axis : plan.axes)
    grid.push_back(Sequence(axis.count, axis.first, axis.step));
  return Reshaped(TakeGrid(whole, grid), plan.shape);
}

}  // namespace

MaybeShape StridedSliceShape(const ShapeContext& context, const MaybeShape& whole) {
  std::int64_t count = kUnknownSize;
  std::vector<std::optional<Indices>> bounds;
  for (const int input : {1, 2, 3}) {
    count =
        MergeSizes(count, context.WithRank(input, 1)[0], "the lengths of begin, end and strides");
    bounds.push_back(context.VectorConstant(input));
  }
  if (!UnknownDims(count) || !whole) return std::nullopt;
  return PlanSlice(*whole, ReadSubscripts(context.node(), count, bounds)).shape;
}

Tensor StridedSliceOffsets(const KernelContext& context, const Shape& whole) {
  return TakeStridedSlice(context, IndexTensor(pb::DT_INT64, whole, Sequence(NumElements(whole))));
}

Shapes ShapeOfStridedSlice(const ShapeContext& context) {
  return {StridedSliceShape(context, context.shape(0))};
}

Tensors RunStridedSlice(const KernelContext& context) {
  return {TakeStridedSlice(context, context.inputs[0])};
}

}  // namespace opcompat::kernels
