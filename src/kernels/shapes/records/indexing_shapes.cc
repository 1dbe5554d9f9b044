// Ops that slice, gather, scatter and search.

#include <algorithm>

#include "kernels/shapes/shape_record.h"

namespace opcompat::kernels {
namespace {

// Whether the slice lies inside the input is left to the kernel.
Shapes SliceAtImport(const RuleContext& context) {
  const std::int64_t length = MergeSizes(context.WithRank(1, 1)[0], context.WithRank(2, 1)[0], "");
  const MaybeShape input =
      IsKnown(length) ? context.WithRank(0, RankOf(*UnknownDims(length))) : context.shape(0);
  const MaybeShape begins = context.SizesAt(1);
  MaybeShape shape = context.SizesAt(2);
  if (!shape) return {UnknownDims(context.shape(0) ? RankOf(*input) : kUnknownSize)};
  if (context.value(2) == nullptr || !begins) return {shape};
  for (int axis = 0; axis < RankOf(*shape); ++axis) {
    if (IsKnown((*shape)[axis]) || !IsKnown((*input)[axis]) || !IsKnown((*begins)[axis])) continue;
    (*shape)[axis] = AtLeast((*input)[axis] - (*begins)[axis], 0, "the rest of a sliced axis");
  }
  return {shape};
}

// Without both bounds, the import checks no index.
Shapes StridedSliceAtImport(const RuleContext& context) {
  if (!context.shape(0) || context.value(3) == nullptr) return {};
  if (context.value(1) != nullptr && context.value(2) != nullptr) return LikeKernel(context);
  std::vector<PartialInput> inputs = context.partial_inputs();
  inputs[1].value = inputs[2].value = nullptr;
  return context.AsKernel(inputs);
}

// The batch sizes are not compared.
Shapes GatherAlong(const MaybeShape& params, const MaybeShape& indices, std::int64_t axis,
                   std::int64_t batch_axes) {
  if (!params) return {};
  axis = NormalizeAxis(axis, RankOf(*params));
  if (!indices) return {};
  if (batch_axes < -RankOf(*indices) || batch_axes > RankOf(*indices)) {
    throw InvalidInput("indices of shape {} cannot have {} batch axes", Describe(indices),
                       batch_axes);
  }
  if (batch_axes < 0) batch_axes += RankOf(*indices);
  NormalizeAxis(batch_axes, RankOf(*params));
  return {Chain(Chain(Head(*params, axis), Tail(*indices, batch_axes)), Tail(*params, axis + 1))};
}

Shapes GatherV2AtImport(const RuleContext& context) {
  const std::optional<std::int64_t> axis = context.ScalarConstant(2);
  const std::int64_t batch_axes = context.node().Int("batch_dims", 0);
  if (axis) return GatherAlong(context.shape(0), context.shape(1), *axis, batch_axes);
  if (!context.shape(0) || !context.shape(1) || batch_axes != 0) return {};
  return {UnknownDims(RankOf(*context.shape(0)) + RankOf(*context.shape(1)) - 1)};
}

Shapes ResourceGatherAtImport(const RuleContext& context) {
  const std::int64_t batch_axes = AtLeast(context.node().Int("batch_dims", 0), 0, "batch_dims");
  return GatherAlong(context.shape(0), context.shape(1), batch_axes, batch_axes);
}

// The axes of `whole` that an index tuple leaves. Absent unless the tuple's length is known.
MaybeShape SliceOfTuple(const MaybeShape& whole, const MaybeShape& indices) {
  if (!whole || !indices || !IsKnown(indices->back())) return std::nullopt;
  return Tail(*whole, std::min<std::int64_t>(indices->back(), RankOf(*whole)));
}

Shapes GatherNdAtImport(const RuleContext& context) {
  const MaybeShape indices = context.WithRankAtLeast(1, 1);
  const MaybeShape slice = SliceOfTuple(context.shape(0), indices);
  if (!slice) return {};
  if (indices->back() > RankOf(*context.shape(0))) {
    throw InvalidInput("shape {} does not have {} axes to index", Describe(context.shape(0)),
                       indices->back());
  }
  return {Chain(Head(*indices, RankOf(*indices) - 1), *slice)};
}

void CheckUpdates(const MaybeShape& whole, const MaybeShape& indices, const MaybeShape& updates) {
  if (!indices || !updates || updates->empty() || !IsKnown(indices->back())) return;
  const Shape tuples = Head(*indices, RankOf(*indices) - 1);
  const MaybeShape slice = SliceOfTuple(whole, indices);
  const std::int64_t compared = slice ? RankOf(*updates) : RankOf(tuples);
  const Shape wanted = Chain(tuples, slice.value_or(Shape{}));
  if (!AreCompatible(wanted, Head(*updates, std::min<std::int64_t>(compared, RankOf(*updates))))) {
    throw InvalidInput("indices of shape {} into shape {} cannot take updates of shape {}",
                       Describe(indices), Describe(whole), Describe(updates));
  }
}

Shapes ScatterNdAtImport(const RuleContext& context) {
  const MaybeShape whole = context.SizesAt(2);
  CheckUpdates(whole, context.shape(0), context.shape(1));
  return {whole};
}

Shapes ScatterIntoAtImport(const RuleContext& context) {
  CheckUpdates(context.shape(0), context.shape(1), context.shape(2));
  return {context.shape(0)};
}

// A negative index is left to the kernel.
Shapes StitchAtImport(const RuleContext& context) {
  for (int input = 0; input < context.input_count() / 2; ++input) {
    const Indices indices = context.Constant(input).value_or(Indices{});
    if (!indices.empty() && std::ranges::min(indices) < 0) return {};
  }
  return LikeKernel(context);
}

Shapes TopKAtImport(const RuleContext& context) {
  MaybeShape shape = context.WithRankAtLeast(0, 1);
  const std::int64_t k = context.SizeAt(1);
  if (!shape) return {};
  if (IsKnown(k) && IsKnown(shape->back())) AtLeast(shape->back(), k, "the input's last size");
  shape->back() = k;
  return {shape, shape};
}

Shapes WhereAtImport(const RuleContext& context) {
  return {Shape{kUnknownSize, context.shape(0) ? RankOf(*context.shape(0)) : kUnknownSize}};
}

}  // namespace

ShapeRecords IndexingShapes() {
  return {
      {"Slice", {"? [n] [n]", SliceAtImport}},
      {"StridedSlice", {"? [n] [n] [n]", StridedSliceAtImport}},
      {"StridedSliceGrad", {"~s -> s"}},
      {"TensorStridedSliceUpdate", {"-> #0"}},
      {"ResourceStridedSliceAssign", {}},
      {"Gather", {"[?,r...] i -> [i...,r...]"}},
      {"GatherV2", {"[?,...] ? []", GatherV2AtImport}},
      {"ResourceGather", {"", ResourceGatherAtImport}},
      {"GatherNd ResourceGatherNd", {"", GatherNdAtImport}},
      {"ScatterNd", {"[?,...] [?,...]", ScatterNdAtImport}},
      {"ScatterNdNonAliasingAdd TensorScatterAdd TensorScatterMax TensorScatterMin "
       "TensorScatterSub TensorScatterUpdate",
       {"[?,...] [?,...]", ScatterIntoAtImport}},
      {"ResourceScatterNdAdd ResourceScatterNdMax ResourceScatterNdMin ResourceScatterNdSub "
       "ResourceScatterNdUpdate",
       {"? [?,...] [?,...]", ScatterIntoAtImport}},
      {"DynamicPartition", {"[p...,r...] p -> [?,r...]"}},
      {"DynamicStitch ParallelDynamicStitch", {"", StitchAtImport}},
      {"SparseToDense", {"? ~s -> s"}},
      {"UnravelIndex", {"? [?]", OutputsOfKernel}},

      {"ApproxTopK", {"[?,...]", LikeKernelGiven<>}},
      {"Bucketize", {"-> #0"}},
      {"EditDistance", {"[n,r] [n] [r] [m,q] [m] [q] -> ?"}},
      {"InTopK InTopKV2", {"[n,?] [n] -> [n]"}},
      {"IsotonicRegression", {"-> #0 #0"}},
      {"ListDiff", {"[?] [?] -> [?] [?]"}},
      {"LowerBound UpperBound", {"[?,?] [?,?] -> #1"}},
      {"NthElement", {"[b...,?] -> b", LikeKernelGiven<1>}},
      {"ToBool", {"-> []"}},
      {"TopKV2", {"", TopKAtImport}},
      {"Unique", {"[?] -> [?] #0"}},
      {"UniqueWithCounts", {"-> [?] #0 [?]"}},
      {"UniqueV2 UniqueWithCountsV2", {"-> ? [?] [?]", LikeKernelGiven<1>}},
      {"Where", {"", WhereAtImport}},
  };
}

}  // namespace opcompat::kernels
