#include <functional>

#include "kernels/core/algorithms/index_tuples.h"
#include "kernels/core/algorithms/scatter.h"
#include "kernels/judge/scatter.h"
#include "kernels/op_family.h"

namespace opcompat::kernels {
namespace {

// A vector of n indices is read as n tuples of length 1.
Shape AsTuples(const Shape& indices) {
  return indices.size() == 1 ? Shape{indices[0], 1} : indices;
}

// The updates are the input after `indices_input`, and `shape` is that of the tensor they go into.
Shapes ShapeOfScatterInto(const ShapeContext& context, int indices_input, const MaybeShape& shape) {
  const MaybeShape indices = context.WithRankAtLeast(indices_input, 1);
  const MaybeShape updates = context.WithRankAtLeast(indices_input + 1, 1);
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

Shapes ShapeOfScatterNd(const ShapeContext& context) {
  return ShapeOfScatterInto(context, 0, context.ShapeConstant(2));
}

Shapes ShapeOfTensorScatter(const ShapeContext& context) {
  return ShapeOfScatterInto(context, 1, context.shape(0));
}

Tensors ScatterInto(const KernelContext& context, int indices_input, MergeRule rule,
                    const Tensor& base) {
  const Tensor& indices = context.inputs[indices_input];
  const Int depth = AsTuples(indices.shape).back();
  const Indices rows =
      TuplePositions(context.node, indices, indices.size() / depth, Head(base.shape, depth));
  return {MergeRows(rule, base, context.inputs[indices_input + 1], rows,
                    ProductOf(Tail(base.shape, depth)))};
}

Tensors RunScatterNd(const KernelContext& context) {
  return ScatterInto(context, 0, MergeRule::kAdd, Tensor::Zeros(context.dtype(), context.shape()));
}

template <MergeRule kRule>
Tensors RunTensorScatter(const KernelContext& context) {
  return ScatterInto(context, 1, kRule, context.inputs[0]);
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

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

Array Scattered(const Call& call, MergeRule rule, const Array& base, const Array& indices,
                const Array& updates) {
  if (indices.rank() == 1) throw UnspecifiedCall("a vector may be one tuple or several");
  const TupleSelection selection = SelectByTuples(call, indices, base.shape);
  Require(updates.shape == selection.shape, "the updates have the wrong shape");
  return MergeElements(rule, base, updates, selection.offsets);
}

Array ScatterNd(const Call& call) {
  return Scattered(call, MergeRule::kAdd, Filled(call[1].dtype, IntegerVector(call[2]), {}),
                   call[0], call[1]);
}

Definition TensorScatter(MergeRule rule) {
  return Single([=](const Call& call) { return Scattered(call, rule, call[0], call[1], call[2]); });
}

Array SparseToDense(const Call& call) {
  Array indices = call[0];
  const Shape shape = IntegerVector(call[1]);
  const Array& values = call[2];
  Require(indices.rank() <= 2, "the indices must be a matrix");
  indices.shape.resize(2, 1);
  Require(indices.shape[1] == std::ssize(shape), "the indices have the wrong length");
  Require(values.rank() == 0 || values.shape == Shape{indices.shape[0]}, "the counts differ");
  const Index offsets = SelectByTuples(call, indices, shape).offsets;
  if (call.node.Bool("validate_indices", true)) {
    Require(std::ranges::adjacent_find(offsets, std::greater_equal()) == offsets.end(),
            "the indices are not in order");
  }
  const Array updates = Build(values.dtype, {indices.shape[0]},
                              [&](const Index& index) { return values.BroadcastAt(index); });
  return MergeElements(MergeRule::kReplace, Filled(values.dtype, shape, Scalar(call[3])), updates,
                       offsets);
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

// Puts the tensor that is updated, the indices and the updates in the order of an op's inputs.
using ScatterInputs = std::vector<Input> (*)(const Input& base, Input indices, Input updates);

std::vector<Input> IntoTensor(const Input& base, Input indices, Input updates) {
  return {base, std::move(indices), std::move(updates)};
}

std::vector<Input> IntoZeros(const Input& base, Input indices, Input updates) {
  return {std::move(indices), std::move(updates), SizesInput(base.shape)};
}

void AddScatterCases(CaseSet& cases, ScatterInputs into) {
  cases.Add(into(Data({3, 19}), Matrix(1, {2, 0}), Data({2, 19})));
  cases.Add(into(Data({2, 3}), Matrix(2, {1, 2, 0, 1, 1, 2}), Data({3}, Fill::kWhole)));
  cases.Add(into(Data({2, 3, 5}), Values({2, 2, 2}, {1, 2, 0, 1, 1, 2, 1, 2}), Data({2, 2, 5})));
  cases.Add(into(EdgeData({2, kShort}), Matrix(1, {1}), EdgeData({1, kShort})));
  cases.Add(into(EdgeData({1, kShort}), Matrix(1, {0, 0, 0}), EdgeData({3, kShort})));
  // NaN arrives before, between and after the other values.
  constexpr judge::Real kNan = judge::kNan;
  cases.Add(into(Vector({kNan, 3, 3, 3}), Matrix(1, {0, 1, 2, 3, 0, 1, 2, 3, 2}),
                 Vector({5, kNan, 5, 1, 1, 5, kNan, kNan, 1})));
  cases.Add(into(Data({3, 2}), Data({0, 1}), Data({0, 2})));
  // Each index fits in 16 bits, but the flat offset that is computed from them does not.
  if (ElementSize(cases.node().Type("Tindices", pb::DT_INT32)) == 2)
    cases.Add(into(Data({260, 260}), Matrix(2, {259, 258, 130, 1}), Data({2})));
  cases.Add(into(Data({3, 2}), Matrix(1, {1}), Data({1, 3})));
  for (const Input& indices : {Matrix(2, {1, 0, 0, 3, 0, 1}), Matrix(2, {-1, 0, 1, 2, 1, 1})}) {
    cases.Add(into(Data({2, 3}), indices, Data({3})));
    for (const char* policy : {"DEFAULT", "ERROR", "IGNORE"})
      cases.Add(into(Data({2, 3}), indices, Data({3})), {{"bad_indices_policy", policy}});
  }
}

void TensorScatterCases(CaseSet& cases) { AddScatterCases(cases, IntoTensor); }

Recipe ScatterSumCases(ScatterInputs into) {
  return [=](CaseSet& cases) {
    AddScatterCases(cases, into);
    cases.AddLongSums([=](auto count, auto term) {
      return Sample{into(Vector({0}), Constant({count, 1}, 0), Constant({count}, term))};
    });
  };
}

void SparseToDenseCases(CaseSet& cases) {
  cases.Add({Matrix(2, {0, 1, 1, 2}), Vector({2, 3}), EdgeData({2}), Data({})});
  cases.Add({Vector({0, 2, 3}), Vector({5}), Data({}), EdgeData({})});
  cases.Add({Vector({2, 1}), Vector({4}), Data({2}), Data({})}, {{"validate_indices", false}});
  cases.Add({Vector({2, 1, 2, 2}), Vector({4}), Data({4}, Fill::kDistinct), Data({})},
            {{"validate_indices", false}});
  cases.Add({Data({0, 2}), Vector({2, 3}), Data({0}), Data({})});
  for (const Input& indices : {Vector({2, 1}), Vector({1, 1}), Vector({1, 4})})
    cases.Add({indices, Vector({4}), Data({2}), Data({})});
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {
namespace {

template <MergeRule kRule>
OpSpec TensorScatterOp(std::string_view name, const Domain& domain, inputs::Recipe cases) {
  return {name,
          Takes(kData, kIndices, kData).Gives(kData),
          domain,
          ShapeOfTensorScatter,
          RunTensorScatter<kRule>,
          std::move(cases),
          Judged(judge::TensorScatter(kRule))};
}

}  // namespace

OpSpecs ScatterOps() {
  using enum MergeRule;
  // Strings are appended, and bools are combined by "or".
  constexpr Domain kAccumulable{kNumbers | kStrings | kBools, kCompact | kHandles, "values"};
  const inputs::Recipe sum_cases = inputs::ScatterSumCases(inputs::IntoTensor);
  return {
      {"ScatterNd", Takes(kIndices, kData, kIndices).Gives(kData), kAccumulable, ShapeOfScatterNd,
       RunScatterNd, inputs::ScatterSumCases(inputs::IntoZeros), Judged(judge::ScatterNd)},
      TensorScatterOp<kAdd>("ScatterNdNonAliasingAdd", kAccumulable, sum_cases),
      TensorScatterOp<kAdd>("TensorScatterAdd", kAccumulable, sum_cases),
      TensorScatterOp<kSubtract>("TensorScatterSub", kArithmetic, sum_cases),
      TensorScatterOp<kMin>("TensorScatterMin", kOrdered, inputs::TensorScatterCases),
      TensorScatterOp<kMax>("TensorScatterMax", kOrdered, inputs::TensorScatterCases),
      TensorScatterOp<kReplace>("TensorScatterUpdate", kAnyValue, inputs::TensorScatterCases),
      {"SparseToDense", Takes(kIndices, kIndices, kData, kData).Gives(kData), kAnyValue,
       ShapeOfSparseToDense, RunSparseToDense, inputs::SparseToDenseCases,
       Judged(judge::SparseToDense)},
  };
}

}  // namespace opcompat::kernels
