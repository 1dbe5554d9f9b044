#include "kernels/op_family.h"

namespace opcompat::kernels {
namespace {

Tensors RunLoss(const KernelContext& context) {
  return {ScalarTensor(Load<Wide>(context.inputs[0]).square().sum() / 2, context.dtype())};
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

Array Loss(const Call& call) {
  Summation total(call[0].dtype);
  for (const Element& x : call[0].elements) total.AddProduct(x.value, x.value / 2.0L);
  return {call[0].dtype, {}, {total.Sum()}};
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

void LossCases(CaseSet& cases) {
  for (const Shape& shape : std::vector<Shape>{{kShort}, {2, 3}, {}, {0}}) cases.Add({Data(shape)});
  for (const judge::Number edge : EdgeValues(cases.dtype())) cases.Add({VectorOf({edge, 1})});
  // A square, or the sum of the squares, overflows, but half of it does not.
  const judge::Real max = judge::FloatFormatOf(cases.dtype())->max();
  for (const std::int64_t count : {1, 16})
    cases.Add({Constant({count}, std::sqrt(1.5L * max / static_cast<judge::Real>(count)))});
  // Half the square of 2 is whole, so that sum must be exact.
  cases.AddLongSums([](auto count, auto term) { return Sample{{Constant({count}, 2 * term)}}; });
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs LossOps() {
  return {{"L2Loss", Takes(kData).Gives(kData), kRealFloat, ShapeOfScalar, RunLoss,
           inputs::LossCases, Judged(judge::Loss)}};
}

}  // namespace opcompat::kernels
