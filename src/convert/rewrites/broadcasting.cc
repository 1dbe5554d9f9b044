#include <algorithm>

#include "convert/rewrites/idioms.h"

namespace opcompat {
namespace {

using namespace idioms;

Value BroadcastUnlessEqual(NodeBuilder& b, const Value& x, const Value& shape) {
  const bool is_equal = shape.known.value && kernels::IsFullyKnown(x.known.shape) &&
                        KnownInts(shape, "the shape") == x.known.shape;
  return is_equal ? x : b.Add("BroadcastTo", {x, shape});
}

// The shape, with ones before it up to the given rank.
Value ShapeOfRank(NodeBuilder& b, const Value& x, const Value& rank) {
  const Value missing = b.Add("Sub", {rank, b.Add("Rank", {x})});
  return VectorOf(b, {Filled(b, {missing}, b.Int(1)), ShapeOf(b, x)});
}

// Select takes a scalar condition, or else three tensors of one shape.
Values SelectAfterBroadcasting(const OldNode& n, NodeBuilder& b) {
  const bool has_scalar_condition = n.in(0).known.shape == Shape{};
  Value shape = b.Add("BroadcastArgs", {ShapeOf(b, n.in(1)), ShapeOf(b, n.in(2))});
  if (!has_scalar_condition) shape = b.Add("BroadcastArgs", {shape, ShapeOf(b, n.in(0))});
  return {b.Add("Select", {has_scalar_condition ? n.in(0) : BroadcastUnlessEqual(b, n.in(0), shape),
                           BroadcastUnlessEqual(b, n.in(1), shape),
                           BroadcastUnlessEqual(b, n.in(2), shape)})};
}

Values BroadcastByTiling(const OldNode& n, NodeBuilder& b) {
  DeclineUnless(b.misfit().kind != Misfit::Kind::kFeature);
  const Value wanted = CastTo(b, n.in(1), pb::DT_INT32);
  const Value own = ShapeOfRank(b, n.in(0), b.Add("Size", {wanted}));
  const Value repeats = b.Add("FloorDiv", {wanted, b.Add("Maximum", {own, b.Int(1)})});
  return {b.Add("Tile", {b.Add("Reshape", {n.in(0), own}), repeats})};
}

// The two inputs, which are batches of matrices, with one batch shape.
Values WithEqualBatches(const OldNode& n, NodeBuilder& b) {
  const Value batch =
      b.Add("BroadcastArgs", {SizesOf(b, n.in(0), 0, -2), SizesOf(b, n.in(1), 0, -2)});
  Values factors;
  for (const Value& x : n.inputs()) {
    factors.push_back(BroadcastUnlessEqual(b, x, VectorOf(b, {batch, SizesOf(b, x, -2)})));
  }
  return factors;
}

Values MultiplyEqualBatches(const OldNode& n, NodeBuilder& b) {
  return b.AddLike(n, "BatchMatMul", WithEqualBatches(n, b));
}

Values SolveEqualBatches(const OldNode& n, NodeBuilder& b) {
  DeclineUnless(b.misfit().kind == Misfit::Kind::kFeature);
  return b.AddLike(n, n.op(), WithEqualBatches(n, b));
}

bool AlwaysBroadcast(const kernels::MaybeShape& a, const kernels::MaybeShape& b) {
  if (a == Shape{} || b == Shape{}) return true;
  if (!a || !b) return false;
  const auto fit = [](std::int64_t x, std::int64_t y) {
    return x == 1 || y == 1 || (x == y && kernels::IsKnown(x));
  };
  const auto [rest_of_a, rest_of_b] =
      std::mismatch(a->rbegin(), a->rend(), b->rbegin(), b->rend(), fit);
  return rest_of_a == a->rend() || rest_of_b == b->rend();
}

// `x` if `is_kept`, and otherwise a scalar.
Value KeptOrScalar(NodeBuilder& b, const Value& x, const Value& is_kept) {
  const Value elements = Joined(b, {Flattened(b, x), VectorOf(b, {Zero(b, x.dtype)})}, 0);
  const Value count = b.Add("Select", {is_kept, b.Add("Size", {x}), b.Int(1)});
  const Value rank = b.Add("Select", {is_kept, b.Add("Rank", {x}), b.Int(0)});
  return b.Add("Reshape", {FirstOf(b, elements, count), FirstOf(b, ShapeOf(b, x), rank)});
}

// Python's == gives the scalar false for shapes that do not broadcast, where old kernels fail.
Values CompareAnyShapes(const OldNode& n, NodeBuilder& b) {
  DeclineUnless(!n.Bool("incompatible_shape_error") && b.misfit().kind == Misfit::Kind::kAttr);
  const Value &x = n.in(0), &y = n.in(1);
  if (AlwaysBroadcast(x.known.shape, y.known.shape)) return {b.Add(n.op(), {x, y})};
  const Value rank = b.Add("Maximum", {b.Add("Rank", {x}), b.Add("Rank", {y})}), one = b.Int(1);
  const Value of_x = ShapeOfRank(b, x, rank), of_y = ShapeOfRank(b, y, rank);
  const Value has_one =
      b.Add("LogicalOr", {b.Add("Equal", {of_x, one}), b.Add("Equal", {of_y, one})});
  const Value fits =
      b.Add("All", {b.Add("LogicalOr", {has_one, b.Add("Equal", {of_x, of_y})}), b.Int(0)});
  const Value equal = b.Add("Equal", {KeptOrScalar(b, x, fits), KeptOrScalar(b, y, fits)});
  const Value result = b.Add("LogicalAnd", {equal, fits});
  return {n.op() == "Equal" ? result : b.Add("LogicalNot", {result})};
}

}  // namespace

Rewrites BroadcastRewrites() {
  return {
      {"SelectV2", "replaced with Select", Exactness::kExact, SelectAfterBroadcasting},
      {"BroadcastTo", "replaced with Tile", Exactness::kExact, BroadcastByTiling},
      {"BatchMatMulV2", "replaced with BatchMatMul", Exactness::kWithinRounding,
       MultiplyEqualBatches},
      {"MatrixTriangularSolve", "its batches broadcast beforehand", Exactness::kWithinRounding,
       SolveEqualBatches},
      {"Equal NotEqual", "made to compare only shapes that fit", Exactness::kExact,
       CompareAnyShapes},
  };
}

}  // namespace opcompat
