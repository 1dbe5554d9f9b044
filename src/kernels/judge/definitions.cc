#include "kernels/judge/definitions.h"

#include <cmath>
#include <utility>

namespace opcompat::judge {

const Array& Call::operator[](std::size_t input) const {
  Require(input < inputs.size(), "an input is missing");
  return inputs[input];
}

Definition Single(std::function<Array(const Call&)> definition) {
  return [definition = std::move(definition)](const Call& call) {
    Arrays outputs;
    outputs.push_back(definition(call));
    return outputs;
  };
}

Array LeftToLaw(pb::DataType dtype, const Shape& shape) {
  return {dtype, shape, std::vector<Element>(NumElements(shape), {.bound = Bound::kByLaw})};
}

void RequireWithin(Real error, Real allowed, std::string_view law) {
  if (error <= allowed) return;
  LawBroken broken("{} is off by {:.3g}, where {:.3g} is allowed", law, error, allowed);
  broken.excess = error / allowed;
  throw LawBroken(broken);
}

void Require(bool condition, std::string_view otherwise) {
  if (!condition) throw InvalidInput("{}", otherwise);
}

Index Integers(const Array& array) {
  Index values;
  for (const Element& element : array.elements) {
    if (!(std::abs(element.real()) < 0x1p31L)) throw UnspecifiedCall("a size or an index is huge");
    values.push_back(static_cast<std::int64_t>(element.real()));
  }
  return values;
}

Index IntegerVector(const Array& array) {
  Require(array.rank() == 1, "an input must be a vector");
  return Integers(array);
}

std::int64_t IntegerScalar(const Array& array) {
  Scalar(array);
  return Integers(array)[0];
}

const Element& Scalar(const Array& array) {
  Require(array.rank() == 0, "an input must be a scalar");
  return array.elements[0];
}

std::int64_t Axis(std::int64_t axis, std::int64_t rank) {
  Require(axis >= -rank && axis < rank, "an axis is out of range");
  return axis < 0 ? axis + rank : axis;
}

const FloatFormat& CoarserFormatOf(const OpNode& node) {
  const FloatFormat* input = FloatFormatOf(node.InputDtypes().at(0));
  const FloatFormat* output = FloatFormatOf(node.OutputDtypes().at(0));
  return input->epsilon() > output->epsilon() ? *input : *output;
}

}  // namespace opcompat::judge
