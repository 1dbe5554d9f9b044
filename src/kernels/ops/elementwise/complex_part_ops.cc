// Ops that take complex numbers apart, or put them together.

#include "kernels/op_family.h"
#include "registry/dtype.h"

namespace opcompat::kernels {
namespace {

Tensors RunComplex(const KernelContext& context) {
  Array<Complex> values = Load<Complex>(Broadcast(context.inputs[0], context.shape()));
  values.imag() = Load<double>(Broadcast(context.inputs[1], context.shape()));
  return {Store(values, context.dtype(), context.shape())};
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

// The signatures also allow a float with a complex128, for which no result is documented.
void RequireOnePrecision(pb::DataType real, pb::DataType complex) {
  if (real != RealDtype(complex)) throw UnspecifiedCall("the precisions differ");
}

// Parts are only moved, so not even a subnormal one may change.
Array WithEachValue(Array array, pb::DataType dtype, Number (*function)(Number)) {
  array.dtype = dtype;
  for (Element& element : array.elements) element.value = function(element.value);
  return array;
}

Definition PartOfComplex(Number (*part)(Number)) {
  return Single([=](const Call& call) {
    RequireOnePrecision(call.node.Type("Tout"), call[0].dtype);
    return WithEachValue(call[0], call.node.Type("Tout"), part);
  });
}

Array Conjugates(const Call& call) {
  return WithEachValue(call[0], call[0].dtype,
                       [](Number z) { return Number(z.real(), -z.imag()); });
}

Array Angles(const Call& call) {
  RequireOnePrecision(call.node.Type("Tout"), call[0].dtype);
  const auto formula = [](const Operands& in) {
    return Element{std::atan2(in.x.imag(), in.x.real()), Bound::kApproximate};
  };
  return Map(call, formula, call.node.Type("Tout"));
}

Array FromParts(const Call& call) {
  const Array &real = call[0], &imag = call[1];
  const pb::DataType dtype = call.node.Type("Tout");
  RequireOnePrecision(real.dtype, dtype);
  return Build(dtype, BroadcastShape(real.shape, imag.shape), [&](const Index& index) {
    return Element{Number(real.BroadcastAt(index).real(), imag.BroadcastAt(index).real())};
  });
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

void ComplexPartCases(CaseSet& cases) {
  UnaryCasesAround({0, -1})(cases);
  const std::vector<judge::Real> parts{
      0, -0.0L, 1, -2, judge::kInfinity, -judge::kInfinity, judge::kNan};
  std::vector<judge::Number> values;
  for (const judge::Real real : parts) {
    for (const judge::Real imag : parts) values.emplace_back(real, imag);
  }
  cases.AddElementwise({VectorOf(values)});
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs ComplexPartOps() {
  // A variant may hold a list of complex tensors.
  constexpr Domain kConjugable{kFloatOrComplex.runs, kFloat8s | kHandles,
                               kFloatOrComplex.description};
  constexpr Domain kComplexOnly{kComplexes, 0, "complex numbers"};
  using Parts = Types<Complex>;
  using judge::Number;
  return {
      Unary<Parts>(
          "Real", kFloatOrComplex, [](const auto& z) { return z.real(); }, kFloating)
          .CheckedBy(Judged(judge::PartOfComplex([](Number z) { return Number(z.real()); })),
                     inputs::ComplexPartCases),
      Unary<Parts>(
          "Imag", kFloatOrComplex, [](const auto& z) { return z.imag(); }, kFloating)
          .CheckedBy(Judged(judge::PartOfComplex([](Number z) { return Number(z.imag()); })),
                     inputs::ComplexPartCases),
      Unary<Parts>("Angle", kFloatOrComplex, PerElement([](Complex z) { return std::arg(z); }),
                   kFloating)
          .CheckedBy(Judged(judge::Angles), inputs::ComplexPartCases),
      Unary<Parts>("Conj", kConjugable, [](const auto& z) { return z.conjugate(); })
          .CheckedBy(Judged(judge::Conjugates), inputs::ComplexPartCases),
      {"Complex", Takes(kFloating, kFloating).Gives(kData), kComplexOnly, ShapeOfBroadcastInputs,
       RunComplex, inputs::BinaryCases, Judged(judge::FromParts)},
  };
}

}  // namespace opcompat::kernels
