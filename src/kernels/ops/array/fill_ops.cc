#include "kernels/op_family.h"

namespace opcompat::kernels {
namespace {

Shapes ShapeOfEmpty(const ShapeContext& context) { return {context.ShapeConstant(0)}; }

Shapes ShapeOfFill(const ShapeContext& context) {
  context.WithRank(1, 0);
  return {context.ShapeConstant(0)};
}

// Without its attr `init`, the result of Empty may hold anything, so zeros are right too.
Tensors RunZeros(const KernelContext& context) {
  return {Tensor::Zeros(context.dtype(), context.shape())};
}

Tensors RunOnes(const KernelContext& context) {
  return {Broadcast(ScalarTensor(1, context.dtype()), context.shape())};
}

Tensors RunFill(const KernelContext& context) {
  return {Broadcast(context.inputs[1], context.shape())};
}

int OneHotAxis(const OpNode& node, int indices_rank) {
  return NormalizeAxis(AtLeast(node.Int("axis", -1), -1, "attr 'axis'"), indices_rank + 1);
}

Shapes ShapeOfOneHot(const ShapeContext& context) {
  const std::optional<Int> given = context.ScalarConstant(1);
  const Int depth = given ? AtLeast(*given, 0, context.Name(1)) : kUnknownSize;
  context.WithRank(2, 0);
  context.WithRank(3, 0);
  const MaybeShape& indices = context.shape(0);
  if (!indices) return {std::nullopt};
  return {WithAxis(*indices, OneHotAxis(context.node(), RankOf(*indices)), depth)};
}

Tensors RunOneHot(const KernelContext& context) {
  const Indices hot = IndicesIn(context.inputs[0]);
  const int axis = OneHotAxis(context.node, context.inputs[0].rank());
  const Int depth = context.shape()[axis];
  const Int inner = ProductOf(Tail(context.shape(), axis + 1));
  Indices offsets(NumElements(context.shape()));
  for (Int i = 0; i < std::ssize(offsets); ++i) {
    offsets[i] = hot[i / inner / depth * inner + i % inner] == i / inner % depth ? 0 : kPadding;
  }
  return {Take(context.inputs[2], offsets, context.shape(), &context.inputs[3])};
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

Array OneHot(const Call& call) {
  const Array& indices = call[0];
  const std::int64_t depth = IntegerScalar(call[1]), given = call.node.Int("axis", -1);
  Require(given >= -1, "the axis is out of range");
  const std::int64_t axis = Axis(given, indices.rank() + 1);
  const Element &on = Scalar(call[2]), &off = Scalar(call[3]);
  return Build(call[2].dtype, Inserted(indices.shape, axis, depth), [&](const Index& index) {
    return indices.At(Erased(index, axis)).real() == index[axis] ? on : off;
  });
}

Array ZerosLikeResult(const Call& call) { return Filled(call[0].dtype, call[0].shape, {}); }

Array OnesLikeResult(const Call& call) { return Filled(call[0].dtype, call[0].shape, {1}); }

Array FillResult(const Call& call) {
  return Filled(call[1].dtype, IntegerVector(call[0]), Scalar(call[1]));
}

Array EmptyResult(const Call& call) {
  return Filled(call.node.Type("dtype"), IntegerVector(call[0]),
                call.node.Bool("init", false) ? Element{} : Unspecified());
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

void FillCases(CaseSet& cases) {
  cases.Add({Vector({2, 3}), Data({})});
  cases.Add({Vector({19}), Data({}, Fill::kEdges)});
  cases.Add({Vector({}), Data({})});
  cases.Add({Vector({0, 2}), Data({})});
  cases.Add({Vector({-2}), Data({})});
}

void OneHotCases(CaseSet& cases) {
  const Input value = Data({}, Fill::kEdges);
  cases.Add({Vector({0, 2, 7, 1}), Scalar(3), value, Data({})});
  cases.Add({Vector({-1, 1}), Scalar(2), Data({}), value});
  cases.Add({Matrix(2, {0, 1, 2, 1}), Scalar(3), value, value}, {{"axis", 1}});
  cases.Add({Scalar(1), Scalar(3), value, value});
  // The depth is beyond the range of 8-bit indices.
  cases.Add({Vector({1, 127}), Scalar(300), Data({}, Fill::kOnes), Scalar(0)});
  cases.Add({Vector({0, 1}), Scalar(0), value, value});
}

void EmptyCases(CaseSet& cases) {
  for (const Input& shape : {Vector({2, 19}), Vector({}), Vector({2, -1})}) {
    cases.Add({shape}, {{"init", true}});
  }
  cases.Add({Vector({0, 3})});
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs FillOps() {
  constexpr Domain kHasOne{kNumberOrBool.runs, kHandles, kNumberOrBool.description};
  return {
      {"Empty", Takes(kIndices).Gives(kData), kAnyValue, ShapeOfEmpty, RunZeros, inputs::EmptyCases,
       Judged(judge::EmptyResult)},
      {"ZerosLike", Takes(kData).Gives(kData), kAnyValue, ShapeOfFirstInput, RunZeros,
       inputs::ForShapes({{}, {67}, {2, 1, 3}, {0, 2}}), Judged(judge::ZerosLikeResult)},
      {"OnesLike", Takes(kData).Gives(kData), kHasOne, ShapeOfFirstInput, RunOnes,
       inputs::ForShapes({{}, {67}, {2, 1, 3}, {0, 2}}), Judged(judge::OnesLikeResult)},
      {"Fill", Takes(kIndices, kData).Gives(kData), kAnyValue, ShapeOfFill, RunFill,
       inputs::FillCases, Judged(judge::FillResult)},
      {"OneHot", Takes(kIndices, kIndices, kData, kData).Gives(kData), kAnyValue, ShapeOfOneHot,
       RunOneHot, inputs::OneHotCases, Judged(judge::OneHot)},
  };
}

}  // namespace opcompat::kernels
