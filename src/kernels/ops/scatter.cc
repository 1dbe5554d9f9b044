#include <algorithm>
#include <functional>

#include "kernels/core/arrays.h"
#include "kernels/core/integers.h"
#include "kernels/core/take.h"
#include "kernels/ops/families.h"
#include "kernels/ops/index_tuples.h"
#include "kernels/ops/rows.h"

namespace opcompat::kernels {
namespace {

// A vector of indices is read as that many tuples of one.
Shape AsTuples(const Shape& indices) {
  return indices.size() == 1 ? Shape{indices[0], 1} : indices;
}

Shapes ShapeOfScatterNd(const ShapeContext& context) {
  const MaybeShape indices = context.WithRankAtLeast(0, 1);
  const MaybeShape updates = context.WithRankAtLeast(1, 1);
  const MaybeShape shape = context.ShapeConstant(2);
  if (shape) AtLeast(RankOf(*shape), 1, "the rank of the output");
  if (!indices || !shape || !IsKnown(AsTuples(*indices).back())) return {shape};
  const Shape tuples = AsTuples(*indices);
  const Int depth = AtLeast(tuples.back(), 1, "the length of an index");
  AtLeast(RankOf(*shape), depth, "the rank of the output");
  const int outer = RankOf(tuples) - 1;
  const MaybeShape slices = MergeShapes(Chain(Head(tuples, outer), Tail(*shape, depth)), updates,
                                        "the shapes of the indexed slices and of the updates");
  return {Chain(Head(*shape, depth), Tail(*slices, outer))};
}

Tensors RunScatterNd(const KernelContext& context) {
  const Tensor& indices = context.inputs[0];
  const Int depth = AsTuples(indices.shape).back();
  const Indices rows =
      TuplePositions(context.node, indices, indices.size() / depth, Head(context.shape(), depth));
  return {AddToRows(Tensor::Zeros(context.dtype(), context.shape()), context.inputs[1], rows,
                    ProductOf(Tail(context.shape(), depth)))};
}

// Indices are a matrix with a tuple in each row, a vector of single indices, or one index.
Shape SparseTuples(Shape indices) {
  indices.resize(2, 1);
  return indices;
}

Shapes ShapeOfSparseToDense(const ShapeContext& context) {
  const MaybeShape indices = context.WithRankAtMost(0, 2);
  const MaybeShape shape = context.ShapeConstant(1);
  const MaybeShape values = context.WithRankAtMost(2, 1);
  context.WithRank(3, 0);
  if (!indices) return {shape};
  const Shape tuples = SparseTuples(*indices);
  if (values && !values->empty())
    MergeSizes(tuples[0], values->front(), "the numbers of indices and of values");
  if (!shape) return {UnknownDims(tuples[1])};
  MergeSizes(tuples[1], RankOf(*shape), "the length of an index and the rank of the output");
  return {shape};
}

Tensors RunSparseToDense(const KernelContext& context) {
  const Tensor& values = context.inputs[2];
  const Indices positions = TuplePositions(
      context.node, context.inputs[0], SparseTuples(context.inputs[0].shape)[0], context.shape());
  if (context.node.Bool("validate_indices", true) &&
      std::adjacent_find(positions.begin(), positions.end(), std::greater_equal<>{}) !=
          positions.end()) {
    throw InvalidInput("the indices must be sorted, with none repeated");
  }
  Indices offsets(NumElements(context.shape()), kPadding);
  for (Int i = 0; i < std::ssize(positions); ++i)
    offsets[positions[i]] = values.rank() == 0 ? 0 : i;
  return {Take(values, offsets, context.shape(), &context.inputs[3])};
}

Shapes ShapeOfInplace(const ShapeContext& context) {
  const MaybeShape x = context.WithRankAtLeast(0, 1);
  const Int count = context.WithRank(1, 1)[0];
  const MaybeShape rows = context.WithRankAtLeast(2, 1);
  if (!rows) return {x};
  MergeSizes(count, rows->front(), "the numbers of indices and of new rows");
  return {
      MergeShapes(x, Chain({kUnknownSize}, Tail(*rows, 1)), "the shapes of the old and new rows")};
}

// As in TensorFlow, an index out of range wraps around.
Indices InplaceRows(const KernelContext& context) {
  const Int count = context.shape()[0];
  if (count == 0) return {};
  Indices rows = IndicesIn(context.inputs[1]);
  for (Int& row : rows) row = (row % count + count) % count;
  return rows;
}

Tensors AddInplace(const KernelContext& context, const Tensor& terms) {
  return {AddToRows(context.inputs[0], terms, InplaceRows(context),
                    ProductOf(Tail(context.shape(), 1)))};
}

Tensors RunInplaceAdd(const KernelContext& context) {
  return AddInplace(context, context.inputs[2]);
}

Tensors RunInplaceSub(const KernelContext& context) {
  const Tensor& terms = context.inputs[2];
  return AddInplace(context, Dispatch(SumTypes{}, terms.dtype, [&]<typename T>(T) {
                      return Store(-Load<T>(terms), terms.dtype, terms.shape);
                    }));
}

Tensors RunInplaceUpdate(const KernelContext& context) {
  const Tensor& x = context.inputs[0];
  Indices rows = Sequence(x.shape[0]);
  Int next = x.shape[0];
  for (const Int row : InplaceRows(context)) rows[row] = next++;
  return {Take(EndToEnd({&x, &context.inputs[2]}), RowOffsets(rows, ProductOf(Tail(x.shape, 1))),
               x.shape)};
}

}  // namespace

OpSpecs ScatterOps() {
  // Updates to one place add up.
  constexpr Domain kAccumulable{kNumbers | kStrings | kBools, kCompact | kHandles, "values"};
  return {
      {"ScatterNd", Takes(kIndices, kData, kIndices).Gives(kData), kAccumulable, ShapeOfScatterNd,
       RunScatterNd},
      {"SparseToDense", Takes(kIndices, kIndices, kData, kData).Gives(kData), kAnyValue,
       ShapeOfSparseToDense, RunSparseToDense},
      {"InplaceAdd", Takes(kData, kIndices, kData).Gives(kData), kAddable, ShapeOfInplace,
       RunInplaceAdd},
      {"InplaceSub", Takes(kData, kIndices, kData).Gives(kData), kArithmetic, ShapeOfInplace,
       RunInplaceSub},
      {"InplaceUpdate", Takes(kData, kIndices, kData).Gives(kData), kAnyValue, ShapeOfInplace,
       RunInplaceUpdate},
  };
}

}  // namespace opcompat::kernels
