#include <boost/math/special_functions/beta.hpp>

#include "kernels/op_family.h"
#include "kernels/ops/special/special_function.h"

namespace opcompat::kernels {
namespace {

// Eigen's betainc is inaccurate for large parameters.
Wide IncompleteBeta(Wide a, Wide b, Wide x) {
  if (!(a > 0 && b > 0 && x >= 0 && x <= 1)) return std::numeric_limits<Wide>::quiet_NaN();
  if (x == 0 || x == 1) return x;
  if (std::isinf(a) || std::isinf(b))
    return a == b ? std::numeric_limits<Wide>::quiet_NaN() : (a < b ? 1 : 0);
  return boost::math::ibeta(a, b, x, QuietPolicy());
}

Tensors RunBetainc(const KernelContext& context) {
  const auto load = [&](int input) {
    return Load<Wide>(Broadcast(context.inputs[input], context.shape()));
  };
  const Array<Wide> a = load(0);
  const Array<Wide> b = load(1);
  Array<Wide> values = load(2);
  for (Int i = 0; i < values.size(); ++i) values[i] = IncompleteBeta(a[i], b[i], values[i]);
  return {Store(values, context.dtype(), context.shape())};
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

// Beyond this, the logarithms of gamma functions below cancel to too few digits.
constexpr Real kMaxBetaParameter = 1e7;

// The integral from 0 to x, for x below the mean.
struct BetaTail {
  Real value = 0;
  // The rounding error made in computing `value`.
  Real error = 0;
  // x (1 - x) times the integrand at x.
  Real density = 0;
};

// `log_rest` is the logarithm of 1 - x.
BetaTail BetaTailOf(Real a, Real b, Real x, Real log_x, Real log_rest) {
  int sign = 0;
  Real logarithm = 0, size = 1;
  for (const Real term : {lgammal_r(a + b, &sign), -lgammal_r(a, &sign), -lgammal_r(b, &sign),
                          a * log_x, b * log_rest}) {
    logarithm += term;
    size += std::abs(term);
  }
  // The continued fraction 1 / (1 + d1 / (1 + d2 / ...)), from a depth at which it has converged.
  Real fraction = 1;
  for (int m = 40 + static_cast<int>(4 * std::sqrt(std::max(a, b))); m >= 0; --m) {
    fraction = 1 - (a + m) * (a + b + m) * x / ((a + 2 * m) * (a + (2 * m + 1)) * fraction);
    if (m > 0) fraction = 1 + m * (b - m) * x / ((a + (2 * m - 1)) * (a + 2 * m) * fraction);
  }
  const Real density = std::exp(logarithm), value = density / (a * fraction);
  return {value, 8 * kRealEpsilon * size * value, density};
}

Element BetaIntegralResult(const Operands& in) {
  if (in.IsInteger() || in.is_complex) return Unspecified();
  const Real a = in.x.real(), b = in.y.real(), x = in.z.real();
  if (!(x >= 0 && x <= 1)) return Exactly(kNan);
  const bool is_end = x == 0 || x == 1;
  // A kernel may answer for an end of the interval before it looks at a and b.
  if (!(a > 0 && b > 0)) return is_end ? Either(Exactly(kNan), Exactly(x)) : Exactly(kNan);
  if (is_end) return Exactly(x);
  if (std::max(a, b) > kMaxBetaParameter) return Unspecified();
  const Real log_x = std::log(x), log_rest = std::log1p(-x);
  const bool is_lower = x < (a + 1) / (a + b + 2);
  const BetaTail tail =
      is_lower ? BetaTailOf(a, b, x, log_x, log_rest) : BetaTailOf(b, a, 1 - x, log_rest, log_x);
  const Real value = is_lower ? tail.value : 1 - tail.value;
  // What a relative change in x does to the result, and about what one in a and b does.
  const Real mean = a / (a + b);
  const Real in_x = tail.density / (1 - x);
  const Real in_parameters =
      a * std::abs(log_x - std::log(mean)) + b * std::abs(log_rest - std::log(b / (a + b)));
  const Real change = in_x + tail.density + in_parameters * std::min(value, 1 - value);
  return WithExtraError({value, Bound::kSpecialFunction},
                        tail.error + OperandError(*in.format) * change, *in.format);
}

Array BetaIntegral(const Call& call) {
  const Shape* shape = nullptr;
  for (const Array& input : call.inputs) {
    if (input.rank() == 0) continue;
    Require(shape == nullptr || *shape == input.shape,
            "inputs that are not scalars must have one shape");
    shape = &input.shape;
  }
  return MapTernary(call, BetaIntegralResult);
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

using judge::Number;
using judge::Real;

// Parameters of every size, with x at the ends, at the mean and in the tails.
void AddBetaGrid(CaseSet& cases, const judge::FloatFormat& format) {
  const Real tiny = format.min_normal(), epsilon = format.epsilon();
  const std::vector<Real> parameters{std::sqrt(tiny) / 2, 1e-3L, 0.5L, 1, 3, 40, 200, 3e4L};
  std::vector<Number> as, bs, xs;
  for (const Real a : parameters) {
    for (const Real b : parameters) {
      const Real mean = a / (a + b), deviation = std::sqrt(mean * (1 - mean) / (a + b + 1));
      for (const Real x : {0.0L, tiny * 8, epsilon, 0.5L, 1 - epsilon / 2, 1.0L, 1 + epsilon, mean,
                           mean - deviation / 2, mean + deviation, mean - 6 * deviation}) {
        as.emplace_back(a);
        bs.emplace_back(b);
        xs.emplace_back(x);
      }
    }
  }
  cases.AddElementwise({VectorOf(as), VectorOf(bs), VectorOf(xs)});
}

void BetaincCases(CaseSet& cases) {
  const auto positive = [](const Shape& shape) { return Data(shape, Fill::kPositive); };
  const auto add = [&](const Shape& a, const Shape& b, const Shape& x) {
    cases.Add({positive(a), positive(b), UniformValues(cases, x, 0, 1)});
  };
  for (const Shape& shape : std::vector<Shape>{{2, 3}, {}, {0, 3}}) add(shape, shape, shape);
  add({}, {2, 3}, {2, 3});
  add({19}, {}, {19});
  add({19}, {19}, {});
  add({}, {}, {19});
  add({2}, {3}, {3});
  add({3}, {3}, {2});
  cases.AddElementwise(
      {positive({kShort}), positive({kShort}), UniformValues(cases, {kShort}, 0, 1)});
  cases.AddElementwise({EdgeData({kLong}), EdgeData({kLong}), UniformValues(cases, {kLong}, 0, 1)});
  cases.AddElementwise({positive({kShort}), positive({kShort}), EdgeData({kShort})});
  if (const judge::FloatFormat* format = judge::FloatFormatOf(cases.dtype()))
    AddBetaGrid(cases, *format);
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs IncompleteBetaOps() {
  return {{"Betainc", Takes(kData, kData, kData).Gives(kData), kSpecialDomain,
           ShapeOfEqualOrScalarInputs, RunBetainc, inputs::BetaincCases,
           Judged(judge::BetaIntegral)}};
}

}  // namespace opcompat::kernels
