#include <functional>
#include <string_view>

#include "kernels/core/elementwise.h"
#include "kernels/ops/families.h"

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

template <typename Relation>
OpSpec Ordering(std::string_view name) {
  return {name, Takes(kData, kData).Gives(kBoolean), kSortable, ShapeOfBroadcastInputs,
          RunComparison<OrderedTypes, Relation>};
}

}  // namespace

OpSpecs CompareOps() {
  return {
      {"Equal", Takes(kData, kData).Gives(kBoolean), kAnyValue, ShapeOfEquality,
       RunEquality<std::equal_to<>>},
      {"NotEqual", Takes(kData, kData).Gives(kBoolean), kAnyValue, ShapeOfEquality,
       RunEquality<std::not_equal_to<>>},
      Ordering<std::greater<>>("Greater"),
      Ordering<std::greater_equal<>>("GreaterEqual"),
      Ordering<std::less<>>("Less"),
      Ordering<std::less_equal<>>("LessEqual"),
  };
}

OpSpecs LogicalOps() {
  return {
      Binary<Types<bool>>("LogicalAnd", kLogical, std::logical_and<>{}),
      Binary<Types<bool>>("LogicalOr", kLogical, std::logical_or<>{}),
      Unary<Types<bool>>("LogicalNot", kLogical, std::logical_not<>{}),
  };
}

}  // namespace opcompat::kernels
