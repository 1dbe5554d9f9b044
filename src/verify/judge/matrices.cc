#include <algorithm>
#include <numeric>

#include "verify/judge/arithmetic.h"
#include "verify/judge/definitions.h"

namespace opcompat::judge {
namespace {

Shape BatchOf(const Array& matrices) { return Part(matrices.shape, 0, matrices.rank() - 2); }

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

Array BatchProduct(const Call& call) {
  return MatrixProduct(Flipped(call[0], call.node.Bool("adj_x", false), true),
                       Flipped(call[1], call.node.Bool("adj_y", false), true), call[0].dtype);
}

Array Diag(const Call& call) {
  const Array& diagonal = call[0];
  const std::int64_t rank = diagonal.rank();
  Require(rank > 0, "the input is a scalar");
  return Build(diagonal.dtype, Joined(diagonal.shape, diagonal.shape), [&](const Index& index) {
    return Part(index, 0, rank) == From(index, rank) ? diagonal.At(index) : Element{};
  });
}

Array DiagPart(const Call& call) {
  const Array& input = call[0];
  const Shape half = Part(input.shape, 0, input.rank() / 2);
  Require(!half.empty() && input.shape == Joined(half, half), "the input is not square");
  return Build(input.dtype, half,
               [&](const Index& index) { return input.At(Joined(index, index)); });
}

// The row minus the column.
std::int64_t DepthBelowDiagonal(const Index& index) {
  return index[index.size() - 2] - index.back();
}

Array MatrixDiag(const Call& call) {
  const Array& diagonal = call[0];
  Require(diagonal.rank() > 0, "the input is a scalar");
  return Build(diagonal.dtype, Joined(diagonal.shape, {diagonal.shape.back()}),
               [&](const Index& index) {
                 return DepthBelowDiagonal(index) == 0 ? diagonal.At(index) : Element{};
               });
}

Array MatrixSetDiag(const Call& call) {
  const Array &input = call[0], &diagonal = call[1];
  const Shape batch = BatchOf(input);
  const std::int64_t length = std::min(input.shape[batch.size()], input.shape.back());
  Require(diagonal.shape == Joined(batch, {length}), "the diagonal has the wrong shape");
  return Build(input.dtype, input.shape, [&](const Index& index) {
    return (DepthBelowDiagonal(index) == 0 ? diagonal : input).At(index);
  });
}

Array MatrixBandPart(const Call& call) {
  const Array& input = call[0];
  const std::int64_t lower = IntegerScalar(call[1]), upper = IntegerScalar(call[2]);
  const std::int64_t rows = input.shape[BatchOf(input).size()];
  Require(lower <= rows && upper <= input.shape.back(), "the band is wider than the matrix");
  return Build(input.dtype, input.shape, [&](const Index& index) {
    const std::int64_t below = DepthBelowDiagonal(index);
    const bool is_in_band = (lower < 0 || below <= lower) && (upper < 0 || -below <= upper);
    return is_in_band ? input.At(index) : Element{};
  });
}

}  // namespace

void DefineMatrixOps(Definitions& ops) {
  ops["MatMul"] = Single([](const Call& call) { return PlainProduct(call, call[0].dtype); });
  ops["SparseMatMul"] = Single([](const Call& call) { return PlainProduct(call, pb::DT_FLOAT); });
  ops["BatchMatMulV2"] = Single(BatchProduct);
  ops["BatchMatMul"] = Single([](const Call& call) {
    Require(BatchOf(call[0]) == BatchOf(call[1]), "the batch dimensions differ");
    return BatchProduct(call);
  });
  ops["Diag"] = Single(Diag);
  ops["DiagPart"] = Single(DiagPart);
  ops["MatrixDiag"] = Single(MatrixDiag);
  ops["MatrixSetDiag"] = Single(MatrixSetDiag);
  ops["MatrixBandPart"] = Single(MatrixBandPart);
}

}  // namespace opcompat::judge
