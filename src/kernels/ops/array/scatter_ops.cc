#include <algorithm>
#include <functional>
#include <set>

#include "kernels/core/arrays.h"
#include "kernels/core/index_tuples.h"
#include "kernels/core/integers.h"
#include "kernels/core/rows.h"
#include "kernels/core/take.h"
#include "kernels/op_family.h"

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
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

// What lands on one element: nothing, one value, or several, which are added.
Element Accumulated(const std::vector<Element>& terms, pb::DataType dtype) {
  if (terms.size() <= 1) return terms.empty() ? Element{} : terms[0];
  if (dtype == pb::DT_STRING || dtype == pb::DT_BOOL) return Unspecified();
  Summation total(dtype);
  for (const Element& term : terms) total.Add(term.value);
  return total.Sum();
}

Array ScatterNd(const Call& call) {
  const Array& updates = call[1];
  const Shape shape = IntegerVector(call[2]);
  const Shape slices = ForEachSliceElement(call, call[0], shape, [](auto&, auto&) {});
  Require(updates.shape == slices, "the updates have the wrong shape");
  std::vector<std::vector<Element>> terms(NumElements(shape));
  ForEachSliceElement(call, call[0], shape, [&](const Index& index, const Index& target) {
    terms[OffsetOf(target, shape)].push_back(updates.At(index));
  });
  return Build(updates.dtype, shape, [&](const Index& index) {
    return Accumulated(terms[OffsetOf(index, shape)], updates.dtype);
  });
}

Array SparseToDense(const Call& call) {
  Array indices = call[0];
  const Shape shape = IntegerVector(call[1]);
  const Array& values = call[2];
  Require(indices.rank() <= 2, "the indices must be a matrix");
  indices.shape.resize(2, 1);
  Require(indices.shape[1] == std::ssize(shape), "the indices have the wrong length");
  Require(values.rank() == 0 || values.shape == Shape{indices.shape[0]}, "the counts differ");
  const std::vector<Index> rows = IndexRows(indices, shape);
  RequireRowsInside(call, rows, shape);
  if (call.node.Bool("validate_indices", true)) {
    Require(std::ranges::adjacent_find(rows, std::greater_equal()) == rows.end(),
            "the indices are not in order");
  }
  Array dense{values.dtype, shape, std::vector<Element>(NumElements(shape), Scalar(call[3]))};
  for (std::int64_t n = 0; n < std::ssize(rows); ++n) {
    const bool is_repeated = std::ranges::count(rows, rows[n]) > 1;
    dense.At(rows[n]) = is_repeated ? Unspecified() : values.BroadcastAt({n});
  }
  return dense;
}

// `sign` is that of the update in the new row; 0 replaces the row.
Definition RowUpdate(Real sign) {
  return Single([=](const Call& call) {
    const Array &input = call[0], &updates = call[2];
    const Index rows = IntegerVector(call[1]);
    Require(input.rank() > 0 && updates.shape == Replaced(input.shape, 0, std::ssize(rows)),
            "the updates have the wrong shape");
    const bool are_distinct = std::set(rows.begin(), rows.end()).size() == rows.size();
    if (!are_distinct || !IsInside(rows, Shape(rows.size(), input.shape[0]))) {
      throw UnspecifiedCall("a row is repeated or out of range");
    }
    Array output = input;
    ForEachIndex(updates.shape, [&](const Index& index) {
      Element& target = output.At(Replaced(index, 0, rows[index[0]]));
      const Element& update = updates.At(index);
      if (sign > 0 && input.dtype == pb::DT_STRING) {
        target.text += update.text;
      } else {
        target = sign == 0 ? update : Accumulated({target, {sign * update.value}}, input.dtype);
      }
    });
    return output;
  });
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

void ScatterNdCases(CaseSet& cases) {
  cases.Add({Matrix(1, {2, 0}), Data({2, 19}), Vector({3, 19})});
  cases.Add({Matrix(2, {1, 2, 0, 1, 1, 2}), Data({3}, Fill::kWhole), Vector({2, 3})});
  cases.Add({Matrix(1, {3}), Data({1}), Vector({3})});
}

void SparseToDenseCases(CaseSet& cases) {
  cases.Add({Matrix(2, {0, 1, 1, 2}), Vector({2, 3}), EdgeData({2}), Data({})});
  cases.Add({Vector({0, 2, 3}), Vector({5}), Data({}), EdgeData({})});
  cases.Add({Vector({2, 1}), Vector({4}), Data({2}), Data({})}, {{"validate_indices", false}});
  cases.Add({Vector({2, 1}), Vector({4}), Data({2}), Data({})});
}

void InplaceCases(CaseSet& cases) {
  cases.Add({Data({3, 19}), Vector({2, 0}), Data({2, 19})});
  cases.Add({Data({2, 2, 2}), Vector({1}), Data({1, 2, 2})});
  cases.Add({Data({3, 2}), Vector({0}), Data({1, 3})});
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs ScatterOps() {
  // Updates to one place add up.
  constexpr Domain kAccumulable{kNumbers | kStrings | kBools, kCompact | kHandles, "values"};
  return {
      {"ScatterNd", Takes(kIndices, kData, kIndices).Gives(kData), kAccumulable, ShapeOfScatterNd,
       RunScatterNd, inputs::ScatterNdCases, Judged(judge::ScatterNd)},
      {"SparseToDense", Takes(kIndices, kIndices, kData, kData).Gives(kData), kAnyValue,
       ShapeOfSparseToDense, RunSparseToDense, inputs::SparseToDenseCases,
       Judged(judge::SparseToDense)},
      {"InplaceAdd", Takes(kData, kIndices, kData).Gives(kData), kAddable, ShapeOfInplace,
       RunInplaceAdd, inputs::InplaceCases, Judged(judge::RowUpdate(1))},
      {"InplaceSub", Takes(kData, kIndices, kData).Gives(kData), kArithmetic, ShapeOfInplace,
       RunInplaceSub, inputs::InplaceCases, Judged(judge::RowUpdate(-1))},
      {"InplaceUpdate", Takes(kData, kIndices, kData).Gives(kData), kAnyValue, ShapeOfInplace,
       RunInplaceUpdate, inputs::InplaceCases, Judged(judge::RowUpdate(0))},
  };
}

}  // namespace opcompat::kernels
