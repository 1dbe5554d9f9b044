#include "kernels/op_family.h"

namespace opcompat::kernels {
namespace {

Tensors RunReshape(const KernelContext& context) {
  return {Reshaped(context.inputs[0], context.shape())};
}

Shapes ShapeOfReshape(const ShapeContext& context) {
  std::optional<Indices> sizes = context.VectorConstant(1);
  if (!sizes) return {context.ShapeConstant(1)};
  for (const std::int64_t size : *sizes) AtLeast(size, -1, "each size in " + context.Name(1));
  Shape given = *sizes;
  const std::size_t free_sizes = std::erase(given, -1);
  if (free_sizes > 1) throw InvalidInput("only one size in {} may be -1", context.Name(1));
  if (!context.shape(0)) return {sizes};
  Shape input = *context.shape(0);
  const std::int64_t count = ProductOf(input);
  if (free_sizes == 1) {
    // If one size is 0, the size of -1 is inferred from the sizes that are not 0.
    if (std::erase(given, 0) > 0) std::erase(input, 0);
    *std::find(sizes->begin(), sizes->end(), -1) =
        DivideSize(ProductOf(input), ProductOf(given), "the number of elements");
  }
  MergeSizes(count, ProductOf(*sizes), "the numbers of elements before and after");
  return {sizes};
}

Shapes ShapeOfExpandDims(const ShapeContext& context) {
  const std::optional<std::int64_t> axis = context.SingleConstant(1);
  const MaybeShape& input = context.shape(0);
  if (!input) return {std::nullopt};
  if (!axis) return {UnknownDims(RankOf(*input) + 1)};
  return {WithAxis(*input, NormalizeAxis(*axis, RankOf(*input) + 1), 1)};
}

Shapes ShapeOfSqueeze(const ShapeContext& context) {
  const Indices axes = context.node().Ints("squeeze_dims");
  const MaybeShape& input = context.shape(0);
  if (!input) return {std::nullopt};
  std::vector<bool> is_named(input->size());
  for (const std::int64_t axis : axes) is_named[NormalizeAxis(axis, RankOf(*input))] = true;
  Shape shape;
  for (int axis = 0; axis < RankOf(*input); ++axis) {
    const std::int64_t size = (*input)[axis];
    if (axes.empty() && !IsKnown(size)) return {std::nullopt};
    if (is_named[axis] && IsKnown(size) && size != 1) {
      throw InvalidInput("axis {} has size {}, so it cannot be squeezed", axis, size);
    }
    if (axes.empty() ? size != 1 : !is_named[axis]) shape.push_back(size);
  }
  return {shape};
}

// As in TensorFlow, a negative axis counts from the end.
Indices AxisOrder(Indices order) {
  MarkAxes(order, RankOf(order));
  for (std::int64_t& axis : order) axis = NormalizeAxis(axis, RankOf(order));
  return order;
}

Shapes ShapeOfTranspose(const ShapeContext& context) {
  const MaybeShape input = context.WithOneEntryAnAxis(1, context.shape(0));
  const std::optional<Indices> order = context.VectorConstant(1);
  if (!input) return {input};
  return {order ? Permuted(*input, AxisOrder(*order)) : UnknownDims(RankOf(*input))};
}

Tensors RunTranspose(const KernelContext& context) {
  return {Transposed(context.inputs[0], AxisOrder(IndicesIn(context.inputs[1])))};
}

Tensors RunConjugateTranspose(const KernelContext& context) {
  const Tensor moved = RunTranspose(context)[0];
  if (KindOf(moved.dtype) != DtypeKind::kComplex) return {moved};
  return {Store(Load<Complex>(moved).conjugate(), moved.dtype, moved.shape)};
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

Array Transpose(const Call& call) {
  const Index permutation = IntegerVector(call[1]);
  Index axes(call[0].rank());
  std::iota(axes.begin(), axes.end(), 0);
  Require(std::ranges::is_permutation(permutation, axes), "not a permutation of the axes");
  return Transposed(call[0], permutation);
}

Array ConjugateTranspose(const Call& call) {
  Array output = Transpose(call);
  for (Element& element : output.elements) element.value = std::conj(element.value);
  return output;
}

Array Reshape(const Call& call) {
  Array output = call[0];
  output.shape = IntegerVector(call[1]);
  const auto unknown = std::ranges::find(output.shape, -1);
  if (unknown != output.shape.end()) {
    *unknown = 1;
    const std::int64_t known = NumElements(output.shape);
    if (known == 0) throw UnspecifiedCall("any size would do");
    *unknown = std::ssize(output.elements) / known;
  }
  Require(NumElements(output.shape) == std::ssize(output.elements), "the sizes differ");
  return output;
}

Array ExpandDims(const Call& call) {
  Require(call[1].elements.size() == 1, "there must be one axis");
  Array output = call[0];
  output.shape = Inserted(output.shape, Axis(Integers(call[1])[0], output.rank() + 1), 1);
  return output;
}

Array Squeeze(const Call& call) {
  constexpr std::int64_t kDropped = -1;
  Array output = call[0];
  const Index axes = call.node.Ints("squeeze_dims");
  for (const std::int64_t given : axes) {
    const std::int64_t axis = Axis(given, output.rank());
    Require(call[0].shape[axis] == 1, "only a dimension of size 1 can go");
    output.shape[axis] = kDropped;
  }
  std::erase(output.shape, axes.empty() ? 1 : kDropped);
  return output;
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

void TransposeCases(CaseSet& cases) {
  cases.Add({EdgeData({3, 19}), Vector({1, 0})});
  cases.Add({Data({2, 3, 4}), Vector({2, 0, 1})});
  // Kernels skip the copy where no element moves, merge axes, and have a general path for high
  // ranks.
  cases.Add({Data({2, 3}), Vector({0, 1})});
  cases.Add({Data({1, 5, 1}), Vector({1, 2, 0})});
  cases.Add({Data({5}), Vector({0})});
  cases.Add({Data({}), Vector({})});
  cases.Add({Data({2, 3, 2, 2}), Vector({2, 3, 0, 1})});
  cases.Add({Data({2, 1, 2, 2, 1, 2, 2, 1, 2}), Vector({8, 6, 4, 2, 0, 7, 5, 3, 1})});
  cases.Add({Data({0, 2}), Vector({1, 0})});
  cases.Add({Data({2, 3}), Vector({0, 0})});
}

void ReshapeCases(CaseSet& cases) {
  cases.Add({Data({2, 3}, Fill::kEdges), Vector({3, 2})});
  cases.Add({Data({2, 2, 3}), Vector({-1, 4})});
  cases.Add({Data({1, 1}), Vector({})});
  cases.Add({Data({0, 3}), Vector({3, 0})});
  cases.Add({Data({2, 3}), Vector({4})});
}

void ExpandCases(CaseSet& cases) {
  for (const int axis : {0, 1, -1, 3}) cases.Add({Data({2, 3}, Fill::kEdges), Scalar(axis)});
  cases.Add({Data({}), Scalar(0)});
}

void SqueezeCases(CaseSet& cases) {
  cases.Add({Data({1, 2, 1, 3}, Fill::kEdges)});
  cases.Add({Data({1, 2, 1, 3})}, {{"squeeze_dims", Shape{-2}}});
  cases.Add({Data({1, 0})});
  cases.Add({Data({1, 2})}, {{"squeeze_dims", Shape{1}}});
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs ReshapeOps() {
  return {
      {"Reshape", Takes(kData, kIndices).Gives(kData), kAnyValue, ShapeOfReshape, RunReshape,
       inputs::ReshapeCases, Judged(judge::Reshape)},
      {"ExpandDims", Takes(kData, kIndices).Gives(kData), kAnyValue, ShapeOfExpandDims, RunReshape,
       inputs::ExpandCases, Judged(judge::ExpandDims)},
      {"Squeeze", Takes(kData).Gives(kData), kAnyValue, ShapeOfSqueeze, RunReshape,
       inputs::SqueezeCases, Judged(judge::Squeeze)},
      {"Transpose", Takes(kData, kIndices).Gives(kData), kAnyValue, ShapeOfTranspose, RunTranspose,
       inputs::TransposeCases, Judged(judge::Transpose)},
      {"ConjugateTranspose", Takes(kData, kIndices).Gives(kData), kAnyValue, ShapeOfTranspose,
       RunConjugateTranspose, inputs::TransposeCases, Judged(judge::ConjugateTranspose)},
  };
}

}  // namespace opcompat::kernels
