// Products in which each element is a sum of two or three terms.

#include "kernels/op_family.h"

namespace opcompat::kernels {
namespace {

Shapes ShapeOfCross(const ShapeContext& context) {
  MaybeShape shape = MergeShapes(context.WithRankAtLeast(0, 1), context.WithRankAtLeast(1, 1),
                                 "the shapes of the inputs");
  if (shape) shape->back() = MergeSizes(shape->back(), 3, "the last size and a vector's length");
  return {shape};
}

Tensors RunCross(const KernelContext& context) {
  const Int count = context.inputs[0].size();
  // Each input with the components of every vector rotated by `steps`.
  const auto rotated = [&](int input, Int steps) {
    Indices offsets(count);
    for (Int i = 0; i < count; ++i) offsets[i] = i / 3 * 3 + (i + steps) % 3;
    return Take(context.inputs[input], offsets, {count});
  };
  return {Dispatch(Types<Unsigned, Wide>{}, context.dtype(), [&]<typename T>(T) {
    return Store(Load<T>(rotated(0, 1)) * Load<T>(rotated(1, 2)) -
                     Load<T>(rotated(0, 2)) * Load<T>(rotated(1, 1)),
                 context.dtype(), context.shape());
  })};
}

Shapes ShapeOfTridiagonalProduct(const ShapeContext& context) {
  MaybeShape diagonals;
  for (const int input : {0, 1, 2}) {
    diagonals = MergeShapes(diagonals, context.WithRankAtLeast(input, 2), "the diagonals' shapes");
  }
  const MaybeShape rhs = context.WithRankAtLeast(3, 2);
  if (!diagonals) return {rhs};
  const Shape batch = Head(*diagonals, RankOf(*diagonals) - 2);
  MergeSizes((*diagonals)[batch.size()], 1, "the rows of a diagonal and the one that it needs");
  return {MergeShapes(rhs, Chain(batch, {diagonals->back(), kUnknownSize}),
                      "the shape of rhs and the one for the diagonals")};
}

Tensors RunTridiagonalProduct(const KernelContext& context) {
  const Shape& shape = context.shape();
  const Int rows = shape[shape.size() - 2], columns = shape.back();
  const Array<WideComplex> rhs = Load<WideComplex>(context.inputs[3]);
  Array<WideComplex> product = Array<WideComplex>::Zero(rhs.size());
  for (int input = 0; input < 3 && columns > 0; ++input) {
    const Array<WideComplex> diagonal = Load<WideComplex>(context.inputs[input]);
    const Int shift = 1 - input;
    for (Int row = 0; row < diagonal.size(); ++row) {
      if (row % rows + shift < 0 || row % rows + shift >= rows) continue;
      product.segment(row * columns, columns) +=
          diagonal[row] * rhs.segment((row + shift) * columns, columns);
    }
  }
  return {Store(product, context.dtype(), shape)};
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

// The sum over j and k of the sign of the permutation (i, j, k) times a[j] times b[k].
Array CrossProduct(const Call& call) {
  const Array &a = call[0], &b = call[1];
  Require(a.shape == b.shape && a.rank() > 0 && a.shape.back() == 3,
          "the inputs are not 3-vectors");
  const std::int64_t axis = a.rank() - 1;
  return Build(a.dtype, a.shape, [&](const Index& index) {
    Summation total(a.dtype);
    ForEachIndex({3, 3}, [&](const Index& pair) {
      const std::int64_t i = index.back(), j = pair[0], k = pair[1];
      const std::int64_t sign = (j - i) * (k - i) * (k - j) / 2;
      if (sign == 0) return;
      total.AddProduct(static_cast<Real>(sign) * a.At(Replaced(index, axis, j)).value,
                       b.At(Replaced(index, axis, k)).value);
    });
    return total.Sum();
  });
}

Array TridiagonalProduct(const Call& call) {
  const Array& rhs = call[3];
  const Shape batch = BatchOf(rhs);
  const std::int64_t axis = std::ssize(batch), size = rhs.shape[axis];
  for (const int input : {0, 1, 2}) {
    Require(call[input].shape == Joined(batch, {1, size}), "a diagonal has the wrong shape");
  }
  return Build(rhs.dtype, rhs.shape, [&](const Index& index) {
    const std::int64_t row = index[axis];
    Summation total(rhs.dtype);
    const auto add = [&](const Array& diagonal, std::int64_t column) {
      total.AddProduct(diagonal.At(Joined(Part(index, 0, axis), {0, row})).value,
                       rhs.At(Replaced(index, axis, column)).value);
    };
    if (row > 0) add(call[2], row - 1);
    add(call[1], row);
    if (row + 1 < size) add(call[0], row + 1);
    return total.Sum();
  });
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

void CrossCases(CaseSet& cases) {
  for (const Shape& shape : std::vector<Shape>{{2, 2, 3}, {3}, {0, 3}, {3, 2}, {}}) {
    cases.Add({Data(shape), Data(shape)});
  }
  for (const Fill fill : {Fill::kOrdinary, Fill::kWhole, Fill::kWide}) {
    cases.Add({Data({kShort, 3}, fill), Data({kShort, 3}, fill)});
  }
  cases.Add({Vector({judge::kInfinity, 1, 2}), Vector({1, 2, 0})});
  cases.Add({Vector({1, 2, 3}), Vector({1, judge::kNan, 2})});
  cases.Add({Data({2, 3}), Data({3})});
}

void TridiagonalProductCases(CaseSet& cases) {
  const auto add = [&](const Shape& diagonal, const Shape& rhs, Fill fill = Fill::kOrdinary) {
    cases.Add({Data(diagonal, fill), Data(diagonal, fill), Data(diagonal, fill), Data(rhs, fill)});
  };
  add({2, 1, 4}, {2, 4, 3});
  add({1, 19}, {19, 1}, Fill::kWhole);
  add({1, 2}, {2, 19}, Fill::kWide);
  add({1, 1}, {1, 2});
  add({0, 1, 2}, {0, 2, 2});
  add({1, 2}, {2, 0});
  // The last value above the diagonal and the first below it must be ignored, whatever they are.
  cases.Add({Matrix(3, {1, 2, judge::kNan}), Data({1, 3}), Matrix(3, {judge::kInfinity, 3, 4}),
             Data({3, 2})});
  cases.Add(
      {Data({1, 4}), Data({1, 4}), Data({1, 4}), Matrix(1, {judge::kInfinity, 1, 2, judge::kNan})});
  add({1, 3}, {2, 2});
  add({2, 3}, {3, 2});
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs ShortProductOps() {
  return {
      {"Cross", Takes(kData, kData).Gives(kData), kRealArithmetic, ShapeOfCross, RunCross,
       inputs::CrossCases, Judged(judge::CrossProduct)},
      {"TridiagonalMatMul", Takes(kData, kData, kData, kData).Gives(kData), kFloatOrComplex,
       ShapeOfTridiagonalProduct, RunTridiagonalProduct, inputs::TridiagonalProductCases,
       Judged(judge::TridiagonalProduct)},
  };
}

}  // namespace opcompat::kernels
