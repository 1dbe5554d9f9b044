#include <cmath>
#include <limits>
#include <numbers>

#include "convert/rewrites/idioms.h"

namespace opcompat {
namespace {

using namespace idioms;

// `result`, except where `guard` is 0.
Values ZeroWhereZero(NodeBuilder& b, const Value& guard, const Value& result) {
  const Value zero = Zero(b, result.dtype);
  return {b.Add("SelectV2", {b.Add("Equal", {guard, zero}), zero, result})};
}

Values GuardedProductOrQuotient(const OldNode& n, NodeBuilder& b) {
  const std::string& op = n.op();
  Value second = n.in(1);
  if (op == "Xlogy" || op == "Xlog1py") second = b.Add(op == "Xlogy" ? "Log" : "Log1p", {second});
  const bool divides = op == "Xdivy" || op == "DivNoNan";
  return ZeroWhereZero(b, n.in(op.ends_with("NoNan") ? 1 : 0),
                       b.Add(divides ? "RealDiv" : "Mul", {n.in(0), second}));
}

Values LeakBySelecting(const OldNode& n, NodeBuilder& b) {
  const Value& x = n.in(0);
  const Value leaked = b.Add("Mul", {x, b.Scalar(x.dtype, n.Float("alpha"))});
  return {b.Add("Select", {b.Add("Greater", {x, Zero(b, x.dtype)}), x, leaked})};
}

Values ClipByExtremes(const OldNode& n, NodeBuilder& b) {
  return {b.Add("Maximum", {b.Add("Minimum", {n.in(0), n.in(2)}), n.in(1)})};
}

Values AddBiasByBroadcasting(const OldNode& n, NodeBuilder& b) {
  DeclineUnless(n.String("data_format") == "NHWC" && b.misfit().kind != Misfit::Kind::kDtype);
  return {b.Add("Add", n.inputs())};
}

Values TruthOf(const OldNode& n, NodeBuilder& b) {
  const Value& x = n.in(0);
  if (KnownRank(x, "the input") > 0) return {b.Add("Greater", {b.Add("Size", {x}), b.Int(0)})};
  return {x.dtype == pb::DT_BOOL ? x : b.Add("NotEqual", {x, Zero(b, x.dtype)})};
}

// 1 - erf(x) loses all the digits of the tail, where a continued fraction takes over. Its length
// is enough for float.
Values ErfcByErf(const OldNode& n, NodeBuilder& b) {
  constexpr int kTerms = 14;
  constexpr long double kStartOfTail = 1.75;
  DeclineUnless(n.in(0).dtype != pb::DT_DOUBLE, "its rewrite is not accurate enough for double");
  const Value x = CastTo(b, n.in(0), pb::DT_FLOAT);
  const auto number = [&](long double value) { return b.Scalar(x.dtype, value); };
  const Value far = b.Add("Maximum", {x, number(kStartOfTail)});
  Value fraction = far;
  for (int term = kTerms; term > 0; --term) {
    fraction = b.Add("Add", {far, b.Add("RealDiv", {number(term / 2.0L), fraction})});
  }
  const Value bell = b.Add("Exp", {b.Add("Neg", {b.Add("Square", {far})})});
  const Value tail =
      b.Add("RealDiv", {b.Add("Mul", {bell, number(std::numbers::inv_sqrtpi)}), fraction});
  const Value result = b.Add("Select", {b.Add("Greater", {x, number(kStartOfTail)}), tail,
                                        b.Add("Sub", {number(1), b.Add("Erf", {x})})});
  return {CastTo(b, result, n.in(0).dtype)};
}

// The exponential is applied in two halves, since it overflows before the result does.
Values UnscaleBessel(const OldNode& n, NodeBuilder& b) {
  const Value x = CastTo(b, n.in(0), pb::DT_DOUBLE);
  const Value half = b.Add("Exp", {b.Add("Mul", {b.Add("Abs", {x}), b.Scalar(x.dtype, 0.5)})});
  const Value result = b.Add("Mul", {b.Add("Mul", {b.Add(n.op() + "e", {x}), half}), half});
  return {CastTo(b, result, n.in(0).dtype)};
}

// Solves erf(x) = `y` in doubles by Newton's method. `rest` is 1 - |y|, which is passed apart since
// computing it from `y` would lose the tails.
Value InverseErf(NodeBuilder& b, const Value& y, const Value& rest) {
  constexpr int kSteps = 6;
  constexpr long double kSlope = 1 / (2 * std::numbers::inv_sqrtpi_v<long double>);
  const auto number = [&](long double value) { return b.Scalar(pb::DT_DOUBLE, value); };
  const Value size = b.Add("Abs", {y}), slope = number(kSlope);
  const Value is_central = b.Add("Less", {size, number(0.5)});
  // In the tail, erfc(x) is nearly exp(-x²) / sqrt(1 + πx²).
  const Value square = b.Add("Neg", {b.Add("Log", {rest})});
  const Value factor = b.Add("Log1p", {b.Add("Mul", {square, number(std::numbers::pi)})});
  const Value tail = b.Add("Sqrt", {b.Add("Sub", {square, b.Add("Mul", {factor, number(0.45)})})});
  Value x = b.Add("Select", {is_central, b.Add("Mul", {size, slope}), tail});
  for (int step = 0; step < kSteps; ++step) {
    const Value miss = b.Add("Select", {is_central, b.Add("Sub", {size, b.Add("Erf", {x})}),
                                        b.Add("Sub", {b.Add("Erfc", {x}), rest})});
    const Value root = b.Add("Exp", {b.Add("Mul", {b.Add("Square", {x}), number(0.5)})});
    x = b.Add("Add", {x, b.Add("Mul", {b.Add("Mul", {miss, root}), b.Add("Mul", {root, slope})})});
  }
  // At the ends, `square` is the infinity that is wanted.
  x = b.Add("Select", {b.Add("Equal", {rest, number(0)}), square, x});
  return b.Add("Mul", {x, b.Add("Sign", {y})});
}

Values ErfinvByNewton(const OldNode& n, NodeBuilder& b) {
  const Value y = CastTo(b, n.in(0), pb::DT_DOUBLE);
  const Value rest = b.Add("Sub", {b.Scalar(y.dtype, 1), b.Add("Abs", {y})});
  return {CastTo(b, InverseErf(b, y, rest), n.in(0).dtype)};
}

Values NdtriByNewton(const OldNode& n, NodeBuilder& b) {
  const Value p = CastTo(b, n.in(0), pb::DT_DOUBLE), two = b.Scalar(p.dtype, 2);
  const Value twice = b.Add("Mul", {p, two});
  const Value x = InverseErf(b, b.Add("Sub", {twice, b.Scalar(p.dtype, 1)}),
                             b.Add("Minimum", {twice, b.Add("Sub", {two, twice})}));
  return {CastTo(b, b.Add("Mul", {x, b.Scalar(p.dtype, std::numbers::sqrt2)}), n.in(0).dtype)};
}

}  // namespace

Rewrites ElementwiseRewrites() {
  constexpr Exactness kRounding = Exactness::kWithinRounding;
  return {
      {"DivNoNan MulNoNan Xdivy Xlog1py Xlogy", "expressed with a selection", kRounding,
       GuardedProductOrQuotient},
      {"LeakyRelu", "expressed with a selection", kRounding, LeakBySelecting},
      {"ClipByValue", "expressed with Minimum and Maximum", Exactness::kExact, ClipByExtremes},
      {"BiasAdd", "replaced with Add", Exactness::kExact, AddBiasByBroadcasting},
      {"ToBool", "expressed with a comparison", Exactness::kExact, TruthOf},
      {"BesselI0 BesselI1", "computed from its scaled form", kRounding, UnscaleBessel},
      {"Erfc", "expressed with Erf", kRounding, ErfcByErf},
      {"Erfinv", "solved by Newton's method", kRounding, ErfinvByNewton},
      {"Ndtri", "solved by Newton's method", kRounding, NdtriByNewton},
  };
}

}  // namespace opcompat
