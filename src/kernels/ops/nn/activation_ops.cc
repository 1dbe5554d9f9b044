#include "kernels/op_family.h"

namespace opcompat {
namespace {

// The constants that define Selu.
constexpr long double kSeluScale = 1.0507009873554804934193349852946L;
constexpr long double kSeluAlpha = 1.6732632423543772848170429916717L;

}  // namespace
}  // namespace opcompat

namespace opcompat::kernels {
namespace {

// These pass NaN on. They take one element, since Eigen 5's SSE2 code misorders 64-bit integers.
template <typename T>
T Rectified(T x) {
  return x <= T{0} ? T{0} : x;
}

template <typename T>
T RectifiedToSix(T x) {
  return x >= T{6} ? T{6} : Rectified(x);
}

// For both the op and its gradient, whose first input is scaled where the last is not positive.
Tensors RunLeakyRelu(const KernelContext& context) {
  const Array<double> scaled = Load<double>(context.inputs.front());
  const Array<double> x = Load<double>(context.inputs.back());
  const double alpha = context.node.Float("alpha");
  return {Store((x > 0).select(scaled, alpha * scaled), context.dtype(), context.shape())};
}

// A function of Wide numbers, so that all of these ops share one instantiation.
Tensors RunSmooth(const KernelContext& context, Wide (*function)(Wide)) {
  return {
      Store(Load<Wide>(context.inputs[0]).unaryExpr(function), context.dtype(), context.shape())};
}

// Multiplies the gradients, the first input, by the `slope` at the second.
Tensors RunSlope(const KernelContext& context, Wide (*slope)(Wide)) {
  return {Store(Load<Wide>(context.inputs[0]) * Load<Wide>(context.inputs[1]).unaryExpr(slope),
                context.dtype(), context.shape())};
}

Wide Elu(Wide x) { return x < 0 ? std::expm1(x) : x; }
Wide Selu(Wide x) { return kSeluScale * (x < 0 ? kSeluAlpha * std::expm1(x) : x); }
Wide Softplus(Wide x) { return Rectified(x) + std::log1p(std::exp(-std::abs(x))); }
Wide Softsign(Wide x) { return x / (1 + std::abs(x)); }

// These two take the activation's output.
Wide EluSlope(Wide y) { return y >= 0 ? 1 : y + 1; }
Wide SeluSlope(Wide y) { return y >= 0 ? kSeluScale : y + kSeluScale * kSeluAlpha; }

Wide SoftplusSlope(Wide x) { return std::exp(-Softplus(-x)); }
Wide SoftsignSlope(Wide x) { return 1 / Eigen::numext::abs2(1 + std::abs(x)); }

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

Element Near(Real value) { return {value, Bound::kApproximate}; }

Array LeakyRelu(const Call& call) {
  const Real alpha = call.node.Float("alpha");
  return Map(call, [=](const Operands& in) {
    const Real x = in.x.real();
    if (in.IsInteger()) return Unspecified();
    return x > 0 ? Exactly(x) : Near(x * alpha);
  });
}

Element EluOf(const Operands& in) {
  const Real x = in.x.real();
  if (in.IsInteger()) return Unspecified();
  return x > 0 ? Exactly(x) : Near(std::expm1(x));
}

Element SeluOf(const Operands& in) {
  const Real x = in.x.real();
  if (x >= 0) return Near(kSeluScale * x);
  // This is exp(x) - 1.
  const Real tangent = std::tanh(x / 2);
  return Near(kSeluScale * kSeluAlpha * 2 * tangent / (1 - tangent));
}

Element SoftplusOf(const Operands& in) {
  const Real x = in.x.real(), power = std::exp(x);
  return Near(std::isinf(power) ? x : std::log1p(power));
}

Element SoftsignOf(const Operands& in) {
  const Real x = in.x.real();
  const Element value = Near(std::copysign(1 / (1 + 1 / std::abs(x)), x));
  // At an infinite input, the documented formula divides infinity by infinity.
  return std::isinf(x) ? Either(Exactly(kNan), value) : value;
}

Element ReluOf(const Operands& in) { return Larger({in.x}, {0}); }

Element Relu6Of(const Operands& in) { return Smaller(Larger({in.x}, {0}), {6}); }

// The gradient that an activation passes back for an upstream `gradient`, where its input or output
// is `x`.
using Backward = std::function<Element(Real gradient, Real x)>;

Array ActivationGradient(const Call& call, const Backward& backward) {
  Require(call[0].shape == call[1].shape, "the shapes differ");
  return Map(call, [&](const Operands& in) { return backward(in.x.real(), in.y.real()); });
}

Definition GradientBy(const Backward& backward) {
  return Single([=](const Call& call) { return ActivationGradient(call, backward); });
}

// An activation with a branch for each sign. NaN has no sign, so a kernel may take either branch.
Backward OnEitherBranch(const Backward& backward) {
  return [=](Real gradient, Real x) {
    if (!std::isnan(x)) return backward(gradient, x);
    return Either(Either(Exactly(kNan), backward(gradient, 1)), backward(gradient, 0),
                  ToleratedDeviation::kNanConvention);
  };
}

// The gradient passes strictly between 0 and `top`, if there is one.
Definition RectifierGradient(std::optional<Real> top) {
  return GradientBy(OnEitherBranch([=](Real gradient, Real x) {
    if (x > 0 && !(top && x >= *top)) return Exactly(gradient);
    if (std::isfinite(gradient)) return Exactly(0);
    // A kernel may multiply by the slope of 0.
    return Either(Exactly(0), Exactly(kNan), ToleratedDeviation::kNanConvention);
  }));
}

Array LeakyReluGradient(const Call& call) {
  const Real alpha = call.node.Float("alpha");
  return ActivationGradient(call, OnEitherBranch([=](Real gradient, Real x) {
                              return x > 0 ? Exactly(gradient) : Near(alpha * gradient);
                            }));
}

// Below zero, y = limit * (1 - exp(x)), whose slope is the distance of y from that limit.
Element EluGradientOf(Real gradient, Real y) {
  return y < 0 ? Near(gradient * (1 + y)) : Exactly(gradient);
}

Element SeluGradientOf(Real gradient, Real y) {
  if (y >= 0) return Near(gradient * kSeluScale);
  constexpr Real kLimit = -kSeluScale * kSeluAlpha;
  // The limit is rounded, which shows where y is near it.
  return {gradient * (y - kLimit), Bound::kApproximate, 2,
          std::abs(gradient) * (std::abs(y) - kLimit)};
}

Element SoftplusGradientOf(Real gradient, Real x) {
  Element value = Near(gradient / (1 + std::exp(-x)));
  if (!std::isinf(gradient) || !std::isfinite(x) || x >= 0) return value;
  // The slope may underflow to 0 before it meets an infinite gradient.
  return Either(Exactly(gradient), Exactly(kNan), ToleratedDeviation::kNanConvention);
}

Element SoftsignGradientOf(Real gradient, Real x) {
  Element value = Near(gradient / (1 + std::abs(x)) / (1 + std::abs(x)));
  if (!std::isinf(gradient) || std::abs(x) <= 1) return value;
  return Either(value, Exactly(kNan), ToleratedDeviation::kNanConvention);
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

using Points = std::vector<judge::Real>;

// `kinks`, and the inputs at which exp(x) or exp(-x) overflows, underflows or is lost beside 1.
Points TurningPoints(pb::DataType dtype, Points kinks) {
  const judge::FloatFormat* format = judge::FloatFormatOf(dtype);
  if (format == nullptr) return kinks;
  for (const judge::Real power : {format->max(), format->min_normal(), format->epsilon()})
    kinks.insert(kinks.end(), {std::log(power), -std::log(power)});
  return kinks;
}

Recipe ActivationCases(const Points& kinks) {
  return [=](CaseSet& cases) {
    UnaryCases(cases);
    for (const judge::Real point : TurningPoints(cases.dtype(), kinks))
      cases.AddElementwise({VectorOf(ValuesAround(point, cases.dtype()))});
    cases.AddElementwise({Vector({0, 1, 5, 6, 7})});
  };
}

Recipe ActivationGradientCases(const Points& kinks) {
  return [=](CaseSet& cases) {
    SameShapeCases(cases);
    const judge::FloatFormat* format = judge::FloatFormatOf(cases.dtype());
    std::vector<judge::Number> points;
    for (const judge::Real point : TurningPoints(cases.dtype(), kinks)) {
      const judge::Real step = format != nullptr ? format->Ulp(std::abs(point)) / 2 : 1;
      for (const int steps : {-2, -1, 0, 1, 2}) {
        if (format != nullptr || point + steps >= 0) points.emplace_back(point + steps * step);
      }
    }
    cases.AddElementwise({Data({std::ssize(points)}, Fill::kPositive), VectorOf(points)});
  };
}

Recipe WithEachLeak(const Recipe& recipe) {
  return [=](CaseSet& cases) {
    recipe(cases);
    for (const float alpha : {0.01F, 2.0F, -0.5F}) {
      for (const Fill fill : {Fill::kOrdinary, Fill::kEdges}) {
        const std::vector<Input> inputs(cases.node().op->input_arg_size(), Data({kShort}, fill));
        cases.AddElementwise(inputs, {{"alpha", alpha}});
      }
    }
  };
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {
namespace {

template <Wide (*kFunction)(Wide)>
OpSpec Smooth(std::string_view name, judge::Formula formula) {
  return {name,
          Takes(kData).Gives(kData),
          kRealFloat,
          ShapeOfFirstInput,
          [](const KernelContext& context) { return RunSmooth(context, kFunction); },
          inputs::ActivationCases({0}),
          Judged(std::move(formula))};
}

template <Wide (*kSlope)(Wide)>
OpSpec Sloped(std::string_view name, const judge::Backward& backward, const inputs::Points& kinks) {
  return {name,
          Takes(kData, kData).Gives(kData),
          kRealFloat,
          ShapeOfEqualInputs,
          [](const KernelContext& context) { return RunSlope(context, kSlope); },
          inputs::ActivationGradientCases(kinks),
          Judged(judge::GradientBy(backward))};
}

}  // namespace

OpSpecs ActivationOps() {
  using inputs::ActivationCases, inputs::ActivationGradientCases, inputs::WithEachLeak;
  return {
      Unary<OrderedTypes>("Relu", kAnyReal, PerElement([](auto x) { return Rectified(x); }))
          .CheckedBy(Judged(judge::ReluOf), ActivationCases({0})),
      Unary<OrderedTypes>("Relu6", kRealArithmetic,
                          PerElement([](auto x) { return RectifiedToSix(x); }))
          .CheckedBy(Judged(judge::Relu6Of), ActivationCases({0, 6})),
      {"LeakyRelu", Takes(kData).Gives(kData), kRealFloat, ShapeOfFirstInput, RunLeakyRelu,
       WithEachLeak(ActivationCases({0})), Judged(judge::LeakyRelu)},
      Smooth<Elu>("Elu", judge::EluOf),
      Smooth<Selu>("Selu", judge::SeluOf),
      Smooth<Softplus>("Softplus", judge::SoftplusOf),
      Smooth<Softsign>("Softsign", judge::SoftsignOf),

      Binary<OrderedTypes>("ReluGrad", kRealArithmetic,
                           PerElement([](auto dy, auto x) { return x > 0 ? dy : 0; }),
                           ShapeOfEqualInputs)
          .CheckedBy(Judged(judge::RectifierGradient({})), ActivationGradientCases({0})),
      Binary<OrderedTypes>("Relu6Grad", kRealArithmetic,
                           PerElement([](auto dy, auto x) { return x > 0 && x < 6 ? dy : 0; }),
                           ShapeOfEqualInputs)
          .CheckedBy(Judged(judge::RectifierGradient(6)), ActivationGradientCases({0, 6})),
      {"LeakyReluGrad", Takes(kData, kData).Gives(kData), kRealFloat, ShapeOfEqualInputs,
       RunLeakyRelu, WithEachLeak(ActivationGradientCases({0})), Judged(judge::LeakyReluGradient)},
      Sloped<EluSlope>("EluGrad", judge::OnEitherBranch(judge::EluGradientOf), {0, -1}),
      Sloped<SeluSlope>("SeluGrad", judge::OnEitherBranch(judge::SeluGradientOf),
                        {0, -kSeluScale * kSeluAlpha}),
      Sloped<SoftplusSlope>("SoftplusGrad", judge::SoftplusGradientOf, {0}),
      Sloped<SoftsignSlope>("SoftsignGrad", judge::SoftsignGradientOf, {0}),
  };
}

}  // namespace opcompat::kernels
