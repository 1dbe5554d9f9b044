#pragma once

#include "convert/rewrites/idioms.h"

// The two ways to say which row of a ragged tensor each value is in. Both are int32 vectors.
namespace opcompat::idioms {

// The row of a value is the number of rows that end at or before it.
inline Value RowIdsOfSplits(NodeBuilder& b, const Value& splits) {
  const Value ends = PartOf(b, splits, 1), count = ElementOf(b, splits, -1);
  const Value ending_here = b.Add("UnsortedSegmentSum", {Filled(b, {ShapeOf(b, ends)}, b.Int(1)),
                                                         ends, b.Add("Add", {count, b.Int(1)})});
  return PartOf(b, b.Add("Cumsum", {ending_here, b.Int(0)}), 0, -1);
}

inline Value SplitsOfRowIds(NodeBuilder& b, const Value& row_ids, const Value& rows) {
  const Value lengths =
      b.Add("UnsortedSegmentSum", {Filled(b, {ShapeOf(b, row_ids)}, b.Int(1)), row_ids, rows});
  return VectorOf(b, {b.Int(0), b.Add("Cumsum", {lengths, b.Int(0)})});
}

}  // namespace opcompat::idioms
