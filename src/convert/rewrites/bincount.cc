#include "convert/rewrites/partitions.h"

namespace opcompat {
namespace {

using namespace idioms;

// What the three ops have in common. Their last two inputs are the number of bins and the weights.
// `row_ids` has the row of each of the flat `values`, or is one row for them all. Returns a matrix.
Value CountInRows(const OldNode& n, NodeBuilder& b, const Value& values, const Value& row_ids,
                  const Value& rows) {
  const Value& weights = n.inputs().back();
  const Value size = Reshaped(b, n.in(n.inputs().size() - 2), {});
  const Value bins = CastTo(b, size, pb::DT_INT32), count = b.Add("Size", {values});
  const Value in_row = CastTo(b, values, pb::DT_INT32);
  // The sum leaves out an id of -1, as the ops leave out a value that has no bin.
  const Value ids = b.Add("Select", {IsInRange(b, values, Zero(b, values.dtype), size),
                                     b.Add("Add", {b.Add("Mul", {row_ids, bins}), in_row}),
                                     Filled(b, {count}, b.Int(-1))});
  const bool is_binary = n.Bool("binary_output");
  const Value one = b.Scalar(weights.dtype, 1);
  Value terms = Filled(b, {count}, one);
  // Empty weights stand for ones.
  const bool may_have_weights =
      !weights.known.shape || kernels::ProductOf(*weights.known.shape) != 0;
  if (may_have_weights && !is_binary) {
    terms = FirstOf(b, Joined(b, {Flattened(b, weights), terms}, 0), count);
  }
  Value sums = b.Add("UnsortedSegmentSum", {terms, ids, b.Add("Mul", {rows, bins})});
  if (is_binary) sums = b.Add("Minimum", {sums, one});
  return Reshaped(b, sums, {rows, bins});
}

// The input is a vector, which is one row, or a matrix.
Values CountDense(const OldNode& n, NodeBuilder& b) {
  const Value values = Flattened(b, n.in(0));
  if (n.in(0).known.shape && n.in(0).known.shape->size() <= 1) {
    return {Flattened(b, CountInRows(n, b, values, b.Int(0), b.Int(1)))};
  }
  const Value batch = SizesOf(b, n.in(0), 0, -1);
  const Value width = b.Add("Maximum", {Product(b, SizesOf(b, n.in(0), -1)), b.Int(1)});
  const Value row_ids = b.Add("FloorDiv", {RangeTo(b, b.Add("Size", {values})), width});
  const Value counts = CountInRows(n, b, values, row_ids, Product(b, batch));
  return {Reshaped(b, counts, {batch, SizeOf(b, counts, 1)})};
}

Values CountRagged(const OldNode& n, NodeBuilder& b) {
  const Value splits = CastTo(b, n.in(0), pb::DT_INT32);
  const Value rows = b.Add("Sub", {b.Add("Size", {splits}), b.Int(1)});
  return {CountInRows(n, b, Flattened(b, n.in(1)), RowIdsOfSplits(b, splits), rows)};
}

Values CountSparse(const OldNode& n, NodeBuilder& b) {
  const std::int64_t rank = KnownSize(n.in(2), 0, "dense_shape");
  DeclineUnless(rank == 1 || rank == 2, "the input is neither a vector nor a matrix");
  if (rank == 1) return {Flattened(b, CountInRows(n, b, n.in(1), b.Int(0), b.Int(1)))};
  const Value row_ids = Gathered(b, CastTo(b, n.in(0), pb::DT_INT32), b.Int(0), 1);
  const Value rows = ElementOf(b, CastTo(b, n.in(2), pb::DT_INT32), 0);
  return {CountInRows(n, b, n.in(1), row_ids, rows)};
}

}  // namespace

Rewrites BincountRewrites() {
  constexpr const char* kHow = "expressed with UnsortedSegmentSum";
  return {
      {"DenseBincount", kHow, Exactness::kWithinRounding, CountDense},
      {"RaggedBincount", kHow, Exactness::kWithinRounding, CountRagged},
      {"SparseBincount", kHow, Exactness::kWithinRounding, CountSparse},
  };
}

}  // namespace opcompat
