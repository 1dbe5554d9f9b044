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

// A float8 may saturate instead of overflowing, and one without infinities overflows to NaN.
Element Rounded(Real x, pb::DataType to) {
  const FloatFormat& format = *FloatFormatOf(to);
  const Real nearest = format.Round(x);
  if (!std::isinf(nearest) || KindOf(to) != DtypeKind::kFloat8) return Exactly(nearest);
  return Either(Exactly(format.has_infinity() ? nearest : kNan),
                Exactly(std::copysign(format.max(), x)));
}

Element ToFloat(const Operands& in, pb::DataType to) {
  const FloatFormat& format = *FloatFormatOf(to);
  const Real x = in.x.real();
  if (IsComplex(to)) return Exactly({format.Round(x), format.Round(in.x.imag())});
  // A narrow dtype may be reached by way of float, which rounds twice.
  const Real as_float = FloatFormatOf(pb::DT_FLOAT)->Round(x);
  const bool may_differ =
      ElementSize(to) <= 2 && std::isfinite(x) && format.Round(as_float) != format.Round(x);
  return may_differ ? Either(Rounded(x, to), Rounded(as_float, to)) : Rounded(x, to);
}

// Drops the bits that the significand has no room for, whatever the exponent.
Real WithoutLowBits(Real x, const FloatFormat& format) {
  if (x == 0 || !std::isfinite(x)) return x;
  return x - std::fmod(x, std::ldexp(format.epsilon(), std::ilogb(x)));
}

Real TowardsZero(Real x, const FloatFormat& format) {
  if (!std::isfinite(x)) return x;
  return std::clamp(x - std::fmod(x, format.Ulp(std::abs(x))), -format.max(), format.max());
}

// Truncate drops the low bits of a float. A result that is then out of range may be rounded either
// way, and so may an integer.
Element ToTruncatedFloat(const Operands& in, pb::DataType to) {
  const FloatFormat& format = *FloatFormatOf(to);
  const Real imag = IsComplex(to) ? in.x.imag() : 0;
  Operands shortened = in;
  if (!in.IsInteger())
    shortened.x = {WithoutLowBits(in.x.real(), format), WithoutLowBits(imag, format)};
  Element result = ToFloat(shortened, to);
  const Number inwards(TowardsZero(in.x.real(), format), TowardsZero(imag, format));
  if (!IsFinite(inwards) || inwards == result.value) return result;
  return Either(std::move(result), Exactly(inwards));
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

// The numbers around the limits of the dtype `to`, as far as the dtype `from` has them.
std::vector<Number> AroundLimitsOf(pb::DataType to, pb::DataType from) {
  const judge::FloatFormat* format = judge::FloatFormatOf(to);
  const judge::IntegerRange range = judge::IntegerRangeOf(to);
  std::vector<judge::Real> limits{range.lowest - 1, range.lowest, range.highest, range.highest + 1};
  if (format != nullptr) {
    const judge::Real overflow = format->max() + format->Ulp(format->max()) / 2;
    limits = {-format->max(), overflow, format->min_normal(),
              format->min_normal() * format->epsilon() / 2};
  }
  std::vector<Number> values;
  for (const judge::Real limit : limits) {
    if (const judge::FloatFormat* source = judge::FloatFormatOf(from)) {
      const judge::Real step = source->Ulp(std::abs(limit));
      for (const judge::Real steps : {-1.0L, -0.5L, 0.0L, 1.0L})
        values.emplace_back(limit + steps * step);
    } else if (limit == std::floor(limit) && judge::IntegerRangeOf(from).Holds(limit)) {
      values.emplace_back(limit);
    }
  }
  return values;
}

// Numbers that lie halfway between two values of `format`, and their neighbours in the dtype
// `from`.
std::vector<Number> AroundTiesOf(const judge::FloatFormat& format, pb::DataType from) {
  const judge::FloatFormat* source = judge::FloatFormatOf(from);
  const judge::Real base =
      source != nullptr ? 1 : std::ceil(judge::IntegerRangeOf(from).highest / 2);
  const judge::Real step = source != nullptr ? source->epsilon() : 1;
  std::vector<Number> values;
  for (int odd = 1; odd < 8 && odd * format.epsilon() < 2; odd += 2) {
    const judge::Real tie = base * (1 + odd * format.epsilon() / 2);
    if (source == nullptr && (tie != std::floor(tie) || tie + 1 >= 2 * base)) continue;
    values.insert(values.end(), {{tie, -tie}, tie - step, tie + step});
  }
  return values;
}

// NaNs with only their lowest bit set, which a cast that drops that bit turns into infinities.
Input SmallestNans(pb::DataType dtype) {
  Tensor nans = TensorWith(dtype, {kShort}, std::vector<Number>(kShort, judge::kInfinity)).value();
  for (std::size_t byte = 0; byte < nans.bytes.size(); byte += ElementSize(dtype))
    nans.bytes[byte] |= 1;
  return {nans.shape, nans};
}

void CastCases(CaseSet& cases) {
  for (const Shape& shape : std::vector<Shape>{{0, 3}, {2, 3}})
    cases.Add({Data(shape, Fill::kOnes)});
  cases.AddElementwise({Data({1}, Fill::kPositive)});
  const pb::AttrValue* to = cases.node().Find("DstT");
  if (to == nullptr) return;
  const pb::DataType from = cases.dtype();
  const judge::FloatFormat* format = judge::FloatFormatOf(to->type());
  std::vector<Number> edges = EdgeValues(from);
  for (const Number value : AroundLimitsOf(to->type(), from)) edges.push_back(value);
  std::vector<Input> inputs{Data({kShort}, Fill::kWide), VectorOf(edges)};
  if (format != nullptr) inputs.push_back(VectorOf(AroundTiesOf(*format, from)));
  if (format != nullptr && KindOf(from) == DtypeKind::kFloat) inputs.push_back(SmallestNans(from));
  for (const Input& input : inputs) cases.AddElementwise({input});
  if (const Attr truncate{"Truncate", true}; cases.Allows(truncate)) {
    for (const Input& input : inputs) cases.AddElementwise({input}, {truncate});
  }
  if (format == nullptr || judge::FloatFormatOf(from) == nullptr) return;
  const std::size_t size = ElementSize(from);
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
