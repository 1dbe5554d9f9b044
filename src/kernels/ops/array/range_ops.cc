#include "kernels/core/algorithms/range.h"
#include "kernels/op_family.h"

namespace opcompat::kernels {
namespace {

Shapes ShapeOfRange(const ShapeContext& context) {
  bool is_constant = true;
  for (int input = 0; input < 3; ++input) {
    context.WithRank(input, 0);
    const Tensor* value = context.value(input);
    is_constant = is_constant && value != nullptr && (Only(KindOf(value->dtype)) & kReals) != 0;
  }
  if (!is_constant) return {Shape{kUnknownSize}};
  return {Shape{RangeLength(*context.value(0), *context.value(1), *context.value(2))}};
}

Tensors RunRange(const KernelContext& context) {
  return {RangeValues(context.inputs[0], context.inputs[2], context.shape()[0])};
}

Shapes ShapeOfLinSpace(const ShapeContext& context) {
  context.WithRank(0, 0);
  context.WithRank(1, 0);
  const std::optional<Int> count = context.ScalarConstant(2);
  return {Shape{count ? AtLeast(*count, 1, context.Name(2)) : kUnknownSize}};
}

Tensors RunLinSpace(const KernelContext& context) {
  const Int count = context.shape()[0];
  // For a single value, Eigen gives the end and not the start.
  const Tensor& stop = context.inputs[count == 1 ? 0 : 1];
  return {
      Store(Array<Wide>::LinSpaced(count, Load<Wide>(context.inputs[0])[0], Load<Wide>(stop)[0]),
            context.dtype(), context.shape())};
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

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
    if (Element sum = total.Sum(); sum.IsSpecified()) return sum;
    // The sizes of the terms overflow, but every value lies between the start and the limit.
    const auto count = static_cast<Real>(index[0]);
    return Element{.value = start + count * delta,
                   .bound = Bound::kCorrectlyRounded,
                   .roundings = count,
                   .size = std::max(std::abs(start), std::abs(limit))};
  });
}

Array LinSpace(const Call& call) {
  const Element &start = Scalar(call[0]), &stop = Scalar(call[1]);
  const std::int64_t count = IntegerScalar(call[2]);
  if (count == 0 || !IsFinite(start.value) || !IsFinite(stop.value))
    throw UnspecifiedCall("there are no steps to take");
  return Build(call[0].dtype, {count}, [&](const Index& index) {
    if (index[0] == 0) return start;
    if (index[0] == count - 1) return stop;
    const auto behind = static_cast<Real>(index[0]),
               ahead = static_cast<Real>(count - 1 - index[0]);
    const Real value = (start.real() * ahead + stop.real() * behind) / (behind + ahead);
    // A kernel rounds the distance, the step and its multiple, and then adds the start.
    return Element{.value = value,
                   .bound = Bound::kApproximate,
                   .roundings = 3,
                   .size = std::abs(start.real()) + std::abs(value - start.real())};
  });
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

void RangeCases(CaseSet& cases) {
  cases.Add({Scalar(0), Scalar(19), Scalar(1)});
  cases.Add({Scalar(3), Scalar(20), Scalar(4)});
  cases.Add({Scalar(5), Scalar(-6), Scalar(-3)});
  cases.Add({Scalar(-1), Scalar(1.5L), Scalar(0.25L)});
  cases.Add({Scalar(0.1L), Scalar(2), Scalar(0.3L)});
  AddHardRanges(cases);
  cases.Add({Scalar(4), Scalar(4), Scalar(1)});
  cases.Add({Scalar(0), Scalar(4), Scalar(0)});
  cases.Add({Scalar(5), Scalar(0), Scalar(1)});
}

void LinSpaceCases(CaseSet& cases) {
  for (const int count : {19, 1, 2, -1}) cases.Add({Data({}), Data({}), Scalar(count)});
  cases.Add({Data({}, Fill::kWide), Data({}, Fill::kWide), Scalar(kShort)});
  cases.Add({Scalar(0.1L), Scalar(0.1L), Scalar(5)});
  cases.AddLongSums([](auto count, auto term) {
    return Sample{{Scalar(0), Scalar(term), Scalar(static_cast<judge::Real>(count))}};
  });
  if (const judge::FloatFormat* format = judge::FloatFormatOf(cases.dtype())) {
    // The distance overflows, or the step underflows, although no result does.
    cases.Add({Scalar(-format->max()), Scalar(format->max()), Scalar(5)});
    cases.Add({Scalar(format->min_normal()), Scalar(16 * format->min_normal()), Scalar(kShort)});
  }
  cases.Add({Data({2}), Data({}), Scalar(3)});
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs RangeOps() {
  return {
      {"Range", Takes(kData, kData, kData).Gives(kData), kRealArithmetic, ShapeOfRange, RunRange,
       inputs::RangeCases, Judged(judge::Range)},
      {"LinSpace", Takes(kData, kData, kIndices).Gives(kData), kRealFloat, ShapeOfLinSpace,
       RunLinSpace, inputs::LinSpaceCases, Judged(judge::LinSpace)},
  };
}

}  // namespace opcompat::kernels
