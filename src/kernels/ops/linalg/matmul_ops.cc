#include <algorithm>
#include <numeric>
#include <utility>

#include "kernels/core/algorithms/matrix_product.h"
#include "kernels/core/take.h"
#include "kernels/op_family.h"

namespace opcompat::kernels {
namespace {

// The batch ops take an operand's adjoint; the others only transpose it.
bool IsAdjoint(const OpNode& node, int operand) {
  return node.Bool(operand == 0 ? "adj_x" : "adj_y", false);
}

bool IsTransposed(const OpNode& node, int operand) {
  return IsAdjoint(node, operand) || node.Bool(operand == 0 ? "transpose_a" : "transpose_b", false);
}

// The rows and columns of the product of the last two axes of each operand.
Shape ProductSizes(const OpNode& node, const Shape& a, const Shape& b) {
  Shape left = Tail(a, RankOf(a) - 2);
  Shape right = Tail(b, RankOf(b) - 2);
  if (IsTransposed(node, 0)) std::swap(left[0], left[1]);
  if (IsTransposed(node, 1)) std::swap(right[0], right[1]);
  MergeSizes(left[1], right[0], "the inner sizes of the product");
  return {left[0], right[1]};
}

Shape BatchSizes(const Shape& shape) { return Head(shape, RankOf(shape) - 2); }

Shapes ShapeOfMatMul(const ShapeContext& context) {
  const Shape a = context.WithRank(0, 2);
  return {ProductSizes(context.node(), a, context.WithRank(1, 2))};
}

Shapes ShapeOfBatchMatMul(const ShapeContext& context) {
  const MaybeShape x = context.WithRankAtLeast(0, 2);
  const MaybeShape y = context.WithRankAtLeast(1, 2);
  if (!x && !y) return {std::nullopt};
  const Shape a = x ? *x : context.WithRank(0, RankOf(*y));
  const Shape b = context.WithRank(1, RankOf(a));
  const MaybeShape batch = MergeShapes(BatchSizes(a), BatchSizes(b), "the batch shapes");
  return {Chain(*batch, ProductSizes(context.node(), a, b))};
}

Shapes ShapeOfBroadcastMatMul(const ShapeContext& context) {
  const MaybeShape a = context.WithRankAtLeast(0, 2);
  const MaybeShape b = context.WithRankAtLeast(1, 2);
  if (!a || !b) return {std::nullopt};
  const MaybeShape batch = BroadcastShapes(BatchSizes(*a), BatchSizes(*b));
  return {Chain(*batch, ProductSizes(context.node(), *a, *b))};
}

// An operand in the widest dtype of the product's kind, unless all three have one dtype.
Tensor PromotedOperand(const KernelContext& context, int operand) {
  const Tensor& input = context.inputs[operand];
  const pb::DataType product = context.dtype();
  if (context.inputs[0].dtype == product && context.inputs[1].dtype == product) return input;
  const pb::DataType floating =
      KindOf(product) == DtypeKind::kComplex ? pb::DT_COMPLEX128 : pb::DT_DOUBLE;
  return Store(Load<WideComplex>(input), IntegerFormatOf(product) ? pb::DT_INT64 : floating,
               input.shape);
}

// As [batch, rows, columns].
Tensor StackedOperand(const KernelContext& context, int operand) {
  const Tensor input = PromotedOperand(context, operand);
  const Shape batch = BatchSizes(context.shape());
  const Shape matrix = Tail(input.shape, input.rank() - 2);
  const Tensor stack =
      Reshaped(Broadcast(input, Chain(batch, matrix)), Chain({ProductOf(batch)}, matrix));
  return IsTransposed(context.node, operand) ? Transposed(stack, {0, 2, 1}) : stack;
}

Tensors RunMatMul(const KernelContext& context) {
  const Tensor products =
      MatrixProducts(StackedOperand(context, 0), StackedOperand(context, 1), context.dtype(),
                     IsAdjoint(context.node, 0), IsAdjoint(context.node, 1));
  return {Reshaped(products, context.shape())};
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

Array Flipped(const Array& matrices, bool flips, bool conjugates) {
  Require(matrices.rank() >= 2, "an input is not a matrix");
  if (!flips) return matrices;
  Index axes(matrices.rank());
  std::iota(axes.begin(), axes.end(), 0);
  std::reverse(axes.end() - 2, axes.end());
  Array flipped = Transposed(matrices, axes);
  for (Element& element : flipped.elements) {
    if (conjugates) element.value = std::conj(element.value);
  }
  return flipped;
}

Array MatrixProduct(const Array& a, const Array& b, pb::DataType dtype) {
  const std::int64_t depth = a.shape.back();
  Require(depth == b.shape[b.rank() - 2], "the inner dimensions differ");
  const Shape shape =
      Joined(BroadcastShape(BatchOf(a), BatchOf(b)), {a.shape[a.rank() - 2], b.shape.back()});
  return Build(dtype, shape, [&](const Index& index) {
    Summation total(dtype);
    Index in_a = index, in_b = index;
    for (std::int64_t k = 0; k < depth; ++k) {
      in_a.back() = in_b[index.size() - 2] = k;
      total.AddProduct(a.BroadcastAt(in_a).value, b.BroadcastAt(in_b).value);
    }
    return total.Sum();
  });
}

Array PlainProduct(const Call& call, pb::DataType dtype) {
  Require(call[0].rank() == 2 && call[1].rank() == 2, "an input is not a matrix");
  return MatrixProduct(Flipped(call[0], call.node.Bool("transpose_a", false), false),
                       Flipped(call[1], call.node.Bool("transpose_b", false), false), dtype);
}

Array BatchProductIn(const Call& call, pb::DataType dtype) {
  return MatrixProduct(Flipped(call[0], call.node.Bool("adj_x", false), true),
                       Flipped(call[1], call.node.Bool("adj_y", false), true), dtype);
}

Array BatchProduct(const Call& call) { return BatchProductIn(call, call[0].dtype); }

// Whether converting the operand to `dtype` rounds any value. The op gives no meaning to a
// conversion that loses more than that.
bool IsRoundedIn(const Array& operand, pb::DataType dtype) {
  const FloatFormat* format = FloatFormatOf(dtype);
  bool is_rounded = false;
  for (const Element& element : operand.elements) {
    const Real real = element.real(), imag = element.value.imag();
    if (imag != 0 && !IsComplex(dtype)) throw UnspecifiedCall("an imaginary part is lost");
    if (format != nullptr) {
      is_rounded = is_rounded || format->Round(real) != real || format->Round(imag) != imag;
    } else if (real != std::rint(real) || !IntegerRangeOf(dtype).Holds(real)) {
      throw UnspecifiedCall("the product's dtype cannot hold an operand");
    }
  }
  return is_rounded;
}

// A kernel may convert the operands to the product's dtype before it multiplies them.
Array MixedBatchProduct(const Call& call) {
  const pb::DataType dtype = call.node.Type("Tout");
  Real conversions = 0;
  for (const Array& operand : call.inputs) {
    if (operand.dtype != dtype && IsRoundedIn(operand, dtype)) ++conversions;
  }
  Array product = BatchProductIn(call, dtype);
  for (Element& element : product.elements) element.roundings += conversions;
  return product;
}

Array MatMulResult(const Call& call) { return PlainProduct(call, call[0].dtype); }

Array SparseMatMulResult(const Call& call) { return PlainProduct(call, pb::DT_FLOAT); }

Array BatchMatMulResult(const Call& call) {
  Require(BatchOf(call[0]) == BatchOf(call[1]), "the batch dimensions differ");
  return BatchProduct(call);
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

// Whether an operand's dtype has fractions or imaginary parts that the product's dtype lacks.
bool HasNarrowerProduct(const OpNode& node) {
  const pb::DataType product = node.OutputDtypes().at(0);
  return std::ranges::any_of(node.InputDtypes(), [&](pb::DataType operand) {
    return (judge::IsComplex(operand) && !judge::IsComplex(product)) ||
           (!IntegerFormatOf(operand) && IntegerFormatOf(product));
  });
}

// `flip_a` and `flip_b` name the attrs that transpose the operands.
Recipe ProductCases(const char* flip_a, const char* flip_b, const Shape& batch) {
  return [=](CaseSet& cases) {
    const bool needs_counts =
        cases.node().Find("Tout") != nullptr && HasNarrowerProduct(cases.node());
    const auto matrices = [&](std::int64_t rows, std::int64_t columns,
                              Fill fill = Fill::kOrdinary) {
      const Shape shape = judge::Joined(batch, {rows, columns});
      // Every dtype holds the whole numbers up to 5.
      return needs_counts ? RandomIntegers(cases, shape, 0, 5) : Data(shape, fill);
    };
    const auto one_matrix = [rank = batch.size()](std::int64_t rows, std::int64_t columns) {
      return judge::Joined(Shape(rank, 1), {rows, columns});
    };
    cases.Add({matrices(3, 3), matrices(3, 3)});
    cases.Add({matrices(9, 19), matrices(19, 17)});
    cases.Add({matrices(5, 17, Fill::kWhole), matrices(17, 1, Fill::kWhole)});
    cases.Add({matrices(3, 2), matrices(3, 4)}, {{flip_a, true}});
    cases.Add({matrices(3, 3), matrices(3, 3)}, {{flip_b, true}});
    cases.Add({matrices(3, 1), matrices(4, 3)}, {{flip_a, true}, {flip_b, true}});
    if (cases.Allows({"a_is_sparse", true})) {
      cases.Add({matrices(2, 3, Fill::kWhole), matrices(3, 2)}, {{"a_is_sparse", true}});
      cases.Add({matrices(2, 3), matrices(3, 2, Fill::kWhole)}, {{"b_is_sparse", true}});
    }
    // Kernels have one path for a dot product and another for matrices.
    for (const std::int64_t size : {1, 2}) {
      cases.AddLongSums([=](auto count, auto term) {
        return Sample{
            {Constant(one_matrix(size, count), term), Constant(one_matrix(count, size), 1)}};
      });
    }
    const judge::Real infinity = judge::kInfinity;
    cases.Add({Values(one_matrix(4, 2), {infinity, 1, infinity, -infinity, 2, judge::kNan, 1, 2}),
               Values(one_matrix(2, 2), {1, -2, 3, 1})});
    cases.Add({matrices(2, 0), matrices(0, 2)});
    cases.Add({matrices(0, 2), matrices(2, 2)});
    cases.Add({matrices(2, 3), matrices(2, 3)});
    cases.RepeatWithEachFlagFlipped({"grad_a", "grad_b", "grad_x", "grad_y"});
  };
}

void BatchMatMulV2Cases(CaseSet& cases) {
  ProductCases("adj_x", "adj_y", {2})(cases);
  cases.Add({Data({2, 1, 2, 3}), Data({3, 3, 2})});
  cases.Add({Data({2, 3}), Data({2, 3, 2})});
}

void BatchMatMulV3Cases(CaseSet& cases) {
  BatchMatMulV2Cases(cases);
  // The limits of the 8-bit operands, whose products need the wider dtype of the result.
  for (const judge::Real x : {-128, 127, 255}) {
    for (const judge::Real y : {-128, 127, 255})
      cases.Add({Constant({2, 1}, x), Constant({1, 2}, y)});
  }
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs MatmulOps() {
  // Its product is a float whatever the operands are.
  constexpr Domain kSparseOperand{kFloats, kIntegers | kCompact, "real numbers"};
  return {
      {"MatMul", Takes(kData, kData).Gives(kData), kArithmetic, ShapeOfMatMul, RunMatMul,
       inputs::ProductCases("transpose_a", "transpose_b", {}), Judged(judge::MatMulResult)},
      {"SparseMatMul", Takes(kOwnDtype, kOwnDtype).Gives(kFloating), kSparseOperand, ShapeOfMatMul,
       RunMatMul, inputs::ProductCases("transpose_a", "transpose_b", {}),
       Judged(judge::SparseMatMulResult)},
      {"BatchMatMul", Takes(kData, kData).Gives(kData), kArithmetic, ShapeOfBatchMatMul, RunMatMul,
       inputs::ProductCases("adj_x", "adj_y", {2}), Judged(judge::BatchMatMulResult)},
      {"BatchMatMulV2", Takes(kData, kData).Gives(kData), kArithmetic, ShapeOfBroadcastMatMul,
       RunMatMul, inputs::BatchMatMulV2Cases, Judged(judge::BatchProduct)},
      {"BatchMatMulV3", Takes(kOwnDtype, kOwnDtype).Gives(kOwnDtype), kArithmetic,
       ShapeOfBroadcastMatMul, RunMatMul, inputs::BatchMatMulV3Cases,
       Judged(judge::MixedBatchProduct)},
  };
}

}  // namespace opcompat::kernels
