#include <algorithm>
#include <cstdint>
#include <numeric>

#include "kernels/core/integers.h"
#include "kernels/core/take.h"
#include "kernels/op_family.h"

namespace opcompat::kernels {
namespace {

// A batch of matrices whose elements `source` gives from their matrix, row and column.
template <typename Source>
Tensor BuildMatrices(const Tensor& from, const Shape& shape, const Source& source) {
  const std::int64_t rows = shape[shape.size() - 2];
  const std::int64_t columns = shape.back();
  Indices offsets(NumElements(shape));
  for (std::int64_t i = 0; i < std::ssize(offsets); ++i) {
    offsets[i] = source(i / columns / rows, i / columns % rows, i % columns);
  }
  return Take(from, offsets, shape);
}

Shapes ShapeOfMatrixDiag(const ShapeContext& context) {
  const MaybeShape shape = context.WithRankAtLeast(0, 1);
  return {shape ? Chain(*shape, {shape->back()}) : shape};
}

Tensor DiagonalMatrices(const Tensor& diagonals) {
  const std::int64_t size = diagonals.shape.back();
  return BuildMatrices(diagonals, Chain(diagonals.shape, {size}),
                       [&](auto matrix, auto row, auto column) {
                         return row == column ? matrix * size + row : kPadding;
                       });
}

Tensors RunMatrixDiag(const KernelContext& context) {
  return {DiagonalMatrices(context.inputs[0])};
}

Shapes ShapeOfDiag(const ShapeContext& context) {
  const MaybeShape shape = context.WithRankAtLeast(0, 1);
  return {shape ? Chain(*shape, *shape) : shape};
}

Tensors RunDiag(const KernelContext& context) {
  const Tensor& diagonal = context.inputs[0];
  return {Reshaped(DiagonalMatrices(Reshaped(diagonal, {diagonal.size()})), context.shape())};
}

Shapes ShapeOfDiagPart(const ShapeContext& context) {
  const MaybeShape shape = context.WithRankAtLeast(0, 2);
  if (!shape) return {shape};
  const std::int64_t half = DivideSize(RankOf(*shape), 2, "the input's rank");
  return {MergeShapes(Head(*shape, half), Tail(*shape, half), "the two halves of the shape")};
}

Tensors RunDiagPart(const KernelContext& context) {
  const std::int64_t size = NumElements(context.shape());
  return {Take(context.inputs[0], Sequence(size, 0, size + 1), context.shape())};
}

Shapes ShapeOfSetDiag(const ShapeContext& context) {
  MaybeShape shape = context.WithRankAtLeast(0, 2);
  const MaybeShape diagonal = context.WithRankAtLeast(1, 1);
  if (!shape && !diagonal) return {shape};
  if (!shape) shape = UnknownDims(RankOf(*diagonal) + 1);
  const int batch_rank = RankOf(*shape) - 2;
  const Shape matrix = Tail(*shape, batch_rank);
  const Shape wanted = Chain(Head(*shape, batch_rank), {std::min(matrix[0], matrix[1])});
  const MaybeShape merged =
      MergeShapes(wanted, diagonal, "the shapes of the old and new diagonals");
  return {Chain(Head(*merged, batch_rank), matrix)};
}

Tensors RunSetDiag(const KernelContext& context) {
  const Tensor& input = context.inputs[0];
  const Tensor& diagonal = context.inputs[1];
  const Shape sizes = Tail(input.shape, input.rank() - 2);
  const std::int64_t diagonal_start = input.size();
  return {BuildMatrices(
      EndToEnd({&input, &diagonal}), input.shape, [&](auto matrix, auto row, auto column) {
        return row == column ? diagonal_start + matrix * diagonal.shape.back() + row
                             : (matrix * sizes[0] + row) * sizes[1] + column;
      })};
}

Shapes ShapeOfBandPart(const ShapeContext& context) {
  const MaybeShape shape = context.WithRankAtLeast(0, 2);
  for (const int input : {1, 2}) {
    const std::optional<std::int64_t> count = context.ScalarConstant(input);
    const std::int64_t size = shape ? (*shape)[RankOf(*shape) - 3 + input] : kUnknownSize;
    if (count && IsKnown(size) && *count > size) {
      throw InvalidInput("{} must be at most {}, not {}", context.Name(input), size, *count);
    }
  }
  return {shape};
}

Tensors RunBandPart(const KernelContext& context) {
  const Tensor& input = context.inputs[0];
  const std::int64_t lower = IndicesIn(context.inputs[1])[0];
  const std::int64_t upper = IndicesIn(context.inputs[2])[0];
  const Shape sizes = Tail(input.shape, input.rank() - 2);
  return {BuildMatrices(input, input.shape, [&](auto matrix, auto row, auto column) {
    const bool is_in_band =
        (lower < 0 || row - column <= lower) && (upper < 0 || column - row <= upper);
    return is_in_band ? (matrix * sizes[0] + row) * sizes[1] + column : kPadding;
  })};
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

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
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

void BandCases(CaseSet& cases) {
  cases.Add({Data({3, 3}, Fill::kEdges), Scalar(0), Scalar(-1)});
  cases.Add({Data({2, 4, 3}), Scalar(1), Scalar(0)});
  cases.Add({Data({2, 5}), Scalar(-1), Scalar(2)});
  cases.Add({Data({2, 2}), Scalar(3), Scalar(0)});
}

void MatrixSetDiagCases(CaseSet& cases) {
  cases.Add({Data({2, 2, 3}), Data({2, 2}, Fill::kEdges)});
  cases.Add({Data({4, 3}, Fill::kEdges), Data({3})});
  cases.Add({Data({3, 3}), Data({2})});
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs DiagonalOps() {
  return {
      {"Diag", Takes(kData).Gives(kData), kAnyValue, ShapeOfDiag, RunDiag,
       inputs::ForShapes({{5}, {2, 3}, {}}), Judged(judge::Diag)},
      {"DiagPart", Takes(kData).Gives(kData), kAnyValue, ShapeOfDiagPart, RunDiagPart,
       inputs::ForShapes({{5, 5}, {2, 3, 2, 3}, {0, 0}, {2, 3}}), Judged(judge::DiagPart)},
      {"MatrixDiag", Takes(kData).Gives(kData), kAnyValue, ShapeOfMatrixDiag, RunMatrixDiag,
       inputs::ForShapes({{5}, {2, 3}, {}}), Judged(judge::MatrixDiag)},
      {"MatrixSetDiag", Takes(kData, kData).Gives(kData), kAnyValue, ShapeOfSetDiag, RunSetDiag,
       inputs::MatrixSetDiagCases, Judged(judge::MatrixSetDiag)},
      {"MatrixBandPart", Takes(kData, kIndices, kIndices).Gives(kData), kAnyValue, ShapeOfBandPart,
       RunBandPart, inputs::BandCases, Judged(judge::MatrixBandPart)},
  };
}

}  // namespace opcompat::kernels
