#include "convert/rewrites/idioms.h"

namespace opcompat {
namespace {

using namespace idioms;

// Each batch becomes a range of rows of one table.
Values GatherWithoutBatches(const OldNode& n, NodeBuilder& b) {
  const Value &params = n.in(0), &indices = n.in(1);
  auto batch_axes = static_cast<int>(n.Int("batch_dims"));
  DeclineUnless(batch_axes != 0 && b.misfit().kind != Misfit::Kind::kDtype);
  if (batch_axes < 0) batch_axes += KnownRank(indices, "the indices");
  auto axis = static_cast<int>(KnownInt(n.in(2), "the axis"));
  if (axis < 0) axis += KnownRank(params, "the gathered tensor");
  const Value batches = Product(b, SizesOf(b, params, 0, batch_axes));
  const Value between = Product(b, SizesOf(b, params, batch_axes, axis));
  const Value tables = b.Add("Mul", {batches, between}), rows = SizeOf(b, params, axis);
  const Value row_shape = SizesOf(b, params, axis + 1), asked = SizesOf(b, indices, batch_axes);
  const Value one = b.Int(1);
  const Value starts =
      Reshaped(b, b.Add("Mul", {RangeTo(b, tables), rows}), {batches, between, one});
  const Value own =
      Reshaped(b, CastTo(b, indices, pb::DT_INT32), {batches, one, Product(b, asked)});
  const Value table = Reshaped(b, params, {b.Add("Mul", {tables, rows}), row_shape});
  return {Reshaped(b, Gathered(b, table, b.Add("Add", {starts, own})),
                   {SizesOf(b, params, 0, axis), asked, row_shape})};
}

Values GatherAlongFirstAxis(const OldNode& n, NodeBuilder& b) {
  DeclineUnless(b.misfit().kind == Misfit::Kind::kOp);
  DeclineUnless(IsConstant(n.in(2), 0), "the axis is not the constant 0");
  return {b.Add("Gather", {n.in(0), n.in(1)})};
}

// XLA moves a slice back until it fits.
Value StartThatFits(NodeBuilder& b, const Value& x, const Value& start, const Value& sizes) {
  const Value last = CastTo(b, b.Add("Sub", {ShapeOf(b, x), sizes}), start.dtype);
  return CastTo(b, b.Add("Maximum", {b.Add("Minimum", {start, last}), Zero(b, start.dtype)}),
                pb::DT_INT32);
}

Values SliceThatFits(const OldNode& n, NodeBuilder& b) {
  const Value sizes = CastTo(b, n.in(2), pb::DT_INT32);
  return {b.Add("Slice", {n.in(0), StartThatFits(b, n.in(0), n.in(1), sizes), sizes})};
}

Values UpdateSliceThatFits(const OldNode& n, NodeBuilder& b) {
  const Value sizes = ShapeOf(b, n.in(1)), start = StartThatFits(b, n.in(0), n.in(2), sizes);
  return {b.Add("TensorStridedSliceUpdate", {n.in(0), start, b.Add("Add", {start, sizes}),
                                             Filled(b, {ShapeOf(b, sizes)}, b.Int(1)), n.in(1)})};
}

// The exact result meets every recall target, and is what the op gives on a CPU or a GPU.
Values ExactTopK(const OldNode& n, NodeBuilder& b) {
  DeclineUnless(n.Bool("aggregate_to_topk"), "the size of its result depends on the device");
  n.Ignore("recall_target");
  n.Ignore("reduction_input_size_override");
  Indices order;
  if (const std::int64_t axis = n.Int("reduction_dimension"); axis != -1) {
    order = Axes(KnownRank(n.in(0), "the input"));
    std::swap(order[kernels::NormalizeAxis(axis, kernels::RankOf(order))], order.back());
  }
  const auto oriented = [&](const Value& x) { return n.Bool("is_max_k") ? x : b.Add("Neg", {x}); };
  const Values top =
      b.AddAll("TopKV2", {oriented(Transposed(b, n.in(0), order)), b.Int(n.Int("k"))});
  return {Transposed(b, oriented(top[0]), order), Transposed(b, top[1], order)};
}

// Without softness, the selected boxes keep their scores. Those of the padding are 0.
Values SuppressWithoutSoftness(const OldNode& n, NodeBuilder& b) {
  DeclineUnless(IsConstant(n.in(5), 0), "soft_nms_sigma is not the constant 0");
  const Values kept =
      b.AddLike(n, "NonMaxSuppressionV4", {n.inputs().begin(), n.inputs().end() - 1});
  if (!n.Bool("pad_to_max_output_size")) return {kept[0], Gathered(b, n.in(1), kept[0]), kept[1]};
  const Value padding = b.Add("Sub", {b.Add("Size", {kept[0]}), kept[1]});
  const Value scores = Joined(b,
                              {Gathered(b, n.in(1), FirstOf(b, kept[0], kept[1])),
                               Filled(b, {padding}, Zero(b, n.in(1).dtype))},
                              0);
  return {kept[0], scores, kept[1]};
}

Values SuppressAndCount(const OldNode& n, NodeBuilder& b) {
  const Value kept = b.AddLike(n, "NonMaxSuppressionV3", n.inputs()).at(0);
  const Value count = b.Add("Size", {kept});
  if (!n.Bool("pad_to_max_output_size")) return {kept, count};
  return {Joined(b, {kept, Filled(b, {b.Add("Sub", {n.in(2), count})}, b.Int(0))}, 0), count};
}

// Boxes are chosen from the highest score down, so a threshold only cuts off the end.
Values SuppressAndCutOff(const OldNode& n, NodeBuilder& b) {
  const Value kept =
      b.AddLike(n, "NonMaxSuppressionV2", {n.inputs().begin(), n.inputs().end() - 1}).at(0);
  const Value is_high =
      b.Add("Greater", {Gathered(b, n.in(1), kept), CastTo(b, n.in(4), n.in(1).dtype)});
  return {FirstOf(b, kept, b.Add("Sum", {CastTo(b, is_high, pb::DT_INT32), b.Int(0)}))};
}

}  // namespace

// Ops that pick some elements of a tensor.
Rewrites SelectionRewrites() {
  constexpr Exactness kExact = Exactness::kExact;
  return {
      {"GatherV2", "its batches gathered as one", kExact, GatherWithoutBatches},
      {"GatherV2", "replaced with Gather", kExact, GatherAlongFirstAxis},
      {"XlaDynamicSlice", "replaced with Slice", kExact, SliceThatFits},
      {"XlaDynamicUpdateSlice", "replaced with TensorStridedSliceUpdate", kExact,
       UpdateSliceThatFits},
      {"ApproxTopK", "replaced with TopKV2", kExact, ExactTopK},
      {"NonMaxSuppressionV5", "replaced with NonMaxSuppressionV4", kExact, SuppressWithoutSoftness},
      {"NonMaxSuppressionV4", "replaced with NonMaxSuppressionV3", kExact, SuppressAndCount},
      {"NonMaxSuppressionV3", "replaced with NonMaxSuppressionV2", kExact, SuppressAndCutOff},
  };
}

}  // namespace opcompat
