#include <algorithm>

#include "convert/rewrites/idioms.h"

namespace opcompat {
namespace {

using namespace idioms;

// The diagonals from `lowest` to `highest`, where 0 is the main one. The ops store them as rows of
// one length, the highest first.
struct DiagonalBand {
  DiagonalBand(const OldNode& n, const Value& k) {
    const Indices ends = KnownInts(k, "k");
    DeclineUnless(ends.size() == 1 || (ends.size() == 2 && ends[0] <= ends[1]), "k is invalid");
    lowest = ends.front();
    highest = ends.back();
    const std::string alignment = n.Has("align") ? n.String("align") : "LEFT_LEFT";
    upper_ones_start_left = alignment.starts_with("LEFT");
    lower_ones_start_left = alignment.ends_with("LEFT");
  }

  std::int64_t count() const { return highest - lowest + 1; }
  bool IsMain() const { return lowest == 0 && highest == 0; }
  // How many of the last axes of a tensor hold the diagonals.
  int axes() const { return count() == 1 ? 1 : 2; }

  std::int64_t lowest = 0, highest = 0;
  bool upper_ones_start_left = true, lower_ones_start_left = true;
};

Value LengthOfDiagonal(NodeBuilder& b, const Value& rows, const Value& columns,
                       const Value& diagonal) {
  const Value zero = b.Int(0);
  return b.Add("Minimum", {b.Add("Add", {rows, b.Add("Minimum", {diagonal, zero})}),
                           b.Add("Sub", {columns, b.Add("Maximum", {diagonal, zero})})});
}

// The number of unused places before each diagonal in its row.
Value OffsetOfDiagonal(NodeBuilder& b, const DiagonalBand& band, const Value& diagonal,
                       const Value& unused) {
  const auto moves = [&](const char* side, bool starts_left) {
    const Value is_on_side = CastTo(b, b.Add(side, {diagonal, b.Int(0)}), pb::DT_INT32);
    return b.Add("Mul", {is_on_side, b.Int(starts_left ? 0 : 1)});
  };
  // The main diagonal is the longest, so it has no unused places.
  return b.Add("Mul", {unused, b.Add("Add", {moves("Greater", band.upper_ones_start_left),
                                             moves("Less", band.lower_ones_start_left)})});
}

// `x`, with its last `axes` axes made one.
Value WithFlatEnd(NodeBuilder& b, const Value& x, int axes) {
  return axes == 1 ? x
                   : Reshaped(b, x, {SizesOf(b, x, 0, -axes), Product(b, SizesOf(b, x, -axes))});
}

// Takes, along the last axis, `from_first` of `first` where `is_first`, else `from_second` of
// `second`.
Value GatherFromEither(NodeBuilder& b, const Value& is_first, const Value& first,
                       const Value& from_first, const Value& second, const Value& from_second) {
  const Value shifted = b.Add("Add", {from_second, SizeOf(b, first, -1)});
  const Value positions = b.Add("SelectV2", {is_first, from_first, shifted});
  return Gathered(b, Joined(b, {first, second}, -1), positions, -1);
}

// One element for each matrix of the batch, along a last axis.
Value PaddingLike(NodeBuilder& b, const Value& flat, const Value& padding) {
  return Filled(b, {SizesOf(b, flat, 0, -1), b.Int(1)}, padding);
}

// Builds matrices from their diagonals. Element (r, c) outside the band is element
// `step` * (r * columns + c) of `others`.
Value SpreadDiagonals(NodeBuilder& b, const DiagonalBand& band, const Value& diagonals,
                      const Value& rows, const Value& columns, const Value& others, int step) {
  const Value row = b.Add("ExpandDims", {RangeTo(b, rows), b.Int(1)}), column = RangeTo(b, columns);
  const Value diagonal = b.Add("Sub", {column, row}), width = SizeOf(b, diagonals, -1);
  const Value unused = b.Add("Sub", {width, LengthOfDiagonal(b, rows, columns, diagonal)});
  const Value start = b.Add("Mul", {b.Add("Sub", {b.Int(band.highest), diagonal}), width});
  const Value along =
      b.Add("Add", {b.Add("Minimum", {row, column}), OffsetOfDiagonal(b, band, diagonal, unused)});
  const Value own = b.Add("Add", {b.Add("Mul", {row, columns}), column});
  return GatherFromEither(b, IsInRange(b, diagonal, b.Int(band.lowest), b.Int(band.highest + 1)),
                          WithFlatEnd(b, diagonals, band.axes()), b.Add("Add", {start, along}),
                          others, b.Add("Mul", {own, b.Int(step)}));
}

Values MatricesOfDiagonals(const OldNode& n, NodeBuilder& b) {
  const DiagonalBand band(n, n.in(1));
  const std::int64_t given_rows = KnownInt(n.in(2), "num_rows");
  const std::int64_t given_columns = KnownInt(n.in(3), "num_cols");
  const bool is_square = given_rows == -1 && given_columns == -1;
  const Value width = SizeOf(b, n.in(0), -1);
  Value rows = b.Add("Sub", {width, b.Int(std::min<std::int64_t>(band.highest, 0))});
  Value columns = b.Add("Add", {width, b.Int(std::max<std::int64_t>(band.lowest, 0))});
  if (is_square) rows = columns = b.Add("Maximum", {rows, columns});
  if (given_rows != -1) rows = b.Int(given_rows);
  if (given_columns != -1) columns = b.Int(given_columns);
  const Value padding = PaddingLike(b, WithFlatEnd(b, n.in(0), band.axes()), n.in(4));
  return {SpreadDiagonals(b, band, n.in(0), rows, columns, padding, 0)};
}

Values MatricesWithDiagonals(const OldNode& n, NodeBuilder& b) {
  const DiagonalBand band(n, n.in(2));
  return {SpreadDiagonals(b, band, n.in(1), SizeOf(b, n.in(0), -2), SizeOf(b, n.in(0), -1),
                          WithFlatEnd(b, n.in(0), 2), 1)};
}

Values DiagonalsOfMatrices(const OldNode& n, NodeBuilder& b) {
  const DiagonalBand band(n, n.in(1));
  const Value rows = SizeOf(b, n.in(0), -2), columns = SizeOf(b, n.in(0), -1), zero = b.Int(0);
  const Value nearest_main = b.Int(std::clamp<std::int64_t>(0, band.lowest, band.highest));
  const Value width = LengthOfDiagonal(b, rows, columns, nearest_main);
  Value diagonal = b.Int(band.highest);
  if (band.count() > 1) {
    const Value steps = b.Add("ExpandDims", {RangeTo(b, b.Int(band.count())), b.Int(1)});
    diagonal = b.Add("Sub", {diagonal, steps});
  }
  const Value length = LengthOfDiagonal(b, rows, columns, diagonal);
  const Value offset = OffsetOfDiagonal(b, band, diagonal, b.Add("Sub", {width, length}));
  const Value along = b.Add("Sub", {RangeTo(b, width), offset});
  const Value row = b.Add("Sub", {along, b.Add("Minimum", {diagonal, zero})});
  const Value column = b.Add("Add", {row, diagonal});
  const Value flat = WithFlatEnd(b, n.in(0), 2);
  return {GatherFromEither(b, IsInRange(b, along, zero, length), flat,
                           b.Add("Add", {b.Add("Mul", {row, columns}), column}),
                           PaddingLike(b, flat, n.in(2)), zero)};
}

// The first versions know only the main diagonal, and MatrixDiag only square matrices of zeros.
Values UseFirstVersion(const OldNode& n, NodeBuilder& b) {
  const std::string op = n.op().substr(0, n.op().size() - 2);
  const int tensors = op == "MatrixSetDiag" ? 2 : 1;
  DeclineUnless(DiagonalBand(n, n.in(tensors)).IsMain());
  DeclineUnless(op != "MatrixDiag" ||
                (IsConstant(n.in(2), -1) && IsConstant(n.in(3), -1) && IsConstant(n.in(4), 0)));
  return {b.Add(op, {n.inputs().begin(), n.inputs().begin() + tensors})};
}

}  // namespace

Rewrites DiagonalRewrites() {
  constexpr const char* kHow = "expressed with a gather";
  return {
      {"MatrixDiagPartV2 MatrixDiagPartV3 MatrixDiagV2 MatrixDiagV3 MatrixSetDiagV2 "
       "MatrixSetDiagV3",
       "replaced with its first version", Exactness::kExact, UseFirstVersion},
      {"MatrixDiagV2 MatrixDiagV3", kHow, Exactness::kExact, MatricesOfDiagonals},
      {"MatrixSetDiagV2 MatrixSetDiagV3", kHow, Exactness::kExact, MatricesWithDiagonals},
      {"MatrixDiagPartV2 MatrixDiagPartV3", kHow, Exactness::kExact, DiagonalsOfMatrices},
  };
}

}  // namespace opcompat
