#include <cmath>

#include "kernels/core/arrays.h"
#include "kernels/ops/families.h"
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

OpSpecs CastOps() {
  constexpr Domain kWholeBytes{kNumberOrBool.runs & ~kNarrowInts, kNarrowInts,
                               "dtypes of a fixed size"};
  return {
      {"Cast", Takes(kOwnDtype).Gives(kOwnDtype), kAnyValue, ShapeOfFirstInput, RunCast},
      {"Bitcast", Takes(kOwnDtype).Gives(kOwnDtype), kWholeBytes, ShapeOfBitcast, RunBitcast},
  };
}

}  // namespace opcompat::kernels
