#include <bit>
#include <functional>

#include "kernels/op_family.h"

namespace opcompat::kernels {
namespace {

// TensorFlow leaves a shift by a negative count, or by the width or more, to the implementation.
// This one clamps the count.
template <bool kToLeft>
Tensors RunShift(const KernelContext& context) {
  const Tensor x = Broadcast(context.inputs[0], context.shape());
  const IntegerFormat format = IntegerFormatOf(x.dtype).value();
  const Array<Unsigned> counts = Load<double>(Broadcast(context.inputs[1], context.shape()))
                                     .max(0)
                                     .min(format.bits - 1)
                                     .cast<Unsigned>();
  const auto shift = [&](Unsigned bits, Unsigned places) {
    if (kToLeft) return bits << places;
    return format.is_signed ? static_cast<Unsigned>(static_cast<Int>(bits) >> places)
                            : bits >> places;
  };
  return {Store(Load<Unsigned>(x).binaryExpr(counts, shift), x.dtype, x.shape)};
}

Tensors RunPopulationCount(const KernelContext& context) {
  const Tensor& x = context.inputs[0];
  // Loading extends the sign, whose copies must not be counted.
  const int spare_bits = 64 - IntegerFormatOf(x.dtype).value().bits;
  const auto count = [=](Unsigned bits) -> Unsigned { return std::popcount(bits << spare_bits); };
  return {Store(Load<Unsigned>(x).unaryExpr(count), context.dtype(), x.shape)};
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

int BitWidthOf(pb::DataType dtype) {
  const IntegerRange range = IntegerRangeOf(dtype);
  return std::ilogb(range.highest - range.lowest) + 1;
}

// The sum of `term` over the binary digits of both operands, in two's complement.
template <typename Term>
Integer SumOverDigits(const Operands& in, const Term& term) {
  const int width = BitWidthOf(in.dtype);
  const Integer modulus = Integer{1} << width;
  auto x = static_cast<std::uint64_t>((IntegerOf(in.x) + modulus) % modulus);
  auto y = static_cast<std::uint64_t>((IntegerOf(in.y) + modulus) % modulus);
  Integer sum = 0;
  for (Integer weight = 1; weight < modulus; weight *= 2, x /= 2, y /= 2) {
    sum += term(x % 2 == 1, y % 2 == 1, weight);
  }
  return sum;
}

Formula DigitByDigit(bool (*is_set)(bool, bool)) {
  return [=](const Operands& in) {
    const auto term = [=](bool x, bool y, Integer weight) { return is_set(x, y) ? weight : 0; };
    return Exactly(Wrapped(SumOverDigits(in, term), in.dtype));
  };
}

Array CountOfOnes(const Call& call) {
  const auto formula = [](const Operands& in) {
    return Exactly(
        static_cast<Real>(SumOverDigits(in, [](bool x, bool, Integer) { return x ? 1 : 0; })));
  };
  return Map(call, formula, pb::DT_UINT8);
}

// A shift multiplies by a power of two, or divides by it and rounds down.
Formula Shifted(int direction) {
  return [=](const Operands& in) {
    if (in.y.real() < 0 || in.y.real() >= BitWidthOf(in.dtype)) return Unspecified();
    const Real scaled = std::ldexp(in.x.real(), direction * static_cast<int>(in.y.real()));
    return Exactly(Wrapped(IntegerOf(std::floor(scaled)), in.dtype));
  };
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

void BitCountCases(CaseSet& cases) {
  UnaryCases(cases);
  if (ElementSize(cases.dtype()) == 1) cases.AddSweep();
}

void ShiftCases(CaseSet& cases) {
  BinaryCases(cases);
  std::vector<judge::Number> counts(8 * ElementSize(cases.dtype()));
  for (std::size_t count = 0; count < counts.size(); ++count)
    counts[count] = static_cast<judge::Real>(count);
  AddAllPairs(cases, EdgeValues(cases.dtype()), counts);
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs BitwiseOps() {
  using Bits = Types<Unsigned>;
  using judge::DigitByDigit;
  return {
      Binary<Bits>("BitwiseAnd", kIndex, PerElement(std::bit_and<Unsigned>()))
          .CheckedBy(Judged(DigitByDigit([](bool x, bool y) { return x && y; }))),
      Binary<Bits>("BitwiseOr", kIndex, PerElement(std::bit_or<Unsigned>()))
          .CheckedBy(Judged(DigitByDigit([](bool x, bool y) { return x || y; }))),
      Binary<Bits>("BitwiseXor", kIndex, PerElement(std::bit_xor<Unsigned>()))
          .CheckedBy(Judged(DigitByDigit([](bool x, bool y) { return x != y; }))),
      Unary<Bits>("Invert", kIndex, PerElement(std::bit_not<Unsigned>()))
          .CheckedBy(Judged(DigitByDigit([](bool x, bool) { return !x; })), inputs::BitCountCases),
      {"LeftShift", Takes(kData, kData).Gives(kData), kIndex, ShapeOfBroadcastInputs,
       RunShift<true>, inputs::ShiftCases, Judged(judge::Shifted(1))},
      {"RightShift", Takes(kData, kData).Gives(kData), kIndex, ShapeOfBroadcastInputs,
       RunShift<false>, inputs::ShiftCases, Judged(judge::Shifted(-1))},
      {"PopulationCount", Takes(kData).Gives(kIndices), kIndex, ShapeOfFirstInput,
       RunPopulationCount, inputs::BitCountCases, Judged(judge::CountOfOnes)},
  };
}

}  // namespace opcompat::kernels
