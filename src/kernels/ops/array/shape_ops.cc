#include "kernels/op_family.h"

namespace opcompat::kernels {
namespace {

Shapes ShapeOfShapes(const ShapeContext& context) {
  Shapes shapes(context.input_count());
  for (int i = 0; i < context.input_count(); ++i)
    shapes[i] = Shape{context.shape(i) ? RankOf(*context.shape(i)) : kUnknownSize};
  return shapes;
}

Tensor SizesTensor(const KernelContext& context, const Indices& sizes) {
  return IndexTensor(context.dtype(), {std::ssize(sizes)}, sizes);
}

Tensors RunShapes(const KernelContext& context) {
  Tensors shapes;
  for (const Tensor& input : context.inputs) shapes.push_back(SizesTensor(context, input.shape));
  return shapes;
}

Tensors RunRank(const KernelContext& context) {
  return {IndexTensor(context.dtype(), {}, {context.inputs[0].rank()})};
}

Tensors RunSize(const KernelContext& context) {
  return {IndexTensor(context.dtype(), {}, {context.inputs[0].size()})};
}

Shapes ShapeOfBroadcastArgs(const ShapeContext& context) {
  const MaybeShape result = BroadcastShapes(context.ShapeConstant(0), context.ShapeConstant(1));
  return {Shape{result ? RankOf(*result) : kUnknownSize}};
}

Tensors RunBroadcastArgs(const KernelContext& context) {
  return {SizesTensor(
      context, *BroadcastShapes(IndicesIn(context.inputs[0]), IndicesIn(context.inputs[1])))};
}

Shapes ShapeOfBroadcastGradientArgs(const ShapeContext& context) {
  ShapeOfBroadcastArgs(context);
  return Shapes(2, Shape{kUnknownSize});
}

Tensors RunBroadcastGradientArgs(const KernelContext& context) {
  const Shape a = IndicesIn(context.inputs[0]), b = IndicesIn(context.inputs[1]);
  const auto axes_to_sum = [&](const Shape& shape) {
    const Shape aligned = Chain(Shape(std::max(a.size(), b.size()) - shape.size(), 1), shape);
    Indices axes = Sequence(RankOf(aligned));
    std::erase_if(axes, [&](Int axis) { return a == b || aligned[axis] != 1; });
    return SizesTensor(context, axes);
  };
  return {axes_to_sum(a), axes_to_sum(b)};
}

Shapes ShapeOfConcatOffset(const ShapeContext& context) {
  const std::optional<Int> axis = context.ScalarConstant(0);
  Int rank = kUnknownSize;
  MaybeShape others;
  for (int i = 1; i < context.input_count(); ++i) {
    const MaybeShape part = context.ShapeConstant(i);
    if (!part) continue;
    rank = MergeSizes(rank, RankOf(*part), "the lengths of the shapes");
    if (axis)
      others = MergeShapes(others, WithoutAxis(*part, NormalizeAxis(*axis, RankOf(*part))),
                           "the sizes along the other axes");
  }
  return Shapes(context.input_count() - 1, Shape{rank});
}

Tensors RunConcatOffset(const KernelContext& context) {
  Tensors offsets;
  Int total = 0;
  for (std::size_t i = 1; i < context.inputs.size(); ++i) {
    const Shape part = IndicesIn(context.inputs[i]);
    const int axis = NormalizeAxis(IndicesIn(context.inputs[0])[0], RankOf(part));
    offsets.push_back(SizesTensor(context, WithAxis(Shape(part.size() - 1, 0), axis, total)));
    total = AddSizes(total, part[axis]);
  }
  return offsets;
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

// Unlike IntegerVector, this takes sizes of any magnitude, since no tensor is made of them.
Shape SizesIn(const Array& array) {
  Require(array.rank() == 1, "a shape must be a vector");
  Shape sizes;
  for (const Element& size : array.elements) {
    Require(size.real() >= 0 && size.real() < 0x1p63L, "a size is out of range");
    sizes.push_back(static_cast<std::int64_t>(size.real()));
  }
  return sizes;
}

Arrays ShapesOfInputs(const Call& call) {
  Arrays shapes;
  for (const Array& input : call.inputs)
    shapes.push_back(ArrayOfIntegers(call.node.Type("out_type", pb::DT_INT32), input.shape));
  return shapes;
}

Array RankResult(const Call& call) { return Filled(pb::DT_INT32, {}, Position(call[0].rank())); }

Array SizeResult(const Call& call) {
  return Filled(call.node.Type("out_type", pb::DT_INT32), {},
                Position(std::ssize(call[0].elements)));
}

Array BroadcastArgs(const Call& call) {
  return ArrayOfIntegers(call[0].dtype, BroadcastShape(SizesIn(call[0]), SizesIn(call[1])));
}

// A sum along an axis that has size 1 in both shapes changes nothing. TensorFlow lists such an axis
// unless the shapes are equal.
Arrays BroadcastGradientArgs(const Call& call) {
  const bool are_equal = SizesIn(call[0]) == SizesIn(call[1]);
  const std::int64_t rank = BroadcastArgs(call).shape[0];
  Arrays outputs;
  for (const Array& sizes : call.inputs) {
    Index axes;
    for (std::int64_t axis = 0; axis < rank && !are_equal; ++axis) {
      const std::int64_t own_axis = axis - rank + sizes.shape[0];
      if (own_axis < 0 || sizes.elements[own_axis].real() == 1) axes.push_back(axis);
    }
    outputs.push_back(ArrayOfIntegers(sizes.dtype, axes));
  }
  return outputs;
}

Arrays ConcatOffset(const Call& call) {
  const Shape first = SizesIn(call[1]);
  const std::int64_t axis = Axis(IntegerScalar(call[0]), std::ssize(first));
  Arrays offsets;
  Summation total(call[1].dtype);
  for (std::size_t input = 1; input < call.inputs.size(); ++input) {
    const Shape part = SizesIn(call[input]);
    Require(part.size() == first.size() && Erased(part, axis) == Erased(first, axis),
            "the other dimensions differ");
    Array& offset = offsets.emplace_back(Filled(call[1].dtype, call[1].shape, {}));
    offset.elements[axis] = total.Sum();
    total.Add(call[input].elements[axis].value);
  }
  if (!total.Sum().IsSpecified()) throw UnspecifiedCall("the joined size overflows");
  return offsets;
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

// Only an int64 holds this size.
constexpr judge::Real kHugeSize = 0x1p40L + 3;

void ShapeNCases(CaseSet& cases) {
  cases.Add({Data({2, 1, 3}), Data({19})});
  cases.Add({Data({0, 2}), Data({}), Data({4})});
  cases.Add({Data({3})});
}

void BroadcastArgsCases(CaseSet& cases) {
  const std::vector<std::pair<Input, Input>> pairs{{Vector({2, 1, 3, 1}), Vector({4, 1, 5})},
                                                   {Vector({2, 3}), Vector({2, 3})},
                                                   {Vector({1, 3, 1}), Vector({2, 3, 1})},
                                                   {Vector({1, 3}), Vector({1, 3})},
                                                   {Vector({}), Vector({2, 3})},
                                                   {Vector({}), Vector({})},
                                                   {Vector({1, 2}), Vector({0, 2})},
                                                   {Vector({kHugeSize, 1}), Vector({2})},
                                                   {Vector({2, 3}), Vector({2})},
                                                   {Vector({0}), Vector({2})},
                                                   {Vector({kHugeSize}), Vector({3})},
                                                   {Scalar(2), Vector({2})}};
  for (const auto& [a, b] : pairs) {
    cases.Add({a, b});
    cases.Add({b, a});
  }
}

void ConcatOffsetCases(CaseSet& cases) {
  cases.Add(
      {Scalar(1), Vector({2, 2, 7}), Vector({2, 0, 7}), Vector({2, 5, 7}), Vector({2, 1, 7})});
  cases.Add({Scalar(-1), Vector({2, 3}), Vector({2, 4})});
  cases.Add({Scalar(0), Vector({kHugeSize}), Vector({kHugeSize}), Vector({1})});
  // The offsets outgrow an int32, although no size does.
  cases.Add({Scalar(0), Vector({0x1p30L}), Vector({0x1p30L}), Vector({0x1p30L}), Vector({1})});
  cases.Add({Scalar(1), Vector({2, 3}), Vector({3, 4})});
  cases.Add({Scalar(0), Vector({2, 3}), Vector({2})});
  cases.Add({Scalar(2), Vector({2, 3}), Vector({2, 3})});
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs ShapeOps() {
  const inputs::Recipe any_shape = inputs::ForShapes({{}, {67}, {2, 1, 3}, {0, 2}});
  return {
      {"Shape", Takes(kData).Gives(kIndices), kAnyValue, ShapeOfShapes, RunShapes, any_shape,
       Judged(judge::ShapesOfInputs)},
      {"ShapeN", Takes(kDataList).Gives(kIndexList), kAnyValue, ShapeOfShapes, RunShapes,
       inputs::ShapeNCases, Judged(judge::ShapesOfInputs)},
      {"Rank", Takes(kData).Gives(kIndices), kAnyValue, ShapeOfScalar, RunRank, any_shape,
       Judged(judge::RankResult)},
      {"Size", Takes(kData).Gives(kIndices), kAnyValue, ShapeOfScalar, RunSize, any_shape,
       Judged(judge::SizeResult)},
      {"BroadcastArgs", Takes(kData, kData).Gives(kData), kIndex, ShapeOfBroadcastArgs,
       RunBroadcastArgs, inputs::BroadcastArgsCases, Judged(judge::BroadcastArgs)},
      {"BroadcastGradientArgs", Takes(kData, kData).Gives(kData, kData), kIndex,
       ShapeOfBroadcastGradientArgs, RunBroadcastGradientArgs, inputs::BroadcastArgsCases,
       Judged(judge::BroadcastGradientArgs)},
      {"ConcatOffset", Takes(kIndices, kDataList).Gives(kDataList), kIndex, ShapeOfConcatOffset,
       RunConcatOffset, inputs::ConcatOffsetCases, Judged(judge::ConcatOffset)},
  };
}

}  // namespace opcompat::kernels
