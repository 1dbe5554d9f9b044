// Ops that move a band of diagonals between matrices and a packed tensor, which has a row for each
// diagonal, from the highest down.

#include <optional>
#include <string>

#include "kernels/op_family.h"

namespace opcompat::kernels {
namespace {

// The diagonals from `low` to `high`. Diagonal d holds the elements whose column minus row is d.
struct DiagonalRange {
  Int low = 0, high = 0;

  Int count() const { return high - low + 1; }
  // A single diagonal is packed without an axis that counts diagonals.
  int packed_rank() const { return low == high ? 1 : 2; }
  Shape PackedSizes(Int length) const {
    return low == high ? Shape{length} : Shape{count(), length};
  }
  Int LongestIn(Int rows, Int columns) const {
    return std::min(rows + std::min<Int>(high, 0), columns - std::max<Int>(low, 0));
  }
};

DiagonalRange RangeFrom(const Indices& k) {
  if (k.empty() || k.size() > 2) throw InvalidInput("k must hold 1 or 2 values, not {}", k.size());
  constexpr Int kFarthest = Int{1} << 31;
  if (k.front() < -kFarthest || k.back() > kFarthest) throw InvalidInput("k is out of range");
  return {k.front(), AtLeast(k.back(), k.front(), "the last value of k")};
}

// The main diagonal, if the op has no such input.
std::optional<DiagonalRange> ConstantRange(const ShapeContext& context, int input) {
  if (input >= context.input_count()) return DiagonalRange{};
  context.WithRankAtMost(input, 1);
  const std::optional<Indices> k = context.Constant(input);
  return k ? std::optional(RangeFrom(*k)) : std::nullopt;
}

Shape ShapeWhenPacked(const Shape& matrices, const DiagonalRange& range) {
  const Shape batch = Head(matrices, RankOf(matrices) - 2);
  const Int rows = matrices[batch.size()], columns = matrices.back();
  if (!IsKnown(rows) || !IsKnown(columns)) return Chain(batch, range.PackedSizes(kUnknownSize));
  for (const Int diagonal : {range.low, range.high}) {
    if (diagonal != 0 && (diagonal <= -rows || diagonal >= columns)) {
      throw InvalidInput("a matrix of shape [{},{}] has no diagonal {}", rows, columns, diagonal);
    }
  }
  return Chain(batch, range.PackedSizes(range.LongestIn(rows, columns)));
}

Shapes ShapeOfPacked(const ShapeContext& context) {
  const MaybeShape matrices = context.WithRankAtLeast(0, 2);
  const std::optional<DiagonalRange> range = ConstantRange(context, 1);
  if (context.input_count() > 2) context.WithRank(2, 0);
  if (!matrices || !range) return {std::nullopt};
  return {ShapeWhenPacked(*matrices, *range)};
}

Shapes ShapeOfOverwritten(const ShapeContext& context) {
  const MaybeShape matrices = context.WithRankAtLeast(0, 2);
  const MaybeShape packed = context.WithRankAtLeast(1, 1);
  const std::optional<DiagonalRange> range = ConstantRange(context, 2);
  if (matrices && range) {
    MergeShapes(ShapeWhenPacked(*matrices, *range), packed,
                "the shapes of the old and new diagonals");
  }
  return {matrices};
}

// The rows and columns of a matrix whose longest diagonal in `range` has that length. A given size
// of -1 is inferred.
Shape UnpackedSizes(const DiagonalRange& range, Int length, Int rows, Int columns) {
  const Int least_rows = AddSizes(length, -std::min<Int>(range.high, 0));
  const Int least_columns = AddSizes(length, std::max<Int>(range.low, 0));
  if (rows == -1 && columns == -1) rows = columns = std::max(least_rows, least_columns);
  rows = rows == -1 ? least_rows : AtLeast(rows, least_rows, "num_rows");
  columns = columns == -1 ? least_columns : AtLeast(columns, least_columns, "num_cols");
  if (rows != least_rows && columns != least_columns) {
    throw InvalidInput("the diagonals are too short for a matrix of shape [{},{}]", rows, columns);
  }
  return {rows, columns};
}

Shapes ShapeOfUnpacked(const ShapeContext& context) {
  const std::optional<DiagonalRange> range = ConstantRange(context, 1);
  const MaybeShape packed = context.WithRankAtLeast(0, range ? range->packed_rank() : 1);
  const std::optional<Int> rows = context.ScalarConstant(2), columns = context.ScalarConstant(3);
  context.WithRank(4, 0);
  if (!packed || !range) return {std::nullopt};
  const Shape batch = Head(*packed, RankOf(*packed) - range->packed_rank());
  const Int length = packed->back();
  MergeShapes(packed, Chain(batch, range->PackedSizes(length)),
              "the diagonals' shape and the one for k");
  if (!rows || !columns || !IsKnown(length)) return {Chain(batch, {kUnknownSize, kUnknownSize})};
  return {Chain(batch, UnpackedSizes(*range, length, *rows, *columns))};
}

// For each element of a batch of matrices, its offset in the packed tensor, or kPadding if it is
// outside the band. Ops without the attr align every diagonal to the left.
Indices PackedOffsets(const KernelContext& context, const Shape& matrices, int k_input) {
  const DiagonalRange range = k_input < std::ssize(context.inputs)
                                  ? RangeFrom(IndicesIn(context.inputs[k_input]))
                                  : DiagonalRange{};
  const std::string align =
      Choice(context.node, "align", {"LEFT_LEFT", "LEFT_RIGHT", "RIGHT_LEFT", "RIGHT_RIGHT"});
  const Int rows = matrices[matrices.size() - 2], columns = matrices.back();
  const Int longest = range.LongestIn(rows, columns);
  Indices offsets(NumElements(matrices), kPadding);
  for (Int i = 0; i < std::ssize(offsets); ++i) {
    const Int row = i / columns % rows, column = i % columns, diagonal = column - row;
    if (diagonal < range.low || diagonal > range.high) continue;
    const bool is_right = diagonal > 0 ? align.starts_with("RIGHT") : align.ends_with("RIGHT");
    const Int gap =
        is_right ? longest - DiagonalRange{diagonal, diagonal}.LongestIn(rows, columns) : 0;
    const Int packed_row = i / columns / rows * range.count() + range.high - diagonal;
    offsets[i] = packed_row * longest + gap + std::min(row, column);
  }
  return offsets;
}

Tensors RunPack(const KernelContext& context) {
  const Indices targets = PackedOffsets(context, context.inputs[0].shape, 1);
  Indices sources(NumElements(context.shape()), kPadding);
  for (Int i = 0; i < std::ssize(targets); ++i) {
    if (targets[i] != kPadding) sources[targets[i]] = i;
  }
  const Tensor* padding = context.inputs.size() > 2 ? &context.inputs[2] : nullptr;
  return {Take(context.inputs[0], sources, context.shape(), padding)};
}

Tensors RunUnpack(const KernelContext& context) {
  return {Take(context.inputs[0], PackedOffsets(context, context.shape(), 1), context.shape(),
               &context.inputs[4])};
}

Tensors RunOverwrite(const KernelContext& context) {
  const Tensor &matrices = context.inputs[0], &packed = context.inputs[1];
  Indices sources = PackedOffsets(context, matrices.shape, 2);
  const Int matrices_start = packed.size();
  for (Int i = 0; i < std::ssize(sources); ++i) {
    if (sources[i] == kPadding) sources[i] = matrices_start + i;
  }
  return {Take(EndToEnd({&packed, &matrices}), sources, matrices.shape)};
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

// The diagonals that the input k names, from the highest down.
Index NamedDiagonals(const Call& call, std::size_t input) {
  if (input >= call.inputs.size()) return {0};
  const Index k = Integers(call[input]);
  Require(call[input].rank() <= 1 && (k.size() == 1 || k.size() == 2), "k needs 1 or 2 values");
  Require(k.front() <= k.back(), "k is out of order");
  Index diagonals(NumElements({k.back() - k.front() + 1}));
  std::iota(diagonals.rbegin(), diagonals.rend(), k.front());
  return diagonals;
}

// Where the elements of some diagonals lie, found by walking along each.
class DiagonalWalks {
 public:
  DiagonalWalks(const Index& diagonals, const Shape& sizes) : diagonals_(diagonals) {
    for (const std::int64_t diagonal : diagonals) {
      std::vector<Index>& walk = walks_.emplace_back();
      Index cell = diagonal < 0 ? Index{-diagonal, 0} : Index{0, diagonal};
      for (; IsInside(cell, sizes); ++cell[0], ++cell[1]) walk.push_back(cell);
      if (walk.empty() && diagonal != 0) is_outside_ = true;
      longest_ = std::max<std::int64_t>(longest_, std::ssize(walk));
    }
  }

  bool is_outside() const { return is_outside_; }
  Shape PackedShape(const Shape& batch) const {
    return Joined(batch,
                  walks_.size() == 1 ? Shape{longest_} : Shape{std::ssize(walks_), longest_});
  }

  // Visits each element's index in the matrices and in the packed array.
  void ForEach(const OpNode& node, const Shape& batch,
               const std::function<void(const Index&, const Index&)>& visit) const {
    const std::string align = node.String("align", "LEFT_LEFT");
    ForEachIndex(Joined(batch, {std::ssize(walks_)}), [&](const Index& row) {
      const std::vector<Index>& walk = walks_[row.back()];
      const char* mixed = diagonals_[row.back()] < 0 ? "RIGHT_LEFT" : "LEFT_RIGHT";
      std::int64_t place = align == "LEFT_LEFT" || align == mixed ? 0 : longest_ - std::ssize(walk);
      const Index matrix = Part(row, 0, std::ssize(batch));
      for (const Index& cell : walk) {
        visit(Joined(matrix, cell), Joined(walks_.size() == 1 ? matrix : row, {place++}));
      }
    });
  }

 private:
  Index diagonals_;
  std::vector<std::vector<Index>> walks_;
  std::int64_t longest_ = 0;
  bool is_outside_ = false;
};

DiagonalWalks WalksInFirstInput(const Call& call, std::size_t k_input) {
  DiagonalWalks walks(NamedDiagonals(call, k_input), From(call[0].shape, call[0].rank() - 2));
  if (walks.is_outside()) throw UnspecifiedCall("a diagonal is outside the matrix");
  return walks;
}

Array Packed(const Call& call) {
  const Array& matrices = call[0];
  const DiagonalWalks walks = WalksInFirstInput(call, 1);
  Array packed = Filled(matrices.dtype, walks.PackedShape(BatchOf(matrices)),
                        call.inputs.size() > 2 ? Scalar(call[2]) : Element{});
  walks.ForEach(call.node, BatchOf(matrices),
                [&](const Index& cell, const Index& slot) { packed.At(slot) = matrices.At(cell); });
  return packed;
}

Array WithDiagonals(const OpNode& node, Array matrices, const DiagonalWalks& walks,
                    const Array& packed) {
  const Shape batch = BatchOf(matrices);
  Require(packed.shape == walks.PackedShape(batch), "the diagonals do not fit the matrices");
  walks.ForEach(node, batch,
                [&](const Index& cell, const Index& slot) { matrices.At(cell) = packed.At(slot); });
  return matrices;
}

Array Overwritten(const Call& call) {
  return WithDiagonals(call.node, call[0], WalksInFirstInput(call, 2), call[1]);
}

Array Unpacked(const Call& call) {
  const Array& packed = call[0];
  const Index diagonals = NamedDiagonals(call, 1);
  const Shape batch = Part(packed.shape, 0, packed.rank() - (diagonals.size() == 1 ? 1 : 2));
  if (packed.shape.back() == 0) throw UnspecifiedCall("empty diagonals do not decide a size");
  // The smallest matrix is the one that just holds the diagonal nearest to the main one.
  const std::int64_t nearest = std::ranges::min(diagonals, {}, [](auto d) { return std::abs(d); });
  Shape smallest(2, packed.shape.back());
  smallest[nearest < 0 ? 0 : 1] += std::abs(nearest);
  Shape sizes{IntegerScalar(call[2]), IntegerScalar(call[3])};
  if (sizes == Shape{-1, -1}) sizes.assign(2, std::ranges::max(smallest));
  for (const int axis : {0, 1}) {
    if (sizes[axis] == -1) sizes[axis] = smallest[axis];
  }
  return WithDiagonals(call.node, Filled(packed.dtype, Joined(batch, sizes), Scalar(call[4])),
                       DiagonalWalks(diagonals, sizes), packed);
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

struct BandSample {
  Shape matrices;
  Input k;
  Shape packed;
  Attrs attrs{};
};

// Single diagonals, and bands on either side of the main diagonal and across it in each alignment.
std::vector<BandSample> BandSamples(const CaseSet& cases) {
  std::vector<BandSample> samples{{{2, 3, 4}, Scalar(0), {2, 3}},
                                  {{3, 4}, Vector({2}), {2}},
                                  {{4, 2}, Vector({-3, -3}), {1}},
                                  {{0, 2, 2}, Scalar(1), {0, 1}}};
  const std::vector<BandSample> bands{{{2, 3, 4}, Vector({-2, 3}), {2, 6, 3}},
                                      {{4, 4}, Vector({1, 3}), {3, 3}},
                                      {{5, 3}, Vector({-4, -1}), {4, 3}}};
  samples.insert(samples.end(), bands.begin(), bands.end());
  for (const char* align : {"LEFT_LEFT", "LEFT_RIGHT", "RIGHT_RIGHT"}) {
    if (!cases.Allows({"align", align})) continue;
    for (const BandSample& band : bands) {
      samples.push_back({band.matrices, band.k, band.packed, {{"align", align}}});
    }
  }
  return samples;
}

void PackCases(CaseSet& cases) {
  for (const BandSample& band : BandSamples(cases)) {
    cases.Add({Data(band.matrices, Fill::kDistinct), band.k, Data({})}, band.attrs);
  }
  cases.Add({EdgeData({5, 5}), Vector({-2, 2}), EdgeData({})});
  cases.Add({Data({2, 0}), Scalar(0), Data({})});
  cases.Add({Data({3, 3}), Vector({1, 0}), Data({})});
  cases.Add({Data({3}), Scalar(0), Data({})});
}

void OverwriteCases(CaseSet& cases) {
  for (const BandSample& band : BandSamples(cases)) {
    cases.Add({Data(band.matrices), Data(band.packed, Fill::kDistinct), band.k}, band.attrs);
  }
  cases.Add({EdgeData({5, 5}), EdgeData({3, 5}), Vector({-1, 1})});
  cases.Add({Data({3, 3}), Data({3}), Scalar(1)});
  cases.Add({Data({3, 3}), Data({3, 3}), Vector({0, 1})});
  cases.Add({Data({3, 3}), Data({2, 3}), Vector({1, 0})});
}

void UnpackCases(CaseSet& cases) {
  const auto add = [&](const Shape& packed, const Input& k, std::int64_t rows, std::int64_t columns,
                       const Attrs& attrs = {}) {
    cases.Add({Data(packed, Fill::kDistinct), k, Scalar(static_cast<judge::Real>(rows)),
               Scalar(static_cast<judge::Real>(columns)), Data({})},
              attrs);
  };
  for (const BandSample& band : BandSamples(cases)) {
    add(band.packed, band.k, band.matrices[band.matrices.size() - 2], band.matrices.back(),
        band.attrs);
  }
  add({2, 3}, Vector({1, 2}), -1, -1);
  add({2}, Scalar(-1), -1, -1);
  add({2}, Scalar(1), 4, -1);
  add({2}, Scalar(-1), -1, 5);
  cases.Add({EdgeData({3, 5}), Vector({-1, 1}), Scalar(-1), Scalar(-1), EdgeData({})});
  add({3}, Scalar(0), 2, 3);
  add({3, 3}, Vector({0, 1}), -1, -1);
  add({2, 3}, Vector({1, 0}), -1, -1);
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs PackedDiagonalOps() {
  OpSpecs ops{{"MatrixDiagPart", Takes(kData).Gives(kData), kAnyValue, ShapeOfPacked, RunPack,
               inputs::ForShapes({{5, 5}, {2, 3, 4}, {4, 2}, {2, 0}, {3}}), Judged(judge::Packed)}};
  for (const char* name : {"MatrixDiagPartV2", "MatrixDiagPartV3"}) {
    ops.push_back({name, Takes(kData, kIndices, kData).Gives(kData), kAnyValue, ShapeOfPacked,
                   RunPack, inputs::PackCases, Judged(judge::Packed)});
  }
  for (const char* name : {"MatrixDiagV2", "MatrixDiagV3"}) {
    ops.push_back({name, Takes(kData, kIndices, kIndices, kIndices, kData).Gives(kData), kAnyValue,
                   ShapeOfUnpacked, RunUnpack, inputs::UnpackCases, Judged(judge::Unpacked)});
  }
  for (const char* name : {"MatrixSetDiagV2", "MatrixSetDiagV3"}) {
    ops.push_back({name, Takes(kData, kData, kIndices).Gives(kData), kAnyValue, ShapeOfOverwritten,
                   RunOverwrite, inputs::OverwriteCases, Judged(judge::Overwritten)});
  }
  return ops;
}

}  // namespace opcompat::kernels
