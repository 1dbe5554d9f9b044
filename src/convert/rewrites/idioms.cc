#include "convert/rewrites/idioms.h"

#include <algorithm>
#include <numeric>

#include "kernels/core/integers.h"
#include "kernels/judge/array.h"

namespace opcompat::idioms {

int KnownRank(const Value& x, std::string_view what) {
  if (!x.known.shape) throw Declined("the rank of {} is unknown", what);
  return kernels::RankOf(*x.known.shape);
}

std::int64_t KnownSize(const Value& x, int axis, std::string_view what) {
  const int rank = KnownRank(x, what);
  const std::int64_t size = (*x.known.shape)[kernels::NormalizeAxis(axis, rank)];
  if (!kernels::IsKnown(size)) throw Declined("the size of axis {} of {} is unknown", axis, what);
  return size;
}

Indices KnownInts(const Value& x, std::string_view what) {
  if (!x.known.value || !IsPlainInteger(x.dtype)) throw Declined("{} is not a constant", what);
  return kernels::IndicesIn(*x.known.value);
}

std::int64_t KnownInt(const Value& x, std::string_view what) {
  const Indices values = KnownInts(x, what);
  if (values.size() != 1) throw Declined("{} is not one number", what);
  return values[0];
}

bool IsConstant(const Value& x, long double number) {
  return x.known.value && x.known.value->size() == 1 &&
         judge::ArrayOf(*x.known.value).elements[0].value == number;
}

Indices Axes(int count) {
  Indices axes(count);
  std::iota(axes.begin(), axes.end(), 0);
  return axes;
}

Value CastTo(NodeBuilder& b, const Value& x, pb::DataType dtype) {
  return x.dtype == dtype ? x : b.Add("Cast", {x}, {{"DstT", TypeAttr(dtype)}});
}

Value Zero(NodeBuilder& b, pb::DataType dtype) { return b.Constant(Tensor::Zeros(dtype, {})); }

Value IsInRange(NodeBuilder& b, const Value& x, const Value& first, const Value& end) {
  return b.Add("LogicalAnd", {b.Add("GreaterEqual", {x, first}), b.Add("Less", {x, end})});
}

Value ShapeOf(NodeBuilder& b, const Value& x) { return b.Add("Shape", {x}); }

Value SizeOf(NodeBuilder& b, const Value& x, int axis) { return ElementOf(b, ShapeOf(b, x), axis); }

Value SizesOf(NodeBuilder& b, const Value& x, int begin, std::optional<int> end) {
  return PartOf(b, ShapeOf(b, x), begin, end);
}

Value Product(NodeBuilder& b, const Value& sizes) { return b.Add("Prod", {sizes, b.Int(0)}); }

Value ElementOf(NodeBuilder& b, const Value& vector, int index) {
  const kernels::MaybeShape& sizes = vector.known.sizes;
  if (sizes && vector.source == nullptr) {
    const std::int64_t size = (*sizes)[kernels::NormalizeAxis(index, kernels::RankOf(*sizes))];
    if (kernels::IsKnown(size)) return b.Scalar(vector.dtype, static_cast<long double>(size));
  }
  Value element = b.Add("StridedSlice", {vector, b.Ints({index}), b.Ints({index + 1}), b.Ints({1})},
                        {{"shrink_axis_mask", IntAttr(1)}});
  element.known.shape.emplace();
  return element;
}

Value PartOf(NodeBuilder& b, const Value& vector, int begin, std::optional<int> end) {
  Value part =
      b.Add("StridedSlice", {vector, b.Ints({begin}), b.Ints({end.value_or(0)}), b.Ints({1})},
            {{"end_mask", IntAttr(end ? 0 : 1)}});
  const bool is_known = vector.source == nullptr && vector.known.sizes && part.known.value;
  return is_known ? b.Constant(*part.known.value) : part;
}

Value FirstOf(NodeBuilder& b, const Value& vector, const Value& count) {
  return b.Add("Slice", {vector, b.Ints({0}), VectorOf(b, {count})});
}

Value VectorOf(NodeBuilder& b, const Values& parts) {
  if (parts.empty()) return b.Ints({});
  const auto is_scalar = [](const Value& part) { return part.known.shape == Shape{}; };
  if (std::ranges::all_of(parts, is_scalar)) return b.Add("Pack", parts);
  Values vectors;
  for (const Value& part : parts)
    vectors.push_back(is_scalar(part) ? b.Add("Pack", {part}) : Flattened(b, part));
  return Joined(b, std::move(vectors), 0);
}

Value RangeTo(NodeBuilder& b, const Value& count) {
  return b.Add("Range", {b.Int(0), count, b.Int(1)});
}

Value Reshaped(NodeBuilder& b, const Value& x, const Values& shape) {
  const Value sizes = VectorOf(b, shape);
  const bool stays = sizes.known.value && kernels::IsFullyKnown(x.known.shape) &&
                     kernels::IndicesIn(*sizes.known.value) == x.known.shape;
  return stays ? x : b.Add("Reshape", {x, sizes});
}

Value Flattened(NodeBuilder& b, const Value& x) {
  return x.known.shape && x.known.shape->size() == 1 ? x : b.Add("Reshape", {x, b.Ints({-1})});
}

Value Filled(NodeBuilder& b, const Values& shape, const Value& element) {
  return b.Add("Fill", {VectorOf(b, shape), element});
}

Value Transposed(NodeBuilder& b, const Value& x, const Indices& order) {
  return std::ranges::is_sorted(order) ? x : b.Add("Transpose", {x, b.Ints(order)});
}

Value Joined(NodeBuilder& b, Values parts, int axis) {
  if (parts.size() == 1) return parts[0];
  parts.push_back(b.Int(axis));
  return b.Add("ConcatV2", std::move(parts));
}

Value Gathered(NodeBuilder& b, const Value& x, const Value& positions, int axis) {
  return b.Add("GatherV2", {x, positions, b.Int(axis)});
}

Rewrite Renaming(std::string op, const std::string& other, Exactness exactness) {
  return {.ops = std::move(op),
          .how = "replaced with " + other,
          .exactness = exactness,
          .build = [other](const OldNode& n, NodeBuilder& b) {
            return b.AddLike(n, other, n.inputs());
          }};
}

}  // namespace opcompat::idioms
