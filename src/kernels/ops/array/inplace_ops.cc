#include "kernels/core/algorithms/scatter.h"
#include "kernels/judge/scatter.h"
#include "kernels/op_family.h"

namespace opcompat::kernels {
namespace {

Shapes ShapeOfInplace(const ShapeContext& context) {
  const MaybeShape x = context.WithRankAtLeast(0, 1);
  const Int count = context.WithRank(1, 1)[0];
  const MaybeShape rows = context.WithRankAtLeast(2, 1);
  if (!rows) return {x};
  MergeSizes(count, rows->front(), "the numbers of indices and of new rows");
  return {
      MergeShapes(x, Chain({kUnknownSize}, Tail(*rows, 1)), "the shapes of the old and new rows")};
}

// As in TensorFlow, an index out of range wraps around.
Indices InplaceRows(const KernelContext& context) {
  const Int count = context.shape()[0];
  if (count == 0) return {};
  Indices rows = IndicesIn(context.inputs[1]);
  for (Int& row : rows) row = (row % count + count) % count;
  return rows;
}

template <MergeRule kRule>
Tensors RunInplace(const KernelContext& context) {
  return {MergeRows(kRule, context.inputs[0], context.inputs[2], InplaceRows(context),
                    ProductOf(Tail(context.shape(), 1)))};
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

Definition RowUpdate(MergeRule rule) {
  return Single([=](const Call& call) {
    const Array &input = call[0], &updates = call[2];
    const Index rows = IntegerVector(call[1]);
    Require(input.rank() > 0 && updates.shape == Replaced(input.shape, 0, std::ssize(rows)),
            "the updates have the wrong shape");
    if (!IsInside(rows, Shape(rows.size(), input.shape[0])))
      throw UnspecifiedCall("a row is out of range");
    Array tuples = call[1];
    tuples.shape.push_back(1);
    return MergeElements(rule, input, updates, SelectByTuples(call, tuples, input.shape).offsets);
  });
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

void InplaceCases(CaseSet& cases) {
  cases.Add({Data({3, 19}), Vector({2, 0}), Data({2, 19})});
  cases.Add({Data({2, 2, 2}), Vector({1}), Data({1, 2, 2})});
  cases.Add({EdgeData({2, kShort}), Vector({1}), EdgeData({1, kShort})});
  cases.Add({Data({3, 5}), Vector({2, 0, 2, 2}), Data({4, 5})});
  cases.Add({Data({3, 2}), Vector({}), Data({0, 2})});
  cases.Add({Data({3, 2}), Vector({0}), Data({1, 3})});
}

void InplaceSumCases(CaseSet& cases) {
  InplaceCases(cases);
  cases.AddLongSums([](auto count, auto term) {
    return Sample{{Vector({0}), Constant({count}, 0), Constant({count}, term)}};
  });
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs InplaceOps() {
  using enum MergeRule;
  const ArgRoles args = Takes(kData, kIndices, kData).Gives(kData);
  return {
      {"InplaceAdd", args, kAddable, ShapeOfInplace, RunInplace<kAdd>, inputs::InplaceSumCases,
       Judged(judge::RowUpdate(kAdd))},
      {"InplaceSub", args, kArithmetic, ShapeOfInplace, RunInplace<kSubtract>,
       inputs::InplaceSumCases, Judged(judge::RowUpdate(kSubtract))},
      {"InplaceUpdate", args, kAnyValue, ShapeOfInplace, RunInplace<kReplace>, inputs::InplaceCases,
       Judged(judge::RowUpdate(kReplace))},
  };
}

}  // namespace opcompat::kernels
