#include <cmath>

#include "verify/judge/arithmetic.h"
#include "verify/judge/elementwise.h"

namespace opcompat::judge {
namespace {

Element ToBool(const Operands& in) {
  // Some kernels look at the real part alone.
  return in.x.real() == 0 && in.x.imag() != 0 ? Unspecified() : Boolean(in.x.real() != 0);
}

Element ToInteger(const Operands& in, pb::DataType to) {
  const Real whole = std::trunc(in.x.real());
  if (IntegerRangeOf(to).Holds(whole)) return Exactly(whole);
  const bool wraps = IsPlainInteger(in.dtype) && IsPlainInteger(to);
  return wraps ? Exactly(Wrapped(IntegerOf(whole), to)) : Unspecified();
}

Element ToFloat(const Operands& in, pb::DataType to) {
  const FloatFormat& format = *FloatFormatOf(to);
  const Real x = in.x.real(), nearest = format.Round(x);
  if (IsComplex(to)) return Exactly({nearest, format.Round(in.x.imag())});
  // A float8 may saturate instead.
  if (std::isinf(nearest) && KindOf(to) == DtypeKind::kFloat8) return Unspecified();
  // A narrow dtype may be reached by way of float, which rounds twice.
  const bool is_narrow = ElementSize(to) <= 2;
  if (is_narrow && std::isfinite(x) &&
      format.Round(FloatFormatOf(pb::DT_FLOAT)->Round(x)) != nearest) {
    return {.value = x, .bound = Bound::kCorrectlyRounded, .roundings = 1, .size = std::abs(x)};
  }
  return Exactly(nearest);
}

// Truncate is not documented. These are the casts for which it is known to drop the low bits.
Element ToTruncatedFloat(const Operands& in, pb::DataType to) {
  const FloatFormat& format = *FloatFormatOf(to);
  const bool is_known =
      (in.dtype == pb::DT_FLOAT && (to == pb::DT_HALF || to == pb::DT_BFLOAT16)) ||
      (in.dtype == pb::DT_DOUBLE && (to == pb::DT_HALF || to == pb::DT_FLOAT));
  const Real x = in.x.real();
  if (!is_known || !format.IsInRange(x)) return Unspecified();
  const Real ulp = format.Ulp(std::abs(x));
  return Exactly(std::trunc(x / ulp) * ulp);
}

Array Cast(const Call& call) {
  const pb::DataType from = call[0].dtype, to = call.node.Type("DstT");
  if (from == to) return call[0];
  if (from == pb::DT_STRING || to == pb::DT_STRING)
    throw UnspecifiedCall("strings are not numbers");
  const bool truncates = call.node.Bool("Truncate", false);
  const auto formula = [&](const Operands& in) {
    if (to == pb::DT_BOOL) return ToBool(in);
    if (FloatFormatOf(to) == nullptr) return ToInteger(in, to);
    return truncates ? ToTruncatedFloat(in, to) : ToFloat(in, to);
  };
  return Map(call, formula, to);
}

Array Bitcast(const Call& call) {
  Tensor tensor = call.tensors.at(0);
  const pb::DataType to = call.node.Type("type");
  const auto from_size = static_cast<std::int64_t>(ElementSize(tensor.dtype));
  const auto to_size = static_cast<std::int64_t>(ElementSize(to));
  if (from_size == 0 || to_size == 0) throw UnspecifiedCall("strings have no bits");
  if (from_size > to_size) tensor.shape.push_back(from_size / to_size);
  if (from_size < to_size) {
    Require(tensor.rank() > 0 && tensor.shape.back() == to_size / from_size,
            "the last dimension must hold one element of the wider dtype");
    tensor.shape.pop_back();
  }
  tensor.dtype = to;
  return ArrayOf(tensor);
}

}  // namespace

void DefineCasts(Definitions& ops) {
  ops["Cast"] = Single(Cast);
  ops["Bitcast"] = Single(Bitcast);
}

}  // namespace opcompat::judge
