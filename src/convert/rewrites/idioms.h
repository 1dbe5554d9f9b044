#pragma once

#include <optional>
#include <string_view>

#include "convert/node_builder.h"
#include "convert/rewrites/families.h"
#include "kernels/core/dims.h"

// The steps that many rewrites share. Sizes, shapes and positions are int32. What the graph knows
// of them becomes a constant, and the rest is computed when the model runs.
namespace opcompat::idioms {

using kernels::Indices;

// These decline unless the graph proves the answer. `what` names the tensor: "the filter".
int KnownRank(const Value& x, std::string_view what);
// A negative axis counts from the end, here and below.
std::int64_t KnownSize(const Value& x, int axis, std::string_view what);
Indices KnownInts(const Value& x, std::string_view what);
std::int64_t KnownInt(const Value& x, std::string_view what);

// Whether the tensor is known to be that one number.
bool IsConstant(const Value& x, long double number);

// 0, 1, ..., `count` - 1.
Indices Axes(int count);

Value CastTo(NodeBuilder& b, const Value& x, pb::DataType dtype);
// 0, false or "".
Value Zero(NodeBuilder& b, pb::DataType dtype);
// Whether each element is at least `first` and below `end`.
Value IsInRange(NodeBuilder& b, const Value& x, const Value& first, const Value& end);

Value ShapeOf(NodeBuilder& b, const Value& x);
Value SizeOf(NodeBuilder& b, const Value& x, int axis);
// The sizes of the axes from `begin` up to `end`, or up to the last.
Value SizesOf(NodeBuilder& b, const Value& x, int begin, std::optional<int> end = {});
Value Product(NodeBuilder& b, const Value& sizes);

// One element of a vector, and the elements from `begin` up to `end`, or up to the last.
Value ElementOf(NodeBuilder& b, const Value& vector, int index);
Value PartOf(NodeBuilder& b, const Value& vector, int begin, std::optional<int> end = {});
// The first `count` elements of a vector.
Value FirstOf(NodeBuilder& b, const Value& vector, const Value& count);
// Joins scalars and vectors.
Value VectorOf(NodeBuilder& b, const Values& parts);
// 0, 1, ..., `count` - 1.
Value RangeTo(NodeBuilder& b, const Value& count);

// `shape` has the parts that VectorOf takes.
Value Reshaped(NodeBuilder& b, const Value& x, const Values& shape);
Value Flattened(NodeBuilder& b, const Value& x);
Value Filled(NodeBuilder& b, const Values& shape, const Value& element);
Value Transposed(NodeBuilder& b, const Value& x, const Indices& order);
Value Joined(NodeBuilder& b, Values parts, int axis);
Value Gathered(NodeBuilder& b, const Value& x, const Value& positions, int axis = 0);

// A rewrite that gives a node's inputs and attrs to another op.
Rewrite Renaming(std::string op, const std::string& other, Exactness exactness = Exactness::kExact);

}  // namespace opcompat::idioms
