#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "kernels/judge/numbers.h"

namespace opcompat::judge {

// How near to the true value a result must be. comparison.cc has the figures.
enum class Bound : std::uint8_t {
  kCopied,            // the same value, even a subnormal one
  kExact,             //
  kCorrectlyRounded,  // correctly rounded, as + - * / are
  kApproximate,       //
  kSpecialFunction,   // special functions
  // The expected value was recorded from another kernel, so it has rounding errors of its own.
  kRecorded,
  kRecordedSpecialFunction,
  kUnspecified,  // undefined or a matter of convention: any result will do
  kByLaw,        // one of several right results, which the op's law tells from wrong ones
  kInvalid,      // the whole call must fail, as for an integer division by zero
};

// A convention under which a kernel may give another result. Its cell gets a remark.
enum class ToleratedDeviation : std::uint8_t { kNone, kSubnormal, kSignOfZero, kNanConvention };

// One value of an input, or what one value of an output must be.
struct Element {
  Number value{};
  Bound bound = Bound::kCopied;
  // An error of roundings * epsilon * size is allowed too: n and the sum of |terms| for a sum.
  Real roundings = 0, size = 0;
  // True if the value is a sum and `size` is the size of its own terms.
  bool is_sum = false;
  // Another result that is right too, and the convention that allows it, if any. See Either.
  std::shared_ptr<const Element> other_choice{};
  ToleratedDeviation tolerated = ToleratedDeviation::kNone;
  // In place of `value`, in an array of strings.
  std::string text{};

  Real real() const { return value.real(); }
  bool IsSpecified() const {
    return bound != Bound::kUnspecified && bound != Bound::kByLaw && bound != Bound::kInvalid;
  }
  bool HasOneRightValue() const { return IsSpecified() && !other_choice; }
};

inline Element Exactly(Number value) { return {.value = value, .bound = Bound::kExact}; }
inline Element Boolean(bool value) { return Exactly(value ? 1 : 0); }
inline Element Unspecified() { return {.bound = Bound::kUnspecified}; }

// Either result is right. A kernel that gives `other` gets the remark of `deviation`, if any.
Element Either(Element usual, Element other,
               ToleratedDeviation deviation = ToleratedDeviation::kNone);

using Index = std::vector<std::int64_t>;

struct Array {
  pb::DataType dtype = pb::DT_INVALID;
  Shape shape{};
  std::vector<Element> elements{};

  std::int64_t rank() const { return std::ssize(shape); }
  const Element& At(const Index& index) const;
  Element& At(const Index& index);
  // The element that broadcasting puts at `index` of a larger array.
  const Element& BroadcastAt(const Index& index) const;
};

Array ArrayOf(const Tensor& tensor);

// Rounds to the dtype. Elements that are not specified become zeros.
Tensor TensorOf(const Array& array);

// In row-major order. Parts of `index` beyond the rank of `shape` do not count.
std::size_t OffsetOf(const Index& index, const Shape& shape);

// In row-major order.
void ForEachIndex(const Shape& shape, const std::function<void(const Index&)>& visit);
Array Build(pb::DataType dtype, Shape shape, const std::function<Element(const Index&)>& element);

Array Transposed(const Array& array, const Index& permutation);

// Throws InvalidInput if there is none.
Shape BroadcastShape(const Shape& a, const Shape& b);
bool CanBroadcast(const Shape& a, const Shape& b);

// For shapes and indexes alike.
Index Part(const Index& index, std::int64_t begin, std::int64_t end);
Index From(const Index& index, std::int64_t begin);
Index Joined(Index first, const Index& second);
Index Inserted(Index index, std::int64_t axis, std::int64_t value);
Index Erased(Index index, std::int64_t axis);
Index Replaced(Index index, std::int64_t axis, std::int64_t value);
bool IsInside(const Index& index, const Shape& shape);

}  // namespace opcompat::judge
