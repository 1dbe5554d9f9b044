#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/partial_shape.h"

// Arithmetic on sizes and shapes that may be unknown. What cannot be right throws InvalidInput.
namespace opcompat::kernels {

using Indices = std::vector<std::int64_t>;

// Absent if the rank is unknown.
using MaybeShape = std::optional<Shape>;

inline bool IsKnown(std::int64_t size) { return size != kUnknownSize; }
inline int RankOf(const Shape& shape) { return static_cast<int>(shape.size()); }

std::string Describe(const MaybeShape& shape);

// A shape of that rank with no size known; no shape if `rank` is itself unknown.
MaybeShape UnknownDims(std::int64_t rank);

std::int64_t AddSizes(std::int64_t a, std::int64_t b);
std::int64_t MultiplySizes(std::int64_t a, std::int64_t b);
std::int64_t ProductOf(const Shape& shape);
// `size` must be a multiple of `divisor`, which is positive. `what` names the size.
std::int64_t DivideSize(std::int64_t size, std::int64_t divisor, std::string_view what);

// What is known of two things that must be equal. `what` names the pair: "the inner sizes".
std::int64_t MergeSizes(std::int64_t a, std::int64_t b, std::string_view what);
MaybeShape MergeShapes(const MaybeShape& a, const MaybeShape& b, std::string_view what);

bool CanBroadcast(const Shape& a, const Shape& b);
MaybeShape BroadcastShapes(const MaybeShape& a, const MaybeShape& b);

// `axis` in [0, rank), where a negative one counts from the end.
int NormalizeAxis(std::int64_t axis, int rank);
// True for each of `axes`, which may name none twice.
std::vector<bool> MarkAxes(const Indices& axes, int rank);

// `value`, unless it is below `minimum`.
std::int64_t AtLeast(std::int64_t value, std::int64_t minimum, std::string_view what);

// The first `count` sizes, the sizes from `first` on, and two shapes end to end.
Shape Head(const Shape& shape, std::int64_t count);
Shape Tail(const Shape& shape, std::int64_t first);
Shape Chain(Shape a, const Shape& b);

Shape WithAxis(Shape shape, int axis, std::int64_t size);
Shape WithoutAxis(Shape shape, int axis);
Shape Permuted(const Shape& shape, const Indices& order);

}  // namespace opcompat::kernels
