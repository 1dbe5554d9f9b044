#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/call.h"
#include "kernels/judge/array.h"

// What the files that define ops have in common.
namespace opcompat::judge {

struct Call {
  const OpNode& node;
  const std::vector<Tensor>& tensors;
  std::vector<Array> inputs;

  const Array& operator[](std::size_t input) const;
};

using Arrays = std::vector<Array>;

// Throws InvalidInput where the call must fail, and UnspecifiedCall where anything may happen.
using Definition = std::function<Arrays(const Call&)>;

class UnspecifiedCall : public Error {
 public:
  using Error::Error;
};

// For an op with one output.
Definition Single(std::function<Array(const Call&)> definition);

void Require(bool condition, std::string_view otherwise);

// The values of an input that holds sizes, axes or indices: of any rank, of rank 1, of rank 0.
Index Integers(const Array& array);
Index IntegerVector(const Array& array);
std::int64_t IntegerScalar(const Array& array);
const Element& Scalar(const Array& array);

// A negative axis counts from the end.
std::int64_t Axis(std::int64_t axis, std::int64_t rank);

// An array whose elements a Law decides, since several results are right.
Array LeftToLaw(pb::DataType dtype, const Shape& shape);

class LawBroken : public Error {
 public:
  using Error::Error;

  // For a law with a tolerance: the error over the tolerance.
  std::optional<Real> excess{};
};

// Looks at the outputs that a kernel gave, whose dtypes and shapes are the expected ones. Throws
// LawBroken if they are none of the right results.
using Law = std::function<void(const Call&, const Arrays& outputs)>;

// Throws LawBroken unless `error` is at most `allowed`. `law` names it in the message: "Q R = A".
void RequireWithin(Real error, Real allowed, std::string_view law);

// The expected outputs of another op of the table, for a definition that rests on an identity.
// `attrs` must have every attr that the other op's definition reads.
Arrays ResultOf(std::string_view op, const AttrMap& attrs, Arrays inputs);

// The coarser of the formats of the first input and the first output.
const FloatFormat& CoarserFormatOf(const OpNode& node);

}  // namespace opcompat::judge
