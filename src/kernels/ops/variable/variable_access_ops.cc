// The ops that read parts of a variable, or overwrite it or a slice of it. Most rest on the op that
// does the same to a plain tensor.

#include "kernels/op_family.h"
#include "kernels/op_table.h"

namespace opcompat::kernels {
namespace {

Shapes ShapeOfAssign(const ShapeContext& context) {
  if (!context.node().Bool("validate_shape", false)) return {context.shape(1)};
  return ShapeOfEqualInputs(context);
}

Tensors RunAssign(const KernelContext& context) { return {context.inputs[1]}; }

// It gathers along the first axis after the batch axes.
Shapes ShapeOfVariableGather(const ShapeContext& context) {
  const Int batch = AtLeast(context.node().Int("batch_dims", 0), 0, "attr 'batch_dims'");
  const MaybeShape variable = context.WithRankAtLeast(0, 1);
  const MaybeShape& indices = context.shape(1);
  if (!variable || !indices) return {std::nullopt, variable};
  AtLeast(RankOf(*variable) - 1, batch, "the last axis of the variable");
  AtLeast(RankOf(*indices), batch, "the rank of the indices");
  const MaybeShape shared =
      MergeShapes(Head(*variable, batch), Head(*indices, batch), "the batch shapes");
  return {Chain(Chain(*shared, Tail(*indices, batch)), Tail(*variable, batch + 1)), variable};
}

Tensors RunVariableGather(const KernelContext& context) {
  Tensors inputs = context.inputs;
  inputs.push_back(IndexTensor(pb::DT_INT64, {}, {context.node.Int("batch_dims", 0)}));
  const KernelContext gather{context.node, inputs, context.output_shapes, context.output_dtypes};
  return {GetOp("GatherV2").run(gather)[0], inputs[0]};
}

Shapes ShapeOfVariableGatherNd(const ShapeContext& context) {
  return {GetOp("GatherNd").infer(context)[0], context.shape(0)};
}

Tensors RunVariableGatherNd(const KernelContext& context) {
  return {GetOp("GatherNd").run(context)[0], context.inputs[0]};
}

// The value is broadcast to the slice.
Shapes ShapeOfSliceAssign(const ShapeContext& context) {
  const MaybeShape slice = GetOp("StridedSlice").infer(context)[0];
  MergeShapes(BroadcastShapes(slice, context.shape(4)), slice,
              "the shapes of the value and of the slice");
  return {context.shape(0)};
}

// Slicing a tensor of offsets shows where each new value goes.
Tensors RunSliceAssign(const KernelContext& context) {
  const Tensor& variable = context.inputs[0];
  Indices sources = Sequence(variable.size());
  Tensors inputs = context.inputs;
  inputs[0] = IndexTensor(pb::DT_INT64, variable.shape, sources);
  std::vector<PartialInput> known;
  known.reserve(inputs.size());
  for (const Tensor& input : inputs) known.push_back({{input.shape}, &input});
  const OpSpec& slice = GetOp("StridedSlice");
  const Tensor targets =
      slice.run({context.node, inputs, slice.infer({context.node, known}), {pb::DT_INT64}})[0];

  Int next = variable.size();
  for (const Int target : IndicesIn(targets)) sources[target] = next++;
  const Tensor values = Broadcast(context.inputs[4], targets.shape);
  return {Take(EndToEnd({&variable, &values}), sources, variable.shape)};
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

Array AssignedValue(const Call& call) {
  Require(!call.node.Bool("validate_shape", false) || call[0].shape == call[1].shape,
          "the old and the new shape differ");
  return call[1];
}

Arrays GatheredFromVariable(const Call& call) {
  const std::int64_t batch = call.node.Int("batch_dims", 0);
  if (batch < 0) throw UnspecifiedCall("the number of batch axes is negative");
  Require(batch <= call[1].rank(), "the indices lack a batch axis");
  const Array axis{pb::DT_INT64, {}, {Position(batch)}};
  return {ResultOf("GatherV2", {{"batch_dims", IntAttr(batch)}}, {call[0], call[1], axis})[0],
          call[0]};
}

Arrays GatheredNdFromVariable(const Call& call) {
  return {ResultOf("GatherNd", {}, {call[0], call[1]})[0], call[0]};
}

Array WithSliceAssigned(const Call& call) {
  Array variable = call[0];
  const Array& value = call[4];
  const Array offsets = Build(pb::DT_INT64, variable.shape, [&](const Index& index) {
    return Position(static_cast<std::int64_t>(OffsetOf(index, variable.shape)));
  });
  AttrMap masks;
  for (const char* mask :
       {"begin_mask", "end_mask", "ellipsis_mask", "new_axis_mask", "shrink_axis_mask"}) {
    masks[mask] = IntAttr(call.node.Int(mask, 0));
  }
  const Array slice = ResultOf("StridedSlice", masks, {offsets, call[1], call[2], call[3]})[0];
  if (value.rank() > slice.rank()) throw UnspecifiedCall("the value has more axes than the slice");
  Require(BroadcastShape(value.shape, slice.shape) == slice.shape,
          "the value does not fit the slice");
  ForEachIndex(slice.shape, [&](const Index& index) {
    variable.elements[static_cast<std::size_t>(slice.At(index).real())] = value.BroadcastAt(index);
  });
  return variable;
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

void AssignCases(CaseSet& cases) {
  cases.Add({Data({kShort}), EdgeData({kShort})});
  cases.Add({Data({2, 3}), Data({3, 2})});
  cases.Add({Data({}), Data({})});
  cases.Add({Data({2}), Data({0, 2})});
  cases.RepeatWithEachFlagFlipped({"validate_shape"});
}

void VariableGatherCases(CaseSet& cases) {
  cases.Add({EdgeData({4, 19}), Vector({3, 0, 3})});
  cases.Add({EdgeData({5}), Matrix(2, {1, 4, 0, 4})});
  cases.Add({Data({3, 2, 2}), Scalar(1)});
  cases.Add({Data({3, 2}), Vector({})});
  cases.Add({Data({3}), Vector({3})});
  cases.Add({Data({3}), Vector({-1})});
  cases.Add({Data({}), Vector({0})});
  cases.Add({Data({2, 4, 3}), Matrix(2, {3, 0, 1, 1})}, {{"batch_dims", 1}});
  cases.Add({Data({2, 2, 3}), Matrix(2, {2, 0, 1, 2})}, {{"batch_dims", 2}});
  // This index is past the end of its batch, but not of the variable.
  cases.Add({Data({2, 3}), Matrix(1, {3, 0})}, {{"batch_dims", 1}});
  cases.RepeatWithEachFlagFlipped({"validate_indices"});
}

void VariableGatherNdCases(CaseSet& cases) {
  cases.Add({EdgeData({3, 19}), Matrix(1, {2, 0, 2})});
  cases.Add({Data({2, 3, 2}), Matrix(2, {1, 2, 0, 1})});
  cases.Add({Data({2, 3}), Vector({1, 2})});
  cases.Add({Data({2, 3}), Matrix(2, {})});
  cases.Add({Data({2, 2}), Matrix(2, {0, 2})});
  cases.Add({Data({2}), Matrix(2, {0, 0})});
}

void SliceAssignCases(CaseSet& cases) {
  cases.Add({Data({3, 19}), Vector({1, 0}), Vector({3, 19}), Vector({1, 2}), EdgeData({2, 10})});
  cases.Add({Data({kShort}), Vector({-100}), Vector({100}), Vector({1}), EdgeData({kShort})});
  cases.Add({Data({6}), Vector({2}), Vector({2}), Vector({-1}), Data({3})}, {{"begin_mask", 1}});
  cases.Add({Data({3, 4}), Vector({-1, 1}), Vector({0, 0}), Vector({1, 1}), Data({3})},
            {{"end_mask", 2}, {"shrink_axis_mask", 1}});
  cases.Add({Data({2, 3, 4}), Vector({0, 0, 3}), Vector({0, 0, 0}), Vector({1, 1, -2}),
             Data({2, 3, 1, 2})},
            {{"ellipsis_mask", 1}, {"new_axis_mask", 2}});
  cases.Add({Data({3, 4}), Vector({0, 1}), Vector({2, 4}), Vector({1, 1}), Data({3})});
  cases.Add({Data({4}), Vector({1}), Vector({3}), Vector({1}), Data({})});
  cases.Add({Data({4}), Vector({3}), Vector({1}), Vector({1}), Data({0})});
  cases.Add({Data({4}), Vector({0}), Vector({3}), Vector({1}), Data({2})});
  cases.Add({Data({4}), Vector({0}), Vector({4}), Vector({0}), Data({4})});
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs VariableAccessOps() {
  return {
      {"AssignVariableOp", Takes(kData, kData).Gives(kData), kAnyValue, ShapeOfAssign, RunAssign,
       inputs::AssignCases, Judged(judge::AssignedValue)},
      {"ResourceGather", Takes(kData, kIndices).Gives(kData, kData), kAnyValue,
       ShapeOfVariableGather, RunVariableGather, inputs::VariableGatherCases,
       ByLaw(judge::GatheredFromVariable)},
      {"ResourceGatherNd", Takes(kData, kIndices).Gives(kData, kData), kAnyValue,
       ShapeOfVariableGatherNd, RunVariableGatherNd, inputs::VariableGatherNdCases,
       ByLaw(judge::GatheredNdFromVariable)},
      {"ResourceStridedSliceAssign", Takes(kData, kIndices, kIndices, kIndices, kData).Gives(kData),
       kAnyValue, ShapeOfSliceAssign, RunSliceAssign, inputs::SliceAssignCases,
       ByLaw(judge::WithSliceAssigned)},
  };
}

}  // namespace opcompat::kernels
