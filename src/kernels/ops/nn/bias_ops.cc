#include "kernels/core/algorithms/rows.h"
#include "kernels/op_family.h"

namespace opcompat::kernels {
namespace {

int BiasAxis(const OpNode& node, int rank) {
  return Choice(node, "data_format", {"NHWC", "NCHW"}) == "NCHW" ? 1 : rank - 1;
}

Shapes ShapeOfBiasAdd(const ShapeContext& context) {
  MaybeShape shape = context.WithRankAtLeast(0, 2);
  const Int bias_count = context.WithRank(1, 1)[0];
  if (shape) {
    Int& channels = (*shape)[BiasAxis(context.node(), RankOf(*shape))];
    channels = MergeSizes(channels, bias_count, "the numbers of channels and of biases");
  }
  return {shape};
}

Tensors RunBiasAdd(const KernelContext& context) {
  const Tensor& value = context.inputs[0];
  Shape aligned(value.shape.size(), 1);
  aligned[BiasAxis(context.node, value.rank())] = context.inputs[1].size();
  const Tensor bias = Broadcast(Reshaped(context.inputs[1], aligned), value.shape);
  return {Dispatch(SumTypes{}, value.dtype, [&]<typename T>(T) {
    return Store(Load<T>(value) + Load<T>(bias), value.dtype, value.shape);
  })};
}

Shapes ShapeOfBiasGradient(const ShapeContext& context) {
  const MaybeShape shape = context.WithRankAtLeast(0, 2);
  return {Shape{shape ? (*shape)[BiasAxis(context.node(), RankOf(*shape))] : kUnknownSize}};
}

Tensors RunBiasGradient(const KernelContext& context) {
  const Tensor& gradient = context.inputs[0];
  std::vector<bool> reduced(gradient.rank(), true);
  reduced[BiasAxis(context.node, gradient.rank())] = false;
  return {RowSums(RowsToReduce(gradient, reduced))};
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

std::int64_t BiasAxisOf(const Call& call) {
  Require(call[0].rank() >= 2, "the rank must be 2 or more");
  return call.node.String("data_format", "NHWC") == "NCHW" ? 1 : call[0].rank() - 1;
}

Array BiasAddition(const Call& call) {
  const std::int64_t axis = BiasAxisOf(call);
  Require(call[1].shape == Shape{call[0].shape[axis]}, "there must be one bias for each channel");
  Call aligned = call;
  aligned.inputs[1].shape.resize(call[0].rank() - axis, 1);
  return Addition(aligned);
}

Array BiasGradient(const Call& call) {
  const Array& gradient = call[0];
  const std::int64_t axis = BiasAxisOf(call);
  std::vector<Summation> totals(gradient.shape[axis], Summation(gradient.dtype));
  ForEachIndex(gradient.shape,
               [&](const Index& index) { totals[index[axis]].Add(gradient.At(index).value); });
  return Build(gradient.dtype, {gradient.shape[axis]},
               [&](const Index& channel) { return totals[channel[0]].Sum(); });
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

// Calls `add` with shapes of several ranks, their numbers of channels, and each layout of the op.
void ForEachBiasLayout(CaseSet& cases,
                       const std::function<void(const Shape&, std::int64_t, const Attrs&)>& add) {
  const Attr channels_first{"data_format", "NCHW"};
  for (const Shape& shape :
       std::vector<Shape>{{3, 19}, {2, 3, 5}, {2, 3, 3, 3}, {2, 3, 1, 2, 4}, {0, 2}, {2, 0}}) {
    add(shape, shape.back(), {});
    if (cases.Allows(channels_first)) add(shape, shape[1], {channels_first});
  }
}

void BiasCases(CaseSet& cases) {
  ForEachBiasLayout(cases, [&](const Shape& shape, std::int64_t channels, const Attrs& attrs) {
    cases.Add({Data(shape), Data({channels})}, attrs);
  });
  for (const Fill fill : {Fill::kEdges, Fill::kWide})
    cases.Add({Data({3, kShort}, fill), Data({kShort}, fill)});
  cases.Add({Data({2, 3}), Data({2})});
  cases.Add({Data({2, 3}), Data({1, 3})});
}

void BiasGradientCases(CaseSet& cases) {
  ForEachBiasLayout(cases, [&](const Shape& shape, std::int64_t, const Attrs& attrs) {
    cases.Add({Data(shape)}, attrs);
  });
  for (const Fill fill : {Fill::kEdges, Fill::kWide}) cases.Add({Data({2, kShort}, fill)});
  cases.AddLongSums([](auto count, auto term) { return Sample{{Constant({count, 2}, term)}}; });
  cases.AddLongSums([](auto count, auto term) {
    return Sample{{Constant({1, 1, count, 1}, term)}, {{"data_format", "NCHW"}}};
  });
  cases.Add({Data({})});
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs BiasOps() {
  return {
      {"BiasAdd", Takes(kData, kData).Gives(kData), kArithmetic, ShapeOfBiasAdd, RunBiasAdd,
       inputs::BiasCases, Judged(judge::BiasAddition)},
      {"BiasAddV1", Takes(kData, kData).Gives(kData), kArithmetic, ShapeOfBiasAdd, RunBiasAdd,
       inputs::BiasCases, Judged(judge::BiasAddition)},
      {"BiasAddGrad", Takes(kData).Gives(kData), kArithmetic, ShapeOfBiasGradient, RunBiasGradient,
       inputs::BiasGradientCases, Judged(judge::BiasGradient)},
  };
}

}  // namespace opcompat::kernels
