#include "convert/rewrites/partitions.h"

namespace opcompat {
namespace {

using namespace idioms;

// Where the items of a ragged tensor go in the dense one, worked out axis by axis.
class DensePlaces {
 public:
  // `wanted` has the size of each axis, or -1 for the least that holds every row.
  DensePlaces(NodeBuilder& b, const Value& wanted, const Value& rows)
      : b_(b),
        wanted_(wanted),
        places_(RangeTo(b, rows)),
        fits_(b.Add("Less", {places_, AddAxis(rows)})) {}

  void AddPartition(const Value& row_ids, const Value& splits) {
    const Value in_row =
        b_.Add("Sub", {RangeTo(b_, b_.Add("Size", {row_ids})), Gathered(b_, splits, row_ids)});
    const Value lengths = VectorOf(b_, {b_.Int(0), b_.Add("Add", {in_row, b_.Int(1)})});
    const Value size = AddAxis(b_.Add("Max", {lengths, b_.Int(0)}));
    fits_ = b_.Add("LogicalAnd", {Gathered(b_, fits_, row_ids), b_.Add("Less", {in_row, size})});
    places_ = b_.Add("Add", {b_.Add("Mul", {Gathered(b_, places_, row_ids), size}), in_row});
  }

  Value CountItems() const { return b_.Add("Size", {places_}); }

  // For each place of the dense tensor, the number of its item counted from 1, or 0 if it has none.
  Value Sources() const {
    const Value numbers = b_.Add("Add", {RangeTo(b_, CountItems()), b_.Int(1)});
    // The sum leaves out an id of -1.
    const Value ids = b_.Add("Select", {fits_, places_, Filled(b_, {CountItems()}, b_.Int(-1))});
    const Value shape = VectorOf(b_, sizes_);
    return Reshaped(b_, b_.Add("UnsortedSegmentSum", {numbers, ids, Product(b_, shape)}), {shape});
  }

 private:
  Value AddAxis(const Value& needed) {
    const Value given = ElementOf(b_, wanted_, static_cast<int>(sizes_.size()));
    if (given.known.value) return sizes_.emplace_back(IsConstant(given, -1) ? needed : given);
    return sizes_.emplace_back(
        b_.Add("Select", {b_.Add("Less", {given, b_.Int(0)}), needed, given}));
  }

  NodeBuilder& b_;
  Value wanted_;
  Values sizes_;
  // For each item of the last axis so far, its flat position, and whether it is not cut off.
  Value places_, fits_;
};

Values RaggedToDenseByGathering(const OldNode& n, NodeBuilder& b) {
  constexpr int kFirstPartition = 3;
  const auto& types = n.Attr("row_partition_types").list().s();
  DeclineUnless(!types.empty() && types.size() + kFirstPartition == std::ssize(n.inputs()),
                "its partitions do not fit their types");
  const auto partition = [&](int i) { return CastTo(b, n.in(kFirstPartition + i), pb::DT_INT32); };
  // A scalar leaves the whole shape open.
  Value wanted = b.Ints(Indices(types.size() + 1, -1));
  if (n.in(0).known.shape != Shape{}) {
    const Value given = n.in(0).known.value ? b.Ints(KnownInts(n.in(0), "the shape"))
                                            : Flattened(b, CastTo(b, n.in(0), pb::DT_INT32));
    wanted = VectorOf(b, {given, wanted});
  }
  const bool has_row_count = types[0] == "FIRST_DIM_SIZE";
  DensePlaces places(b, wanted,
                     has_row_count ? Reshaped(b, partition(0), {})
                                   : b.Add("Sub", {b.Add("Size", {partition(0)}), b.Int(1)}));
  for (int i = has_row_count ? 1 : 0; i < types.size(); ++i) {
    const Value given = partition(i);
    if (types[i] == "ROW_SPLITS") {
      places.AddPartition(RowIdsOfSplits(b, given), given);
    } else {
      DeclineUnless(types[i] == "VALUE_ROWIDS" && i > 0, "a partition has an unknown type");
      places.AddPartition(given, SplitsOfRowIds(b, given, places.CountItems()));
    }
  }
  const Values item_shape{b.Int(1), SizesOf(b, n.in(1), 1)};
  const Value filler = n.in(2).known.shape == Shape{}
                           ? Filled(b, item_shape, n.in(2))
                           : b.Add("BroadcastTo", {n.in(2), VectorOf(b, item_shape)});
  return {Gathered(b, Joined(b, {filler, n.in(1)}, 0), places.Sources())};
}

// To the sparse op, row ids are the indices of a tensor with one axis.
Values FillRowsAsSparse(const OldNode& n, NodeBuilder& b) {
  const Value indices = b.Add("ExpandDims", {n.in(0), b.Int(1)});
  Values outputs = b.AddAll("SparseFillEmptyRows",
                            {indices, n.in(1), Reshaped(b, n.in(2), {b.Int(1)}), n.in(3)});
  outputs[0] = Flattened(b, outputs[0]);
  return outputs;
}

}  // namespace

Rewrites RaggedRewrites() {
  return {
      {"RaggedTensorToTensor", "expressed with a gather", Exactness::kExact,
       RaggedToDenseByGathering},
      {"RaggedFillEmptyRows", "replaced with SparseFillEmptyRows", Exactness::kExact,
       FillRowsAsSparse},
  };
}

}  // namespace opcompat
