#include "kernels/core/dims.h"

#include <algorithm>

namespace opcompat::kernels {
namespace {

// The size `back` places from the end, where a shorter shape has ones in front.
std::int64_t SizeFromEnd(const Shape& shape, std::size_t back) {
  return back < shape.size() ? shape[shape.size() - 1 - back] : 1;
}

bool SizesConflict(std::int64_t a, std::int64_t b) { return IsKnown(a) && IsKnown(b) && a != b; }

}  // namespace

std::string Describe(const MaybeShape& shape) { return DescribePartialShape({shape}); }

MaybeShape UnknownDims(std::int64_t rank) {
  if (!IsKnown(rank)) return std::nullopt;
  if (rank > static_cast<std::int64_t>(kMaxTensorRank)) {
    throw InvalidInput("a tensor cannot have {} dimensions; the most is {}", rank, kMaxTensorRank);
  }
  return Shape(rank, kUnknownSize);
}

std::int64_t AddSizes(std::int64_t a, std::int64_t b) {
  if (!IsKnown(a) || !IsKnown(b)) return kUnknownSize;
  std::int64_t sum = 0;
  if (__builtin_add_overflow(a, b, &sum)) throw InvalidInput("size {} + {} overflows", a, b);
  return sum;
}

std::int64_t MultiplySizes(std::int64_t a, std::int64_t b) {
  if (a == 0 || b == 0) return 0;
  if (!IsKnown(a) || !IsKnown(b)) return kUnknownSize;
  std::int64_t product = 0;
  if (__builtin_mul_overflow(a, b, &product)) throw InvalidInput("size {} * {} overflows", a, b);
  return product;
}

std::int64_t ProductOf(const Shape& shape) {
  std::int64_t product = 1;
  for (const std::int64_t size : shape) product = MultiplySizes(product, size);
  return product;
}

std::int64_t DivideSize(std::int64_t size, std::int64_t divisor, std::string_view what) {
  if (!IsKnown(size) || !IsKnown(divisor)) return kUnknownSize;
  if (size % divisor != 0) {
    throw InvalidInput("{} is {}, which is not a multiple of {}", what, size, divisor);
  }
  return size / divisor;
}

std::int64_t MergeSizes(std::int64_t a, std::int64_t b, std::string_view what) {
  if (SizesConflict(a, b)) throw InvalidInput("{} must be equal, but are {} and {}", what, a, b);
  return IsKnown(a) ? a : b;
}

MaybeShape MergeShapes(const MaybeShape& a, const MaybeShape& b, std::string_view what) {
  if (!a || !b) return a ? a : b;
  if (!std::equal(a->begin(), a->end(), b->begin(), b->end(),
                  [](std::int64_t x, std::int64_t y) { return !SizesConflict(x, y); })) {
    throw InvalidInput("{} must be equal, but are {} and {}", what, Describe(a), Describe(b));
  }
  Shape merged = *a;
  for (std::size_t i = 0; i < merged.size(); ++i) merged[i] = std::max(merged[i], (*b)[i]);
  return merged;
}

bool CanBroadcast(const Shape& a, const Shape& b) {
  for (std::size_t back = 0; back < std::min(a.size(), b.size()); ++back) {
    const std::int64_t x = SizeFromEnd(a, back);
    const std::int64_t y = SizeFromEnd(b, back);
    if (x != 1 && y != 1 && SizesConflict(x, y)) return false;
  }
  return true;
}

MaybeShape BroadcastShapes(const MaybeShape& a, const MaybeShape& b) {
  if (!a || !b) return std::nullopt;
  if (!CanBroadcast(*a, *b)) {
    throw InvalidInput("shapes {} and {} do not broadcast", Describe(a), Describe(b));
  }
  Shape result(std::max(a->size(), b->size()));
  for (std::size_t back = 0; back < result.size(); ++back) {
    const std::int64_t x = SizeFromEnd(*a, back);
    const std::int64_t y = SizeFromEnd(*b, back);
    result[result.size() - 1 - back] = x == 1 ? y : (y == 1 ? x : std::max(x, y));
  }
  return result;
}

int NormalizeAxis(std::int64_t axis, int rank) {
  if (axis < -rank || axis >= rank) {
    throw InvalidInput("axis {} is out of range for rank {}", axis, rank);
  }
  return static_cast<int>(axis < 0 ? axis + rank : axis);
}

std::vector<bool> MarkAxes(const Indices& axes, int rank) {
  std::vector<bool> marked(rank);
  for (const std::int64_t given : axes) {
    const int axis = NormalizeAxis(given, rank);
    if (marked[axis]) throw InvalidInput("axis {} is named twice", axis);
    marked[axis] = true;
  }
  return marked;
}

std::int64_t AtLeast(std::int64_t value, std::int64_t minimum, std::string_view what) {
  if (value < minimum) throw InvalidInput("{} must be at least {}, not {}", what, minimum, value);
  return value;
}

Shape Head(const Shape& shape, std::int64_t count) {
  return {shape.begin(), shape.begin() + count};
}

Shape Tail(const Shape& shape, std::int64_t first) { return {shape.begin() + first, shape.end()}; }

Shape Chain(Shape a, const Shape& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

Shape WithAxis(Shape shape, int axis, std::int64_t size) {
  shape.insert(shape.begin() + axis, size);
  return shape;
}

Shape WithoutAxis(Shape shape, int axis) {
  shape.erase(shape.begin() + axis);
  return shape;
}

Shape Permuted(const Shape& shape, const Indices& order) {
  Shape permuted;
  for (const std::int64_t axis : order) permuted.push_back(shape[axis]);
  return permuted;
}

}  // namespace opcompat::kernels
