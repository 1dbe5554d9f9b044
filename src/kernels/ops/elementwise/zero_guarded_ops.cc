// Products and quotients that are zero wherever one operand is, whatever the other.

#include <functional>

#include "kernels/op_family.h"
#include "kernels/ops/elementwise/complex_functions.h"

namespace opcompat::judge {
namespace {

// The op's result is `unguarded`, except where the operand `guard` is zero.
Formula ZeroWhere(Number Operands::*guard, Element (*unguarded)(const Operands&)) {
  return [=](const Operands& in) {
    if (in.IsInteger()) return Unspecified();
    return in.*guard == Number(0) ? Exactly(0) : unguarded(in);
  };
}

Element PlainProduct(const Operands& in) { return BasicArithmetic(in, std::multiplies()); }

Element PlainQuotient(const Operands& in) { return BasicArithmetic(in, std::divides()); }

Element TimesComplexLog(const Operands& in, Number (*logarithm)(Number)) {
  return OnEitherSideOfCut(in.y, [&](Number y) {
    const auto moved = [&](Number x, Number near_y) {
      return x * logarithm({near_y.real(), std::copysign(near_y.imag(), y.imag())});
    };
    return WithConditioning(ComplexResult(in, in.x * logarithm(y)), in, moved);
  });
}

Element TimesLog(const Operands& in) {
  if (in.is_complex) return TimesComplexLog(in, [](Number y) { return std::log(y); });
  return {in.x.real() * std::log(in.y.real()), Bound::kApproximate};
}

Element TimesLog1p(const Operands& in) {
  if (in.is_complex) return TimesComplexLog(in, ComplexLog1p);
  return {in.x.real() * std::log1p(in.y.real()), Bound::kApproximate};
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

void ZeroGuardCases(CaseSet& cases) {
  using judge::kInfinity, judge::kNan;
  BinaryCases(cases);
  // The edges of a complex dtype are all finite.
  const std::vector<judge::Number> not_finite{kNan, {1, kNan}, kInfinity, {-kInfinity, kInfinity}};
  const std::vector<judge::Number> zeros(5, 0);
  AddAllPairs(cases, not_finite, zeros);
  AddAllPairs(cases, zeros, not_finite);
}

// Around the root and the pole of the logarithm.
Recipe TimesLogCases(judge::Real pole) {
  return [=](CaseSet& cases) {
    ZeroGuardCases(cases);
    for (const judge::Real point : {pole, pole + 1}) {
      AddAllPairs(cases, {0, 1, -300}, ValuesAround(point, cases.dtype()));
    }
  };
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {
namespace {

template <typename Function>
OpSpec ZeroGuarded(std::string_view name, Function function) {
  return Binary<Types<double, WideComplex>>(name, kFloatOrComplex, PerElement(function));
}

}  // namespace

OpSpecs ZeroGuardedOps() {
  using judge::Operands, judge::ZeroWhere;
  return {
      ZeroGuarded("MulNoNan", []<typename T>(T x, T y) { return y == T(0) ? T(0) : x * y; })
          .CheckedBy(Judged(ZeroWhere(&Operands::y, judge::PlainProduct)), inputs::ZeroGuardCases),
      ZeroGuarded("DivNoNan", []<typename T>(T x, T y) { return y == T(0) ? T(0) : x / y; })
          .CheckedBy(Judged(ZeroWhere(&Operands::y, judge::PlainQuotient)), inputs::ZeroGuardCases),
      ZeroGuarded("Xdivy", []<typename T>(T x, T y) { return x == T(0) ? T(0) : x / y; })
          .CheckedBy(Judged(ZeroWhere(&Operands::x, judge::PlainQuotient)), inputs::ZeroGuardCases),
      ZeroGuarded("Xlogy", []<typename T>(T x, T y) { return x == T(0) ? T(0) : x * std::log(y); })
          .CheckedBy(Judged(ZeroWhere(&Operands::x, judge::TimesLog)), inputs::TimesLogCases(0)),
      ZeroGuarded("Xlog1py",
                  []<typename T>(T x, T y) { return x == T(0) ? T(0) : x * LogOfOnePlus(y); })
          .CheckedBy(Judged(ZeroWhere(&Operands::x, judge::TimesLog1p)), inputs::TimesLogCases(-1)),
  };
}

}  // namespace opcompat::kernels
