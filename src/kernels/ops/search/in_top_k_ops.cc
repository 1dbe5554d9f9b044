#include "kernels/op_family.h"
#include "kernels/ops/search/comparing.h"

namespace opcompat::kernels {
namespace {

Shapes ShapeOfInTopK(const ShapeContext& context) {
  if (context.input_count() > 2) context.WithRank(2, 0);
  return {Shape{MergeSizes(context.WithRank(0, 2)[0], context.WithRank(1, 1)[0],
                           "the numbers of rows and of targets")}};
}

// False for a target that is out of range or whose prediction is not finite.
Tensors RunInTopK(const KernelContext& context) {
  const Array<double> predictions = Load<double>(context.inputs[0]);
  const Indices targets = IndicesIn(context.inputs[1]);
  const Int classes = context.inputs[0].shape[1];
  const Int k = context.inputs.size() > 2 ? IndicesIn(context.inputs[2])[0] : context.node.Int("k");
  Array<bool> is_in_top(std::ssize(targets));
  for (Int i = 0; i < is_in_top.size(); ++i) {
    const auto row = predictions.segment(i * classes, classes);
    is_in_top[i] = targets[i] >= 0 && targets[i] < classes && std::isfinite(row[targets[i]]) &&
                   (row > row[targets[i]]).count() < k;
  }
  return {Store(is_in_top, context.dtype(), context.shape())};
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

// False is right too if the target's own prediction is not finite, or if any prediction is NaN.
Array InTopK(const Call& call) {
  const Array& predictions = call[0];
  const Index targets = IntegerVector(call[1]);
  const std::int64_t k = call.inputs.size() > 2 ? IntegerScalar(call[2]) : call.node.Int("k");
  Require(predictions.rank() == 2 && predictions.shape[0] == std::ssize(targets),
          "each row needs a target");
  RequireNoneComparesAsZero(predictions);
  return Build(pb::DT_BOOL, call[1].shape, [&](const Index& row) {
    const Index target{row[0], targets[row[0]]};
    if (k <= 0 || !IsInside(target, predictions.shape)) return Boolean(false);
    std::vector<Real> keys;
    for (std::int64_t column = 0; column < predictions.shape[1]; ++column) {
      const Real key = predictions.At({row[0], column}).real();
      if (!std::isnan(key)) keys.push_back(key);
    }
    std::ranges::sort(keys, std::greater());
    const Real own = predictions.At(target).real();
    const Element is_in_top = Boolean(k > std::ssize(keys) || !(own < keys[k - 1]));
    const bool is_clear = std::isfinite(own) && std::ssize(keys) == predictions.shape[1];
    return is_clear ? is_in_top : Either(Boolean(false), is_in_top);
  });
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

void InTopKCases(CaseSet& cases) {
  const auto add = [&](const Input& predictions, const Input& targets, int k) {
    if (cases.Allows({"k", k})) return cases.Add({predictions, targets}, {{"k", k}});
    cases.Add({predictions, targets, Scalar(k)});
  };
  const Input targets = RandomIntegers(cases, {kShort}, 0, 4);
  for (const int k : {2, 1, 5, 6, 0}) {
    add(Data({kShort, 5}), targets, k);
    add(Data({kShort, 5}, Fill::kWhole), targets, k);
    add(ComparableEdges(cases, {kShort, 5}, WithNan::kYes, cases.dtype()), targets, k);
  }
  // Tries each infinity as the target's prediction and as another class's.
  constexpr judge::Real kInf = judge::kInfinity;
  add(Matrix(3, {1, -kInf, 3, 1, kInf, 3, 1, -kInf, 3, 1, kInf, 3}), Vector({2, 2, 1, 1}), 2);
  add(Data({2, kLong}), Vector({0, kLong - 1}), kLong / 2);
  add(Data({2, 3}), Vector({3, -1}), 3);
  add(Data({0, 3}), Vector({}), 1);
  add(Data({2, 3}), Vector({0}), 1);
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs InTopKOps() {
  return {
      {"InTopK", Takes(kFloating, kData).Gives(kBoolean), kIndex, ShapeOfInTopK, RunInTopK,
       inputs::InTopKCases, Judged(judge::InTopK)},
      {"InTopKV2", Takes(kFloating, kData, kData).Gives(kBoolean), kIndex, ShapeOfInTopK, RunInTopK,
       inputs::InTopKCases, Judged(judge::InTopK)},
  };
}

}  // namespace opcompat::kernels
