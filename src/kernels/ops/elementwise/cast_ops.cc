#include <cmath>
#include <utility>

#include "kernels/core/arrays.h"
#include "kernels/op_family.h"
#include "registry/dtype.h"

namespace opcompat::kernels {
namespace {

double KeepLeadingBits(double value, int bits) {
  if (!std::isfinite(value)) return value;
  int exponent = 0;
  const double fraction = std::frexp(value, &exponent);
  return std::ldexp(std::trunc(std::ldexp(fraction, bits)), exponent - bits);
}

Tensors RunCast(const KernelContext& context) {
  const Tensor& x = context.inputs[0];
  const pb::DataType to = context.dtype();
  if (x.dtype == to) return {x};
  if (x.dtype == pb::DT_STRING || to == pb::DT_STRING) {
    throw UndefinedDtype("Cast is not defined from {} to {}", DtypeShortName(x.dtype),
                         DtypeShortName(to));
  }
  const int bits = SignificantBits(to);
  if (context.node.Bool("Truncate", false) && bits > 0 && bits < SignificantBits(x.dtype)) {
    const auto truncate = [bits](Complex z) {
      return Complex(KeepLeadingBits(z.real(), bits), KeepLeadingBits(z.imag(), bits));
    };
    return {Store(Load<Complex>(x).unaryExpr(truncate), to, x.shape)};
  }
  return {Dispatch(Types<Int, Unsigned, double, Complex>{}, x.dtype,
                   [&]<typename T>(T) { return Store(Load<T>(x), to, x.shape); })};
}

Int BitcastWidth(const OpNode& node, const pb::ArgDef& arg) {
  const pb::DataType dtype = arg.type_attr().empty() ? arg.type() : node.Type(arg.type_attr());
  if (ElementSize(dtype) == 0) throw InvalidInput("{} has no fixed size", DtypeShortName(dtype));
  return static_cast<Int>(ElementSize(dtype));
}

// A wider element is a last axis of narrower ones.
Shapes ShapeOfBitcast(const ShapeContext& context) {
  const OpNode& node = context.node();
  const Int from = BitcastWidth(node, node.op->input_arg(0));
  const Int to = BitcastWidth(node, node.op->output_arg(0));
  const MaybeShape shape = context.WithRankAtLeast(0, from < to ? 1 : 0);
  if (!shape || from == to) return {shape};
  if (from > to) return {Chain(*shape, {from / to})};
  MergeSizes(shape->back(), to / from, "the last size and the ratio of the dtypes' sizes");
  return {Head(*shape, RankOf(*shape) - 1)};
}

Tensors RunBitcast(const KernelContext& context) {
  return {Tensor{context.dtype(), context.shape(), context.inputs[0].bytes}};
}

}  // namespace
}  // namespace opcompat::kernels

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
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

using judge::Number;

void CastCases(CaseSet& cases) {
  for (const Shape& shape : std::vector<Shape>{{0, 3}, {2, 3}})
    cases.Add({Data(shape, Fill::kOnes)});
  cases.AddElementwise({Data({1}, Fill::kPositive)});
  cases.AddElementwise({Data({kShort}, Fill::kWide)});
  cases.AddElementwise({VectorOf(EdgeValues(cases.dtype()))});
  const pb::AttrValue* to = cases.node().Find("DstT");
  const judge::FloatFormat* format = to != nullptr ? judge::FloatFormatOf(to->type()) : nullptr;
  if (format == nullptr || judge::FloatFormatOf(cases.dtype()) == nullptr) return;
  cases.AddElementwise({Data({kShort})}, {{"Truncate", true}});
  // Each lies halfway between two values of the new dtype.
  std::vector<Number> ties;
  for (int odd = 1; odd < 16; odd += 2) ties.emplace_back(1 + odd * format->epsilon() / 2);
  cases.AddElementwise({VectorOf(ties)});
  const std::size_t size = ElementSize(cases.dtype());
  if (size == 1 || (size == 2 && KindOf(to->type()) == DtypeKind::kFloat)) cases.AddSweep();
}

void BitcastCases(CaseSet& cases) {
  const pb::AttrValue* to = cases.node().Find("type");
  const std::size_t from_size = ElementSize(cases.dtype());
  if (to == nullptr || from_size == 0) return;
  const auto count = static_cast<std::int64_t>(ElementSize(to->type()) / from_size);
  for (const std::int64_t rows : {0, 5}) {
    cases.Add({Data({rows, count > 1 ? count : 3}, Fill::kWide)});
  }
  cases.Add({Data({3})});
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs CastOps() {
  constexpr Domain kWholeBytes{kNumberOrBool.runs & ~kNarrowInts, kNarrowInts,
                               "dtypes of a fixed size"};
  return {
      {"Cast", Takes(kOwnDtype).Gives(kOwnDtype), kAnyValue, ShapeOfFirstInput, RunCast,
       inputs::CastCases, Judged(judge::Cast)},
      {"Bitcast", Takes(kOwnDtype).Gives(kOwnDtype), kWholeBytes, ShapeOfBitcast, RunBitcast,
       inputs::BitcastCases, Judged(judge::Bitcast)},
  };
}

}  // namespace opcompat::kernels
