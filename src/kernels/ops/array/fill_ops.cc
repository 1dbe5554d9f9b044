#include <algorithm>
#include <cmath>
#include <limits>

#include "kernels/core/arrays.h"
#include "kernels/core/integers.h"
#include "kernels/core/take.h"
#include "kernels/op_family.h"

namespace opcompat::kernels {
namespace {

Shapes ShapeOfEmpty(const ShapeContext& context) { return {context.ShapeConstant(0)}; }

Shapes ShapeOfFill(const ShapeContext& context) {
  context.WithRank(1, 0);
  return {context.ShapeConstant(0)};
}

// Empty may hold anything without its attr `init`, and so may hold zeros.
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

// Every int64, uint64 and double is exact in a Wide.
Wide ScalarIn(const Tensor& tensor) { return Load<Wide>(tensor)[0]; }

// TensorFlow counts the steps in the dtype: in float, 0.3 / 0.1 is 3 and not a little more.
Wide RoundedTo(pb::DataType dtype, Wide value) {
  const Wide rounded = ScalarIn(ScalarTensor(value, dtype));
  return std::isinf(rounded) || rounded == 0 ? value : rounded;
}

Int RangeLength(const Tensor& start, const Tensor& limit, const Tensor& delta) {
  const Wide distance = ScalarIn(limit) - ScalarIn(start);
  const Wide step = ScalarIn(delta);
  if (step == 0) throw InvalidInput("the step of a range cannot be 0");
  if (!(step > 0 ? distance >= 0 : distance <= 0)) {
    throw InvalidInput("the step of a range must lead from its start to its limit");
  }
  // A constant that was typed as a whole number may stand among floats.
  const pb::DataType dtype = IsPlainInteger(delta.dtype) ? limit.dtype : delta.dtype;
  const Wide length =
      std::ceil(IsPlainInteger(dtype) ? distance / step
                                      : RoundedTo(dtype, RoundedTo(dtype, distance) / step));
  if (!(length < static_cast<Wide>(std::numeric_limits<Int>::max()))) {
    throw InvalidInput("the length of the range overflows 64 bits");
  }
  return static_cast<Int>(length);
}

Shapes ShapeOfRange(const ShapeContext& context) {
  bool is_constant = true;
  for (int input = 0; input < 3; ++input) {
    context.WithRank(input, 0);
    const Tensor* value = context.value(input);
    is_constant = is_constant && value != nullptr && (Only(KindOf(value->dtype)) & kReals) != 0;
  }
  if (!is_constant) return {Shape{kUnknownSize}};
  return {Shape{RangeLength(*context.value(0), *context.value(1), *context.value(2))}};
}

Tensors RunRange(const KernelContext& context) {
  return {Dispatch(Types<Unsigned, Wide>{}, context.dtype(), [&]<typename T>(T) {
    const T start = Load<T>(context.inputs[0])[0];
    const T step = Load<T>(context.inputs[2])[0];
    const auto element = [&](Eigen::Index i) { return start + static_cast<T>(i) * step; };
    return Store(Array<T>::NullaryExpr(context.shape()[0], element), context.dtype(),
                 context.shape());
  })};
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

Array Range(const Call& call) {
  const pb::DataType dtype = call[0].dtype;
  const Real start = Scalar(call[0]).real(), limit = Scalar(call[1]).real(),
             delta = Scalar(call[2]).real();
  Require(delta != 0 && (limit - start) * delta >= 0, "the steps do not lead to the limit");
  const Real steps = (limit - start) / delta, from_whole = std::abs(steps - std::rint(steps));
  const FloatFormat* format = FloatFormatOf(dtype);
  const bool rounding_decides =
      format != nullptr && from_whole > 0 && from_whole < 2 * format->epsilon() * steps;
  if (rounding_decides || !(steps < kMaxTensorElements)) throw UnspecifiedCall("no clear length");
  Summation total(dtype);
  return Build(dtype, {static_cast<std::int64_t>(std::ceil(steps))}, [&](const Index& index) {
    total.Add(index[0] == 0 ? start : delta);
    return total.Sum();
  });
}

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

void RangeCases(CaseSet& cases) {
  cases.Add({Scalar(0), Scalar(19), Scalar(1)});
  cases.Add({Scalar(3), Scalar(20), Scalar(4)});
  cases.Add({Scalar(5), Scalar(-6), Scalar(-3)});
  cases.Add({Scalar(-1), Scalar(1.5L), Scalar(0.25L)});
  cases.Add({Scalar(0.1L), Scalar(2), Scalar(0.3L)});
  cases.Add({Scalar(4), Scalar(4), Scalar(1)});
  cases.Add({Scalar(0), Scalar(4), Scalar(0)});
  cases.Add({Scalar(5), Scalar(0), Scalar(1)});
}

void OneHotCases(CaseSet& cases) {
  const Input value = Data({}, Fill::kEdges);
  cases.Add({Vector({0, 2, 7, 1}), Scalar(3), value, Data({})});
  cases.Add({Vector({-1, 1}), Scalar(2), Data({}), value});
  cases.Add({Matrix(2, {0, 1, 2, 1}), Scalar(3), value, value}, {{"axis", 1}});
  cases.Add({Scalar(1), Scalar(3), value, value});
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
      {"Range", Takes(kData, kData, kData).Gives(kData), kRealArithmetic, ShapeOfRange, RunRange,
       inputs::RangeCases, Judged(judge::Range)},
  };
}

}  // namespace opcompat::kernels
