// Ops that move a number towards another: to a bound, or by one step.

#include "kernels/op_family.h"

namespace opcompat::kernels {
namespace {

Shapes ShapeOfClip(const ShapeContext& context) {
  MaybeShape shape = context.shape(0);
  for (const int bound : {1, 2}) {
    if (!context.shape(bound) || context.shape(bound)->empty()) continue;
    shape = MergeShapes(shape, context.shape(bound), "the shapes of the input and of a bound");
  }
  return {shape};
}

// A NaN in `x` is passed on.
Array<Wide> Clipped(const Array<Wide>& x, const Array<Wide>& low, const Array<Wide>& high) {
  const Array<Wide> lowered = (x > high).select(high, x);
  return (lowered < low).select(low, lowered);
}

// The parts of a complex number are clipped separately.
Tensors RunClip(const KernelContext& context) {
  Array<WideComplex> x = Load<WideComplex>(context.inputs[0]);
  const Array<WideComplex> low = Load<WideComplex>(Broadcast(context.inputs[1], context.shape()));
  const Array<WideComplex> high = Load<WideComplex>(Broadcast(context.inputs[2], context.shape()));
  x.real() = Clipped(x.real(), low.real(), high.real());
  x.imag() = Clipped(x.imag(), low.imag(), high.imag());
  return {Store(x, context.dtype(), context.shape())};
}

// The neighbour of `x` in a format with `bits` significant bits, whose smallest step is `least`.
Wide StepTowards(Wide x, Wide target, int bits, Wide least) {
  if (std::isnan(x) || std::isnan(target)) return x + target;
  if (x == target) return target;
  // The step is that of the binade just beside `x`, which is not its own at a power of two.
  const Wide beside = std::nextafter(x, target);
  const Wide step = std::max(std::ldexp(1.0L, std::ilogb(beside) + 1 - bits), least);
  return std::copysign(x + std::copysign(step, beside - x), beside);
}

Tensors RunNextAfter(const KernelContext& context) {
  const FloatLayout layout = FloatLayoutOf(context.dtype()).value();
  const int bits = layout.fraction_bits + 1;
  const Wide least = std::ldexp(1.0L, 2 - layout.bias - bits);
  const Wide largest = std::ldexp(2 - std::ldexp(1.0L, 1 - bits), layout.bias);
  const auto step = [=](Wide x, Wide target) {
    const bool leaves_infinity = std::isinf(x) && x != target && !std::isnan(target);
    return leaves_infinity ? std::copysign(largest, x) : StepTowards(x, target, bits, least);
  };
  const Array<Wide> x = Load<Wide>(Broadcast(context.inputs[0], context.shape()));
  const Array<Wide> targets = Load<Wide>(Broadcast(context.inputs[1], context.shape()));
  return {Store(x.binaryExpr(targets, step), context.dtype(), context.shape())};
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

// The bounds may be applied in either order, which matters if they cross.
Element ClippedValue(const Operands& in) {
  if (!in.is_complex) {
    const Element x{in.x}, low{in.y}, high{in.z};
    const Element raised_last = Larger(Smaller(x, high), low);
    return in.y.real() <= in.z.real() ? raised_last
                                      : Either(raised_last, Smaller(Larger(x, low), high));
  }
  if (!IsFinite(in.x) || !(in.y.real() <= in.z.real() && in.y.imag() <= in.z.imag()))
    return Unspecified();
  return Exactly({std::clamp(in.x.real(), in.y.real(), in.z.real()),
                  std::clamp(in.x.imag(), in.y.imag(), in.z.imag())});
}

Array Clip(const Call& call) {
  for (const std::size_t bound : {1, 2}) {
    Require(call[bound].rank() == 0 || call[bound].shape == call[0].shape,
            "a bound must be a scalar or have the shape of the input");
  }
  return MapTernary(call, ClippedValue);
}

// The bits of a float's magnitude count its values in order.
Element NextValue(const Operands& in) {
  if (in.IsInteger()) return Unspecified();
  const FloatFormat& format = *in.format;
  const Real x = in.x.real(), target = in.y.real();
  if (std::isnan(x) || std::isnan(target)) return {kNan};
  if (x == target) return {target};
  const std::uint64_t bits = format.Encode(x);
  Element next{x == 0 ? std::copysign(format.Decode(1), target)
                      : format.Decode((target > x) == (x > 0) ? bits + 1 : bits - 1)};
  // Two operands that both count as zero are equal.
  const bool are_tiny = std::max(std::abs(x), std::abs(target)) < format.min_normal();
  return are_tiny ? Either(next, {target}, ToleratedDeviation::kSubnormal) : next;
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

void ClipCases(CaseSet& cases) {
  const Input low = Values({}, {{1, -1}}), high = Values({}, {{3, 2}});
  for (const Shape& shape : std::vector<Shape>{{2, 3}, {}, {0, 3}})
    cases.Add({Data(shape), low, high});
  // Kernels have a path for each bound that is a scalar.
  for (const Shape& lows : {Shape{}, Shape{kShort}}) {
    for (const Shape& highs : {Shape{}, Shape{kShort}}) {
      cases.AddElementwise(
          {Data({kShort}), Data(lows, Fill::kWhole), Data(highs, Fill::kPositive)});
      cases.AddElementwise({EdgeData({kShort}), EdgeData(lows), EdgeData(highs)});
    }
  }
  for (const Fill fill : {Fill::kWide, Fill::kEdges}) {
    cases.AddElementwise({Data({kLong}, fill), Data({kLong}, fill), Data({kLong}, fill)});
  }
  cases.AddElementwise({VectorOf(EdgeValues(cases.dtype())), low, high});
  // Bounds that differ in their last digit, which a detour through a float would lose.
  if (judge::FloatFormatOf(cases.dtype()) == nullptr) {
    const judge::Real top = judge::IntegerRangeOf(cases.dtype()).highest;
    cases.AddElementwise(
        {Vector({top, top - 1, top - 2, top - 3}), Scalar(top - 2), Scalar(top - 1)});
  }
  cases.Add({Data({2, 3}), Data({3}), high});
  cases.Add({Data({2}), low, Data({3})});
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs ClipOps() {
  return {
      {"ClipByValue", Takes(kData, kData, kData).Gives(kData), kAnyNumber, ShapeOfClip, RunClip,
       inputs::ClipCases, Judged(judge::Clip)},
      {"NextAfter", Takes(kData, kData).Gives(kData), kRealFloat, ShapeOfBroadcastInputs,
       RunNextAfter, inputs::BinaryCases, Judged(judge::NextValue)},
  };
}

}  // namespace opcompat::kernels
