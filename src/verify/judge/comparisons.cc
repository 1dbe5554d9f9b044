#include "verify/judge/elementwise.h"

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

Array Choose(const Array& condition, const Array& then, const Array& otherwise) {
  const Shape shape = BroadcastShape(condition.shape, BroadcastShape(then.shape, otherwise.shape));
  return Build(then.dtype, shape, [&](const Index& index) {
    return (condition.BroadcastAt(index).real() != 0 ? then : otherwise).BroadcastAt(index);
  });
}

// A vector of conditions picks rows.
Array ChooseRows(const Call& call) {
  Array condition = call[0];
  const Shape& shape = call[1].shape;
  Require(shape == call[2].shape, "the branches differ in shape");
  Require(condition.shape == (condition.rank() <= 1 ? Part(shape, 0, condition.rank()) : shape),
          "the condition has the wrong shape");
  condition.shape.resize(shape.size(), 1);
  return Choose(condition, call[1], call[2]);
}

}  // namespace

void DefineComparisons(Definitions& ops) {
  ops["Equal"] = Equality(true);
  ops["NotEqual"] = Equality(false);
  ops["Greater"] = Relation([](Real x, Real y) { return x > y; });
  ops["GreaterEqual"] = Relation([](Real x, Real y) { return x >= y; });
  ops["Less"] = Relation([](Real x, Real y) { return x < y; });
  ops["LessEqual"] = Relation([](Real x, Real y) { return x <= y; });
  ops["LogicalAnd"] = Relation([](Real x, Real y) { return x != 0 && y != 0; });
  ops["LogicalOr"] = Relation([](Real x, Real y) { return x != 0 || y != 0; });
  ops["Select"] = Single(ChooseRows);
  ops["SelectV2"] = Single([](const Call& call) { return Choose(call[0], call[1], call[2]); });
}

}  // namespace opcompat::judge
