#include "base/text.h"
#include "kernels/op_family.h"

namespace opcompat::kernels {
namespace {

Tensors RunIdentity(const KernelContext& context) { return {context.inputs[0]}; }

Shapes ShapeOfEnsureShape(const ShapeContext& context) {
  const pb::AttrValue* attr = context.node().Find("shape");
  if (attr == nullptr) throw MissingAttr("attr 'shape' has no value");
  if (attr->shape().unknown_rank()) return {context.shape(0)};
  Shape expected;
  for (const auto& dim : attr->shape().dim())
    expected.push_back(AtLeast(dim.size(), kUnknownSize, "each size in attr 'shape'"));
  return {MergeShapes(context.shape(0), expected, "the input's shape and the expected one")};
}

Tensors RunCheckNumerics(const KernelContext& context) {
  const Array<Complex> values = Load<Complex>(context.inputs[0]);
  if (!values.isFinite().all()) {
    throw InvalidInput("{}: the tensor holds {}", Printable(context.node.String("message", "")),
                       values.isNaN().any() ? "NaN" : "an infinity");
  }
  return {context.inputs[0]};
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

Array FirstInput(const Call& call) { return call[0]; }

Array EnsureShape(const Call& call) {
  const pb::AttrValue* attr = call.node.Find("shape");
  Require(attr != nullptr, "no shape is given");
  const auto fits = [](const auto& dim, std::int64_t size) {
    return dim.size() == -1 || dim.size() == size;
  };
  Require(
      attr->shape().unknown_rank() || std::ranges::equal(attr->shape().dim(), call[0].shape, fits),
      "the input has another shape");
  return call[0];
}

Array CheckNumerics(const Call& call) {
  for (const Element& element : call[0].elements) Require(IsFinite(element.value), "not finite");
  return call[0];
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

void EnsureShapeCases(CaseSet& cases) {
  const auto add = [&](const Shape& actual, const std::optional<Shape>& expected) {
    pb::AttrValue attr;
    attr.mutable_shape()->set_unknown_rank(!expected);
    for (const std::int64_t size : expected.value_or(Shape{}))
      attr.mutable_shape()->add_dim()->set_size(size);
    cases.Add({EdgeData(actual)}, {{"shape", attr}});
  };
  add({2, 19}, Shape{2, 19});
  add({2, 3}, Shape{-1, 3});
  add({2, 3}, std::nullopt);
  add({}, Shape{});
  add({0, 2}, Shape{0, -1});
  add({2, 3}, Shape{-1, 2});
  add({2, 3}, Shape{-1});
  add({1}, Shape{});
}

void NumericsCases(CaseSet& cases) {
  const Attrs attrs{{"message", "checked"}};
  for (const Input& input : {Data({kShort}, Fill::kWide), Data({}), Data({0})})
    cases.Add({input}, attrs);
  const judge::FloatFormat* format = judge::FloatFormatOf(cases.dtype());
  if (format == nullptr) return;
  // Every element is finite, although their sum is not.
  cases.Add({Constant({kShort}, format->max())}, attrs);
  for (const judge::Real bad : {judge::kNan, judge::kInfinity, -judge::kInfinity}) {
    for (const std::int64_t place : {std::int64_t{0}, kShort / 2, kShort - 1}) {
      std::vector<judge::Number> values(kShort, 1);
      values[place] = bad;
      cases.Add({VectorOf(values)}, attrs);
    }
  }
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs IdentityOps() {
  const ArgRoles args = Takes(kData).Gives(kData);
  const auto copy = [&](std::string_view name) {
    return OpSpec{name,
                  args,
                  kAnyValue,
                  ShapeOfFirstInput,
                  RunIdentity,
                  inputs::ForShapes({{}, {67}, {2, 1, 3}, {0, 2}}),
                  Judged(judge::FirstInput)};
  };
  return {
      copy("DeepCopy"),
      copy("Identity"),
      copy("PreventGradient"),
      copy("Snapshot"),
      copy("StopGradient"),
      {"EnsureShape", args, kAnyValue, ShapeOfEnsureShape, RunIdentity, inputs::EnsureShapeCases,
       Judged(judge::EnsureShape)},
      {"CheckNumerics", args, kAnyNumber, ShapeOfFirstInput, RunCheckNumerics,
       inputs::NumericsCases, Judged(judge::CheckNumerics)},
  };
}

}  // namespace opcompat::kernels
