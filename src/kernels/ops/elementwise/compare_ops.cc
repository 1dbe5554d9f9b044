#include <functional>
#include <string_view>
#include <utility>

#include "kernels/core/elementwise.h"
#include "kernels/op_family.h"

namespace opcompat::kernels {
namespace {

constexpr Domain kSortable{kOrdered.runs | kStrings, 0, "values that have an order"};

// `Relation` applies to Eigen arrays and to strings alike.
template <typename ComputeTypes, typename Relation>
Tensors RunComparison(const KernelContext& context) {
  if (context.inputs[0].dtype != pb::DT_STRING) return RunBinary<ComputeTypes, Relation>(context);
  const Tensor x = Broadcast(context.inputs[0], context.shape());
  const Tensor y = Broadcast(context.inputs[1], context.shape());
  Tensor result = Tensor::Zeros(pb::DT_BOOL, x.shape);
  for (std::size_t i = 0; i < result.bytes.size(); ++i) {
    result.bytes[i] = Relation{}(x.strings[i], y.strings[i]) ? 1 : 0;
  }
  return {result};
}

// Without incompatible_shape_error, shapes that do not broadcast give one scalar: "not equal".
Shapes ShapeOfEquality(const ShapeContext& context) {
  const MaybeShape& x = context.shape(0);
  const MaybeShape& y = context.shape(1);
  if (context.node().Bool("incompatible_shape_error", true) || !x || !y) {
    return ShapeOfBroadcastInputs(context);
  }
  if (!CanBroadcast(*x, *y)) return {Shape{}};
  for (auto a = x->rbegin(), b = y->rbegin(); a != x->rend() && b != y->rend(); ++a, ++b) {
    const bool may_conflict = *a != 1 && *b != 1 && (!IsKnown(*a) || !IsKnown(*b));
    if (may_conflict) return {std::nullopt};
  }
  return ShapeOfBroadcastInputs(context);
}

template <typename Relation>
Tensors RunEquality(const KernelContext& context) {
  if (!CanBroadcast(context.inputs[0].shape, context.inputs[1].shape)) {
    const bool holds_for_unequal = Relation{}(0, 1);
    return {ScalarTensor(holds_for_unequal ? 1 : 0, pb::DT_BOOL)};
  }
  return RunComparison<SumTypes, Relation>(context);
}

Tensors RunApproximateEqual(const KernelContext& context) {
  const Array<Wide> distance =
      (Load<WideComplex>(context.inputs[0]) - Load<WideComplex>(context.inputs[1])).abs();
  const Wide tolerance = context.node.Float("tolerance");
  return {Store(distance < tolerance, pb::DT_BOOL, context.shape())};
}

template <typename Relation>
OpSpec Ordering(std::string_view name) {
  return {name,
          Takes(kData, kData).Gives(kBoolean),
          kSortable,
          ShapeOfBroadcastInputs,
          RunComparison<OrderedTypes, Relation>,
          inputs::BinaryCases};
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

Definition Relation(bool (*holds)(Real, Real)) {
  return Elementwise([=](const Operands& in) { return Boolean(holds(in.x.real(), in.y.real())); },
                     pb::DT_BOOL);
}

Definition Equality(bool when_equal) {
  return Single([=](const Call& call) -> Array {
    const Array &x = call[0], &y = call[1];
    if (!CanBroadcast(x.shape, y.shape) && !call.node.Bool("incompatible_shape_error", true)) {
      return {pb::DT_BOOL, {}, {Boolean(!when_equal)}};
    }
    if (x.dtype != pb::DT_STRING) {
      return Map(
          call, [=](const Operands& in) { return Boolean((in.x == in.y) == when_equal); },
          pb::DT_BOOL);
    }
    return Build(pb::DT_BOOL, BroadcastShape(x.shape, y.shape), [&](const Index& index) {
      return Boolean((x.BroadcastAt(index).text == y.BroadcastAt(index).text) == when_equal);
    });
  });
}

Array ApproximateEquality(const Call& call) {
  Require(call[0].shape == call[1].shape, "the shapes differ");
  const Real tolerance = call.node.Float("tolerance");
  const auto formula = [=](const Operands& in) {
    const Real distance = std::hypot(in.x.real() - in.y.real(), in.x.imag() - in.y.imag());
    const bool is_close = distance < tolerance;
    if (in.IsInteger()) return Boolean(is_close);
    // The distance and the tolerance may both be rounded to the dtype, and a modulus more than
    // once.
    const FloatFormat& format = *in.format;
    const bool is_near_step =
        in.is_complex ? std::abs(distance - tolerance) < 4 * format.epsilon() * tolerance
                      : (format.Round(distance) < format.Round(tolerance)) != is_close;
    return is_near_step ? Either(Boolean(is_close), Boolean(!is_close)) : Boolean(is_close);
  };
  return Map(call, formula, pb::DT_BOOL);
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

void EqualCases(CaseSet& cases) {
  BinaryCases(cases);
  cases.Add({Data({2}), Data({3})}, {{"incompatible_shape_error", false}});
}

void ApproximateEqualCases(CaseSet& cases) {
  SameShapeCases(cases);
  for (const float tolerance : {1e-5F, 0.0F, 0.5F, 2.0F, 2.5F}) {
    const Attrs attrs{{"tolerance", tolerance}};
    cases.AddElementwise({Data({kShort}, Fill::kWhole), Data({kShort}, Fill::kWhole)}, attrs);
    const Input distances = VectorOf(ValuesAround(tolerance, cases.dtype()));
    cases.AddElementwise({distances, Constant(distances.shape, 0)}, attrs);
  }
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs CompareOps() {
  return {
      {"Equal", Takes(kData, kData).Gives(kBoolean), kAnyValue, ShapeOfEquality,
       RunEquality<std::equal_to<>>, inputs::EqualCases, Judged(judge::Equality(true))},
      {"NotEqual", Takes(kData, kData).Gives(kBoolean), kAnyValue, ShapeOfEquality,
       RunEquality<std::not_equal_to<>>, inputs::EqualCases, Judged(judge::Equality(false))},
      {"ApproximateEqual", Takes(kData, kData).Gives(kBoolean), kAnyNumber, ShapeOfEqualInputs,
       RunApproximateEqual, inputs::ApproximateEqualCases, Judged(judge::ApproximateEquality)},
      Ordering<std::greater<>>("Greater").CheckedBy(
          Judged(judge::Relation([](judge::Real x, judge::Real y) { return x > y; }))),
      Ordering<std::greater_equal<>>("GreaterEqual")
          .CheckedBy(Judged(judge::Relation([](judge::Real x, judge::Real y) { return x >= y; }))),
      Ordering<std::less<>>("Less").CheckedBy(
          Judged(judge::Relation([](judge::Real x, judge::Real y) { return x < y; }))),
      Ordering<std::less_equal<>>("LessEqual")
          .CheckedBy(Judged(judge::Relation([](judge::Real x, judge::Real y) { return x <= y; }))),
      Binary<Types<bool>>("LogicalAnd", kLogical, std::logical_and<>{})
          .CheckedBy(Judged(
              judge::Relation([](judge::Real x, judge::Real y) { return x != 0 && y != 0; }))),
      Binary<Types<bool>>("LogicalOr", kLogical, std::logical_or<>{})
          .CheckedBy(Judged(
              judge::Relation([](judge::Real x, judge::Real y) { return x != 0 || y != 0; }))),
      Unary<Types<bool>>("LogicalNot", kLogical, std::logical_not<>{})
          .CheckedBy(Judged(judge::Predicate([](judge::Real x) { return x == 0; }))),
  };
}

}  // namespace opcompat::kernels
