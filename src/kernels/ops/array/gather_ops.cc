#include "kernels/core/algorithms/index_tuples.h"
#include "kernels/judge/scatter.h"
#include "kernels/op_family.h"

namespace opcompat::kernels {
namespace {

// The number of leading axes that the params and the indices share.
int BatchRank(const OpNode& node, int indices_rank) {
  const std::int64_t given = node.Int("batch_dims", 0);
  if (given < -indices_rank || given > indices_rank) {
    throw InvalidInput("attr 'batch_dims' is {}, but the indices have rank {}", given,
                       indices_rank);
  }
  return static_cast<int>(given < 0 ? given + indices_rank : given);
}

Shapes ShapeOfGather(const ShapeContext& context) {
  const MaybeShape params = context.WithRankAtLeast(0, 1);
  const MaybeShape& indices = context.shape(1);
  const std::optional<std::int64_t> given =
      context.input_count() > 2 ? context.ScalarConstant(2) : context.node().Int("axis", 0);
  if (!params || !indices) return {std::nullopt};
  const int batch = BatchRank(context.node(), RankOf(*indices));
  AtLeast(RankOf(*params), batch + 1, "the rank of " + context.Name(0));
  if (!given) return {UnknownDims(RankOf(*params) - 1 + RankOf(*indices) - batch)};
  const std::int64_t axis = AtLeast(NormalizeAxis(*given, RankOf(*params)), batch, "the axis");
  const MaybeShape shared =
      MergeShapes(Head(*params, batch), Head(*indices, batch), "the batch shapes");
  const Shape outer = Chain(*shared, Tail(Head(*params, axis), batch));
  return {Chain(Chain(outer, Tail(*indices, batch)), Tail(*params, axis + 1))};
}

Tensors RunGather(const KernelContext& context) {
  if (NumElements(context.shape()) == 0) return {Tensor::Zeros(context.dtype(), context.shape())};
  const Tensor& params = context.inputs[0];
  const Indices indices = IndicesIn(context.inputs[1]);
  const int axis = NormalizeAxis(
      context.inputs.size() > 2 ? IndicesIn(context.inputs[2])[0] : context.node.Int("axis", 0),
      params.rank());
  const std::int64_t batches =
      ProductOf(Head(params.shape, BatchRank(context.node, context.inputs[1].rank())));
  const std::int64_t outer = ProductOf(Head(params.shape, axis));
  const std::int64_t per_batch = std::ssize(indices) / batches;
  const std::int64_t size = params.shape[axis];
  Indices rows;
  for (std::int64_t block = 0; block < outer; ++block) {
    const std::int64_t first = block / (outer / batches) * per_batch;
    for (std::int64_t i = first; i < first + per_batch; ++i)
      rows.push_back(block * size + CheckIndex(indices[i], size));
  }
  return {Take(params, RowOffsets(rows, ProductOf(Tail(params.shape, axis + 1))), context.shape())};
}

Shapes ShapeOfGatherNd(const ShapeContext& context) {
  const MaybeShape params = context.WithRankAtLeast(0, 1);
  const MaybeShape indices = context.WithRankAtLeast(1, 1);
  if (!params || !indices || !IsKnown(indices->back())) return {std::nullopt};
  AtLeast(RankOf(*params), indices->back(), "the rank of " + context.Name(0));
  return {Chain(Head(*indices, RankOf(*indices) - 1), Tail(*params, indices->back()))};
}

Tensors RunGatherNd(const KernelContext& context) {
  const Tensor& params = context.inputs[0];
  const Tensor& tuples = context.inputs[1];
  const std::int64_t depth = tuples.shape.back();
  const Indices rows =
      TuplePositions(context.node, tuples, ProductOf(Head(tuples.shape, tuples.rank() - 1)),
                     Head(params.shape, depth));
  return {Take(params, RowOffsets(rows, ProductOf(Tail(params.shape, depth))), context.shape())};
}

// The condition is a scalar, has one value for each row, or has one for each element.
Shapes ShapeOfSelect(const ShapeContext& context) {
  const MaybeShape& condition = context.shape(0);
  MaybeShape shape =
      MergeShapes(context.shape(1), context.shape(2), "the shapes of the two choices");
  if (!condition || condition->empty()) return {shape};
  if (RankOf(*condition) > 1 || (shape && shape->empty())) {
    return {MergeShapes(condition, shape, "the shapes of the condition and of the choices")};
  }
  if (shape)
    shape->front() =
        MergeSizes(condition->front(), shape->front(), "the numbers of conditions and of rows");
  return {shape};
}

Tensors SelectBy(const Tensor& condition, const KernelContext& context) {
  const Tensor conditions = Broadcast(condition, context.shape());
  const Tensor if_true = Broadcast(context.inputs[1], context.shape());
  const Tensor if_false = Broadcast(context.inputs[2], context.shape());
  Indices offsets = Sequence(conditions.size());
  for (std::int64_t& offset : offsets)
    offset += conditions.bytes[offset] != 0 ? 0 : std::ssize(offsets);
  return {Take(EndToEnd({&if_true, &if_false}), offsets, context.shape())};
}

Tensors RunSelect(const KernelContext& context) {
  Tensor condition = context.inputs[0];
  condition.shape.resize(context.shape().size(), 1);
  return SelectBy(condition, context);
}

Tensors RunBroadcastSelect(const KernelContext& context) {
  return SelectBy(context.inputs[0], context);
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

Array Choose(const Array& condition, const Array& then, const Array& otherwise) {
  const Shape shape = BroadcastShape(condition.shape, BroadcastShape(then.shape, otherwise.shape));
  return Build(then.dtype, shape, [&](const Index& index) {
    return (condition.BroadcastAt(index).real() != 0 ? then : otherwise).BroadcastAt(index);
  });
}

// A vector of conditions picks rows.
Array ChooseRows(const Call& call) {
  Array condition = call[0];
  const Shape& shape = call[1].shape;
  Require(shape == call[2].shape, "the branches differ in shape");
  Require(condition.shape == (condition.rank() <= 1 ? Part(shape, 0, condition.rank()) : shape),
          "the condition has the wrong shape");
  condition.shape.resize(shape.size(), 1);
  return Choose(condition, call[1], call[2]);
}

Array SelectV2Result(const Call& call) { return Choose(call[0], call[1], call[2]); }

Array Gather(const Array& params, const Array& indices, std::int64_t axis,
             std::int64_t batch_rank) {
  Require(
      batch_rank <= axis && Part(params.shape, 0, batch_rank) == Part(indices.shape, 0, batch_rank),
      "the batch dimensions differ");
  const Index positions = Integers(indices);
  for (const std::int64_t position : positions) {
    Require(position >= 0 && position < params.shape[axis], "an index is out of range");
  }
  const std::int64_t end = axis + indices.rank() - batch_rank;
  const Shape shape = Joined(Joined(Part(params.shape, 0, axis), From(indices.shape, batch_rank)),
                             From(params.shape, axis + 1));
  return Build(params.dtype, shape, [&](const Index& index) {
    const Index in_indices = Joined(Part(index, 0, batch_rank), Part(index, axis, end));
    const std::int64_t position = positions[OffsetOf(in_indices, indices.shape)];
    return params.At(Joined(Inserted(Part(index, 0, axis), axis, position), From(index, end)));
  });
}

Array GatherNd(const Call& call) {
  const TupleSelection selection = SelectByTuples(call, call[1], call[0].shape);
  Array output{call[0].dtype, selection.shape};
  for (const std::int64_t offset : selection.offsets)
    output.elements.push_back(offset == kIgnoredOffset ? Element{} : call[0].elements[offset]);
  return output;
}

Array GatherResult(const Call& call) {
  return Gather(call[0], call[1], Axis(0, call[0].rank()), 0);
}

Array GatherV2Result(const Call& call) {
  const std::int64_t batch_rank = call.node.Int("batch_dims", 0);
  return Gather(call[0], call[1], Axis(IntegerScalar(call[2]), call[0].rank()),
                batch_rank < 0 ? batch_rank + call[1].rank() : batch_rank);
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

void SelectCases(CaseSet& cases) {
  cases.Add({Data({kShort}), Data({kShort}, Fill::kEdges), Data({kShort}, Fill::kEdges)});
  cases.Add({Data({}), Data({2, 3}), Data({2, 3})});
  cases.Add({Vector({1, 0, 1}), Data({3, 3}), Data({3, 3})});
  cases.Add({Matrix(1, {1, 0}), Data({3}), Data({})});
  cases.Add({Data({0}), Data({0}), Data({0})});
  cases.Add({Data({2}), Data({2}), Data({3})});
}

void GatherCases(CaseSet& cases) {
  cases.Add({EdgeData({5}), Matrix(2, {1, 4, 0, 4})});
  cases.Add({Data({3, 19}), Scalar(1)});
  cases.Add({Data({3, 2}), Vector({})});
  cases.Add({Data({3}), Vector({3})});
  cases.RepeatWithEachFlagFlipped({"validate_indices"});
}

// With indices this narrow, an offset can overflow their dtype although no index does.
bool HasShortIndices(const CaseSet& cases) {
  return cases.node().Type("Tindices", pb::DT_INT32) == pb::DT_INT16;
}

void GatherV2Cases(CaseSet& cases) {
  cases.Add({EdgeData({4, 19}), Vector({3, 0, 3}), Scalar(0)});
  cases.Add({Data({2, 2, 3}), Matrix(1, {2, 0}), Scalar(-1)});
  cases.Add({Data({2, 4}), Matrix(2, {3, 0, 1, 1}), Scalar(1)}, {{"batch_dims", 1}});
  cases.Add({Data({2, 3, 4, 2}), Matrix(2, {3, 0, 1, 1}), Scalar(2)}, {{"batch_dims", -1}});
  if (HasShortIndices(cases)) cases.Add({Data({200, 200}), Vector({199, 1}), Scalar(0)});
  cases.Add({Data({3, 2}), Vector({}), Scalar(0)});
  cases.Add({Data({3}), Vector({-1}), Scalar(0)});
}

void GatherNdCases(CaseSet& cases) {
  cases.Add({EdgeData({3, 19}), Matrix(1, {2, 0})});
  cases.Add({Data({2, 3, 2}), Matrix(2, {1, 2, 0, 1})});
  cases.Add({Data({2, 3}), Vector({1, 2})});
  cases.Add({Data({2, 3}), Data({0, 2})});
  if (HasShortIndices(cases)) cases.Add({Data({200, 200}), Matrix(2, {199, 198, 100, 1})});
  for (const Input& indices : {Matrix(2, {1, 0, 0, 2, 0, 1}), Matrix(2, {-1, 0, 1, 1})}) {
    cases.Add({Data({2, 2, 3}), indices});
    for (const char* policy : {"DEFAULT", "ERROR", "IGNORE"})
      cases.Add({Data({2, 2, 3}), indices}, {{"bad_indices_policy", policy}});
  }
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs GatherOps() {
  return {
      {"Gather", Takes(kData, kIndices).MayTake(kIndices).Gives(kData), kAnyValue, ShapeOfGather,
       RunGather, inputs::GatherCases, Judged(judge::GatherResult)},
      {"GatherV2", Takes(kData, kIndices).MayTake(kIndices).Gives(kData), kAnyValue, ShapeOfGather,
       RunGather, inputs::GatherV2Cases, Judged(judge::GatherV2Result)},
      {"GatherNd", Takes(kData, kIndices).Gives(kData), kAnyValue, ShapeOfGatherNd, RunGatherNd,
       inputs::GatherNdCases, Judged(judge::GatherNd)},
      {"Select", Takes(kBoolean, kData, kData).Gives(kData), kAnyValue, ShapeOfSelect, RunSelect,
       inputs::SelectCases, Judged(judge::ChooseRows)},
      {"SelectV2", Takes(kBoolean, kData, kData).Gives(kData), kAnyValue, ShapeOfBroadcastInputs,
       RunBroadcastSelect, inputs::SelectCases, Judged(judge::SelectV2Result)},
  };
}

}  // namespace opcompat::kernels
