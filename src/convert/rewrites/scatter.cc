#include "convert/rewrites/idioms.h"

namespace opcompat {
namespace {

using namespace idioms;

// A scatter as an update of whole rows of a matrix.
struct RowUpdates {
  RowUpdates(const OldNode& n, NodeBuilder& b) {
    const Value& tensor = n.in(0);
    DeclineUnless(KnownRank(n.in(1), "the indices") > 1, "the indices are a vector");
    const auto depth = static_cast<int>(KnownSize(n.in(1), -1, "the indices"));
    const Value sizes = SizesOf(b, tensor, 0, depth), width = Product(b, SizesOf(b, tensor, depth));
    const Value steps = b.Add("Cumprod", {sizes, b.Int(0)},
                              {{"exclusive", BoolAttr(true)}, {"reverse", BoolAttr(true)}});
    const Value offsets = b.Add("Mul", {CastTo(b, n.in(1), pb::DT_INT32), steps});
    count = Product(b, sizes);
    rows = Reshaped(b, tensor, {count, width});
    places = Flattened(b, b.Add("Sum", {offsets, b.Int(-1)}));
    updates = Reshaped(b, n.in(2), {b.Add("Size", {places}), width});
  }

  // `places` has the row that each row of `updates` goes to.
  Value count, rows, places, updates;
};

// An unsorted segment op would turn an infinity into the largest finite number, so the updates are
// sorted by their place first.
Values ScatterExtremes(const OldNode& n, NodeBuilder& b) {
  const bool is_min = n.op() == "TensorScatterMin";
  const RowUpdates scatter(n, b);
  const Values unique = b.AddAll("Unique", {scatter.places});
  const Values sorted = b.AddAll("TopKV2", {b.Add("Neg", {unique[1]}), b.Add("Size", {unique[1]})});
  const Value best = b.Add(is_min ? "SegmentMin" : "SegmentMax",
                           {Gathered(b, scatter.updates, sorted[1]), b.Add("Neg", {sorted[0]})});
  const Value merged =
      b.Add(is_min ? "Minimum" : "Maximum", {Gathered(b, scatter.rows, unique[0]), best});
  const Value places = b.Add("ExpandDims", {unique[0], b.Int(1)});
  return {Reshaped(b, b.Add("TensorScatterUpdate", {scatter.rows, places, merged}),
                   {ShapeOf(b, n.in(0))})};
}

// Of several updates of one row, the last one counts, as in the CPU kernel.
Values ScatterByGathering(const OldNode& n, NodeBuilder& b) {
  const RowUpdates scatter(n, b);
  const Value numbers = b.Add("Add", {RangeTo(b, b.Add("Size", {scatter.places})), scatter.count});
  const Value last = b.Add("UnsortedSegmentMax", {numbers, scatter.places, scatter.count});
  const Value sources = b.Add("Maximum", {last, RangeTo(b, scatter.count)});
  const Value result = Gathered(b, Joined(b, {scatter.rows, scatter.updates}, 0), sources);
  return {Reshaped(b, result, {ShapeOf(b, n.in(0))})};
}

Values ScatterBySumming(const OldNode& n, NodeBuilder& b) {
  const RowUpdates scatter(n, b);
  const Value sums = b.Add("UnsortedSegmentSum", {scatter.updates, scatter.places, scatter.count});
  const Value result = b.Add(n.op() == "TensorScatterAdd" ? "Add" : "Sub", {scatter.rows, sums});
  return {Reshaped(b, result, {ShapeOf(b, n.in(0))})};
}

// The same slice of the positions says where the value goes.
Values UpdateSliceByScattering(const OldNode& n, NodeBuilder& b) {
  const Value shape = ShapeOf(b, n.in(0));
  const Value positions = Reshaped(b, RangeTo(b, b.Add("Size", {n.in(0)})), {shape});
  const Value places = b.AddLike(n, "StridedSlice", {positions, n.in(1), n.in(2), n.in(3)}).at(0);
  const Value updates = b.Add("BroadcastTo", {n.in(4), ShapeOf(b, places)});
  const Value flat =
      b.Add("TensorScatterUpdate",
            {Flattened(b, n.in(0)), b.Add("ExpandDims", {Flattened(b, places), b.Int(1)}),
             Flattened(b, updates)});
  return {Reshaped(b, flat, {shape})};
}

}  // namespace

Rewrites ScatterRewrites() {
  return {
      {"TensorScatterMax TensorScatterMin", "expressed with segments and TensorScatterUpdate",
       Exactness::kExact, ScatterExtremes},
      {"TensorScatterUpdate", "expressed with a gather", Exactness::kExact, ScatterByGathering},
      {"TensorStridedSliceUpdate", "replaced with TensorScatterUpdate", Exactness::kExact,
       UpdateSliceByScattering},
      {"TensorScatterAdd TensorScatterSub", "expressed with UnsortedSegmentSum",
       Exactness::kWithinRounding, ScatterBySumming},
  };
}

}  // namespace opcompat
