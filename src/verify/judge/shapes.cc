#include <algorithm>
#include <cmath>

#include "verify/judge/arithmetic.h"
#include "verify/judge/definitions.h"

// Ops that make a tensor of some shape, tell a shape, or change nothing but the shape.
namespace opcompat::judge {
namespace {

Array Filled(pb::DataType dtype, const Shape& shape, const Element& element) {
  return {dtype, shape, std::vector<Element>(NumElements(shape), element)};
}

Array Reshape(const Call& call) {
  Array output = call[0];
  output.shape = IntegerVector(call[1]);
  const auto unknown = std::ranges::find(output.shape, -1);
  if (unknown != output.shape.end()) {
    *unknown = 1;
    const std::int64_t known = NumElements(output.shape);
    if (known == 0) throw UnspecifiedCall("any size would do");
    *unknown = std::ssize(output.elements) / known;
  }
  Require(NumElements(output.shape) == std::ssize(output.elements), "the sizes differ");
  return output;
}

Array ExpandDims(const Call& call) {
  Require(call[1].elements.size() == 1, "there must be one axis");
  Array output = call[0];
  output.shape = Inserted(output.shape, Axis(Integers(call[1])[0], output.rank() + 1), 1);
  return output;
}

Array Squeeze(const Call& call) {
  constexpr std::int64_t kDropped = -1;
  Array output = call[0];
  const Index axes = call.node.Ints("squeeze_dims");
  for (const std::int64_t given : axes) {
    const std::int64_t axis = Axis(given, output.rank());
    Require(call[0].shape[axis] == 1, "only a dimension of size 1 can go");
    output.shape[axis] = kDropped;
  }
  std::erase(output.shape, axes.empty() ? 1 : kDropped);
  return output;
}

Array Range(const Call& call) {
  const pb::DataType dtype = call[0].dtype;
  const Real start = Scalar(call[0]).real(), limit = Scalar(call[1]).real(),
             delta = Scalar(call[2]).real();
  Require(delta != 0 && (limit - start) * delta >= 0, "the steps do not lead to the limit");
  const Real steps = (limit - start) / delta, from_whole = std::abs(steps - std::rint(steps));
  const FloatFormat* format = FloatFormatOf(dtype);
  const bool rounding_decides =
      format != nullptr && from_whole > 0 && from_whole < 2 * format->epsilon() * steps;
  if (rounding_decides || !(steps < kMaxTensorElements)) throw UnspecifiedCall("no clear length");
  Summation total(dtype);
  return Build(dtype, {static_cast<std::int64_t>(std::ceil(steps))}, [&](const Index& index) {
    total.Add(index[0] == 0 ? start : delta);
    return total.Sum();
  });
}

Array OneHot(const Call& call) {
  const Array& indices = call[0];
  const std::int64_t depth = IntegerScalar(call[1]), given = call.node.Int("axis", -1);
  Require(given >= -1, "the axis is out of range");
  const std::int64_t axis = Axis(given, indices.rank() + 1);
  const Element &on = Scalar(call[2]), &off = Scalar(call[3]);
  return Build(call[2].dtype, Inserted(indices.shape, axis, depth), [&](const Index& index) {
    return indices.At(Erased(index, axis)).real() == index[axis] ? on : off;
  });
}

Array CheckNumerics(const Call& call) {
  for (const Element& element : call[0].elements) Require(IsFinite(element.value), "not finite");
  return call[0];
}

}  // namespace

void DefineShapeOps(Definitions& ops) {
  ops["Reshape"] = Single(Reshape);
  ops["ExpandDims"] = Single(ExpandDims);
  ops["Squeeze"] = Single(Squeeze);
  ops["Range"] = Single(Range);
  ops["OneHot"] = Single(OneHot);
  ops["CheckNumerics"] = Single(CheckNumerics);
  ops["DeepCopy"] = Single([](const Call& call) { return call[0]; });
  ops["ZerosLike"] =
      Single([](const Call& call) { return Filled(call[0].dtype, call[0].shape, {}); });
  ops["OnesLike"] =
      Single([](const Call& call) { return Filled(call[0].dtype, call[0].shape, {1}); });
  ops["Fill"] = Single([](const Call& call) {
    return Filled(call[1].dtype, IntegerVector(call[0]), Scalar(call[1]));
  });
  ops["Empty"] = Single([](const Call& call) {
    return Filled(call.node.Type("dtype"), IntegerVector(call[0]),
                  call.node.Bool("init", false) ? Element{} : Unspecified());
  });
  ops["Rank"] = Single([](const Call& call) {
    return Filled(pb::DT_INT32, {}, Exactly(static_cast<Real>(call[0].rank())));
  });
  ops["Shape"] = Single([](const Call& call) {
    return Build(
        call.node.Type("out_type", pb::DT_INT32), {call[0].rank()},
        [&](const Index& axis) { return Exactly(static_cast<Real>(call[0].shape[axis[0]])); });
  });
}

}  // namespace opcompat::judge
