#include "kernels/core/algorithms/rows.h"
#include "kernels/core/algorithms/segments.h"
#include "kernels/inputs/limit_rows.h"
#include "kernels/judge/folds.h"
#include "kernels/judge/segments.h"
#include "kernels/op_family.h"

namespace opcompat::kernels {
namespace {

// What a segment with no rows is filled with.
enum class EmptySegment { kZero, kOne, kLowest, kHighest };

Shapes ShapeOfSortedSegments(const ShapeContext& context) {
  MaybeShape shape = context.WithRankAtLeast(0, 1);
  const Int id_count = context.WithRank(1, 1)[0];
  if (!shape) return {std::nullopt};
  MergeSizes(shape->front(), id_count, "the numbers of rows and of segment ids");
  shape->front() = SortedSegmentCount(context, 1);
  return {shape};
}

Tensor FillOf(EmptySegment empty, pb::DataType dtype) {
  if (empty == EmptySegment::kZero || empty == EmptySegment::kOne) {
    return ScalarTensor(empty == EmptySegment::kOne ? 1 : 0, dtype);
  }
  Tensor limit = empty == EmptySegment::kLowest ? LowestValue(dtype) : HighestValue(dtype);
  if (std::isinf(Load<double>(limit)[0])) {
    // The bits of the largest finite value are one less than those of infinity.
    const IntegerFormat bits{.bits = 8 * static_cast<int>(ElementSize(dtype))};
    SetIntegerAt(limit, bits, 0, IntegerAt(limit, bits, 0) - 1);
  }
  return limit;
}

template <RowReduction kReduce, EmptySegment kEmpty>
Tensors RunSegments(const KernelContext& context) {
  return {ReduceSegments(context.inputs[0], IndicesIn(context.inputs[1]), context.shape(), kReduce,
                         FillOf(kEmpty, context.dtype()))};
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

// A segment with no rows gives `empty`.
Definition SortedSegments(Fold fold, Real empty) {
  return Single([=](const Call& call) {
    const Index ids = IntegerVector(call[1]);
    Require(Part(call[0].shape, 0, 1) == call[1].shape, "each row needs one segment id");
    return FoldSegments(call[0], ids, 1, SpanOfSortedIds(ids), fold, Exactly(empty));
  });
}

// A segment with no rows gives `empty`, or for an infinity the nearest finite value.
Definition UnsortedSegments(Fold fold, Real empty) {
  return Single([=](const Call& call) {
    const std::int64_t count = UnsortedSegmentCount(call[0], call[1], call[2]);
    const Real fill = std::isinf(empty) ? FiniteLimitOf(call[0].dtype, empty > 0 ? 1 : -1) : empty;
    return FoldSegments(call[0], Integers(call[1]), call[1].rank(), count, fold, Exactly(fill));
  });
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

// The inputs of a sorted op, or of an unsorted one, which also takes the number of segments.
std::vector<Input> SegmentInputs(const OpNode& node, Input data, Input ids, std::int64_t count) {
  std::vector<Input> inputs{std::move(data), std::move(ids)};
  if (node.op->input_arg_size() > 2) inputs.push_back(Scalar(static_cast<judge::Real>(count)));
  return inputs;
}

void AddSegmentCases(CaseSet& cases, Fill fill) {
  const auto add = [&](const Input& data, const Input& ids, std::int64_t count) {
    cases.Add(SegmentInputs(cases.node(), data, ids, count));
  };
  add(Data({5}, fill), Vector({0, 0, 1, 2, 2}), 3);
  add(Data({4, 19}, Fill::kWhole), Vector({1, 1, 1, 3}), 5);
  add(Data({3, 2, 3}, fill), Vector({0, 2, 2}), 3);
  add(Data({kShort}, fill), SegmentRuns(1, kShort), 1);
  add(Data({4, 19}, Fill::kEdges), SegmentRuns(2, 2), 2);
  add(Data({4, 9}, Fill::kWide), SegmentRuns(2, 2), 2);
  for (Input& rows : RowsOfLimits(cases)) {
    const std::int64_t count = rows.shape[0], length = rows.shape[1];
    add(RowsAsColumns(rows), SegmentRuns(1, length), 1);
    rows.shape = {count * length};
    add(rows, SegmentRuns(count, length), count);
  }
  add(Data({0, 2}), Vector({}), 2);
  add(Data({2, 0}), Vector({0, 1}), 2);
  add(Data({3}), Vector({0, 1}), 2);
  // Only the unsorted ops accept these.
  add(Data({3}, fill), Vector({1, 0, 1}), 2);
  add(Data({3}, fill), Vector({-1, 0, 0}), 2);
  add(Data({2, 3, 2}, fill), RandomIntegers(cases, {2, 3}, -2, 3), 4);
  if (cases.node().op->input_arg_size() == 2) return;
  add(Data({kShort, 3}, fill), RandomIntegers(cases, {kShort}, -1, 18), 19);
  add(Data({3}, fill), Scalar(1), 2);
  add(Data({2}), Vector({0, 2}), 2);
}

void SegmentExtremeCases(CaseSet& cases) { AddSegmentCases(cases, Fill::kOrdinary); }

void SegmentProductCases(CaseSet& cases) { AddSegmentCases(cases, Fill::kNearOne); }

void SegmentSumCases(CaseSet& cases) {
  AddSegmentCases(cases, Fill::kOrdinary);
  for (const Shape& slice : {Shape{}, Shape{2}}) {
    cases.AddLongSums([slice, node = cases.node()](std::int64_t count, judge::Real term) {
      const Input data = Constant(judge::Joined({count}, slice), term);
      return Sample{SegmentInputs(node, data, SegmentRuns(1, count), 1)};
    });
  }
}

void SegmentMeanCases(CaseSet& cases) {
  SegmentSumCases(cases);
  if (const std::int64_t count = CountThatWraps(cases.dtype())) {
    cases.Add({Constant({count}, 1), SegmentRuns(1, count)});
  }
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs SegmentOps() {
  using enum EmptySegment;
  const ArgRoles sorted = Takes(kData, kIndices).Gives(kData);
  const ArgRoles unsorted = Takes(kData, kIndices, kIndices).Gives(kData);
  return {
      {"SegmentSum", sorted, kArithmetic, ShapeOfSortedSegments, RunSegments<RowSums, kZero>,
       inputs::SegmentSumCases, Judged(judge::SortedSegments(judge::FoldSum, 0))},
      {"SegmentMean", sorted, kArithmetic, ShapeOfSortedSegments, RunSegments<FullRowMeans, kZero>,
       inputs::SegmentMeanCases, Judged(judge::SortedSegments(judge::FoldMean, 0))},
      {"SegmentProd", sorted, kArithmetic, ShapeOfSortedSegments, RunSegments<RowProducts, kOne>,
       inputs::SegmentProductCases, Judged(judge::SortedSegments(judge::FoldProduct, 1))},
      {"SegmentMax", sorted, kOrdered, ShapeOfSortedSegments, RunSegments<RowMaxima, kZero>,
       inputs::SegmentExtremeCases, Judged(judge::SortedSegments(judge::FoldMaximum, 0))},
      {"SegmentMin", sorted, kOrdered, ShapeOfSortedSegments, RunSegments<RowMinima, kZero>,
       inputs::SegmentExtremeCases, Judged(judge::SortedSegments(judge::FoldMinimum, 0))},
      {"UnsortedSegmentSum", unsorted, kArithmetic, ShapeOfUnsortedSegments,
       RunSegments<RowSums, kZero>, inputs::SegmentSumCases,
       Judged(judge::UnsortedSegments(judge::FoldSum, 0))},
      {"UnsortedSegmentProd", unsorted, kArithmetic, ShapeOfUnsortedSegments,
       RunSegments<RowProducts, kOne>, inputs::SegmentProductCases,
       Judged(judge::UnsortedSegments(judge::FoldProduct, 1))},
      {"UnsortedSegmentMax", unsorted, kOrdered, ShapeOfUnsortedSegments,
       RunSegments<RowMaxima, kLowest>, inputs::SegmentExtremeCases,
       Judged(judge::UnsortedSegments(judge::FoldMaximum, -judge::kInfinity))},
      {"UnsortedSegmentMin", unsorted, kOrdered, ShapeOfUnsortedSegments,
       RunSegments<RowMinima, kHighest>, inputs::SegmentExtremeCases,
       Judged(judge::UnsortedSegments(judge::FoldMinimum, judge::kInfinity))},
  };
}

}  // namespace opcompat::kernels
