#include <array>
#include <map>
#include <set>

#include "kernels/core/algorithms/rows.h"
#include "kernels/core/algorithms/segments.h"
#include "kernels/judge/folds.h"
#include "kernels/judge/segments.h"
#include "kernels/op_family.h"

// These ops pick rows by `indices`, and add the rows that have the same segment id.
namespace opcompat::kernels {
namespace {

// What the sum of a segment of n rows is divided by.
enum class SegmentDivisor { kOne, kCount, kSqrtOfCount };

Wide DivisorOf(SegmentDivisor divisor, Int count) {
  const auto n = static_cast<Wide>(count);
  if (divisor == SegmentDivisor::kOne) return 1;
  return divisor == SegmentDivisor::kCount ? n : std::sqrt(n);
}

// The shape of the first input, with `rows` rows.
MaybeShape SparseSegmentShape(const ShapeContext& context, Int rows) {
  MergeSizes(context.WithRank(1, 1)[0], context.WithRank(2, 1)[0],
             "the numbers of indices and of segment ids");
  MaybeShape shape = context.WithRankAtLeast(0, 1);
  if (shape) shape->front() = rows;
  return shape;
}

Shapes ShapeOfSparseSegments(const ShapeContext& context) {
  const Int span = SortedSegmentCount(context, 2);
  const bool has_count = context.input_count() > 3;
  return {SparseSegmentShape(context, has_count ? GivenSegmentCount(context, 3) : span)};
}

template <SegmentDivisor kDivisor>
Tensor DividedRowSums(const Tensor& rows) {
  if (kDivisor == SegmentDivisor::kOne) return RowSums(rows);
  const Int count = rows.shape[1];
  const Array<Wide> values = Load<Wide>(rows);
  Array<Wide> sums(rows.shape[0]);
  for (Int i = 0; i < sums.size(); ++i) sums[i] = values.segment(i * count, count).sum();
  return Store(sums / DivisorOf(kDivisor, count), rows.dtype, {sums.size()});
}

template <SegmentDivisor kDivisor>
Tensors RunSparseSegments(const KernelContext& context) {
  const Tensor& data = context.inputs[0];
  const Indices indices = IndicesIn(context.inputs[1]);
  for (const Int index : indices) CheckIndex(index, data.shape[0]);
  return {ReduceSegments(TakeAlong(data, 0, indices), IndicesIn(context.inputs[2]), context.shape(),
                         DividedRowSums<kDivisor>, ScalarTensor(0, data.dtype))};
}

Shapes ShapeOfDenseSegmentGrad(const ShapeContext& context) {
  return {SparseSegmentShape(context, GivenSegmentCount(context, 3))};
}

Indices SortedUnique(const Indices& indices) {
  const std::set<Int> unique(indices.begin(), indices.end());
  return {unique.begin(), unique.end()};
}

Shapes ShapeOfSparseSegmentGrad(const ShapeContext& context) {
  GivenSegmentCount(context, 3);
  const std::optional<Indices> indices = context.VectorConstant(1);
  const Int rows = indices ? std::ssize(SortedUnique(*indices)) : kUnknownSize;
  return {SparseSegmentShape(context, rows), Shape{rows}};
}

// Adds the gradient of each picked row to the row of the output that `targets` names.
Tensor SpreadSegmentGrad(const KernelContext& context, SegmentDivisor divisor,
                         const Indices& targets) {
  const Tensor& grad = context.inputs[0];
  const Int data_rows = IndicesIn(context.inputs[3])[0];
  for (const Int index : IndicesIn(context.inputs[1])) CheckIndex(index, data_rows);
  const Indices ids = IndicesIn(context.inputs[2]);
  Indices counts(grad.shape[0]);
  for (const Int id : ids) ++counts[CheckIndex(id, grad.shape[0])];
  const Int width = ProductOf(Tail(grad.shape, 1));
  Array<Wide> shares = Load<Wide>(grad), sums = Array<Wide>::Zero(NumElements(context.shape()));
  for (Int id = 0; id < grad.shape[0]; ++id) {
    shares.segment(id * width, width) /= DivisorOf(divisor, counts[id]);
  }
  for (Int i = 0; i < std::ssize(ids); ++i) {
    std::transform(sums.data() + targets[i] * width, sums.data() + (targets[i] + 1) * width,
                   shares.data() + ids[i] * width, sums.data() + targets[i] * width, std::plus());
  }
  return Store(sums, grad.dtype, context.shape());
}

template <SegmentDivisor kDivisor>
Tensors RunDenseSegmentGrad(const KernelContext& context) {
  return {SpreadSegmentGrad(context, kDivisor, IndicesIn(context.inputs[1]))};
}

template <SegmentDivisor kDivisor>
Tensors RunSparseSegmentGrad(const KernelContext& context) {
  Indices targets = IndicesIn(context.inputs[1]);
  const Indices unique = SortedUnique(targets);
  for (Int& target : targets) target = std::ranges::lower_bound(unique, target) - unique.begin();
  Tensor rows = SpreadSegmentGrad(context, kDivisor, targets);
  return {std::move(rows), IndexTensor(context.dtype(1), context.shape(1), unique)};
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

Element FoldSqrtN(const FoldTerms& terms, pb::DataType dtype) {
  return TotalOfTerms(terms, dtype).DividedBy(std::sqrt(static_cast<Real>(terms.size())));
}

Array PickedRows(const Array& data, const Index& indices) {
  const Shape slice = From(data.shape, 1);
  const std::int64_t width = NumElements(slice);
  Array picked{data.dtype, Joined({std::ssize(indices)}, slice)};
  picked.elements.reserve(NumElements(picked.shape));
  for (const std::int64_t index : indices) {
    Require(index >= 0 && index < data.shape[0], "an index is out of range");
    std::copy_n(data.elements.begin() + index * width, width, std::back_inserter(picked.elements));
  }
  return picked;
}

Definition SparseSegments(Fold fold) {
  return Single([=](const Call& call) {
    const Index indices = IntegerVector(call[1]), ids = IntegerVector(call[2]);
    Require(indices.size() == ids.size(), "each index needs one segment id");
    const std::int64_t span = SpanOfSortedIds(ids);
    const std::int64_t count = call.inputs.size() > 3 ? IntegerScalar(call[3]) : span;
    Require(span <= count, "an id is out of range");
    return FoldSegments(PickedRows(call[0], indices), ids, 1, count, fold, Exactly(0));
  });
}

// The matrix of the linear op `forward`, which has a row for each segment and a column for each row
// of the data. It is what the op gives for an identity matrix.
Array MatrixOfForwardOp(std::string_view forward, const Call& call) {
  constexpr std::int64_t kMostRows = 256;
  const std::int64_t rows = IntegerScalar(call[3]);
  Require(rows >= 0 && call[0].rank() > 0, "the data or the gradient has no rows");
  if (rows > kMostRows) throw UnspecifiedCall("the matrix would be too large");
  if (!std::ranges::is_sorted(IntegerVector(call[2]))) {
    throw UnspecifiedCall("the forward op refuses ids that are not sorted");
  }
  Array identity = Build(pb::DT_DOUBLE, {rows, rows},
                         [](const Index& index) { return Boolean(index[0] == index[1]); });
  Array segments = Filled(pb::DT_INT64, {}, Position(call[0].shape[0]));
  return ResultOf(forward, {}, {std::move(identity), call[1], call[2], std::move(segments)})[0];
}

// The gradient is the transpose of the forward op's matrix, times `grad`.
Array DenseSegmentGrad(std::string_view forward, const Call& call) {
  const Array matrix = MatrixOfForwardOp(forward, call);
  const Array& grad = call[0];
  const Index indices = Integers(call[1]), ids = Integers(call[2]);
  // How often each segment picks each row. Each time is one term of the sum.
  std::map<std::int64_t, std::map<std::int64_t, std::int64_t>> picks;
  for (std::size_t n = 0; n < ids.size(); ++n) ++picks[indices[n]][ids[n]];
  return Build(grad.dtype, Replaced(grad.shape, 0, matrix.shape[1]), [&](const Index& index) {
    RunningTotal total(grad.dtype);
    std::int64_t terms = 0;
    bool is_scaled = false;
    for (const auto& [id, times] : picks[index[0]]) {
      const Real weight = matrix.At({id, index[0]}).real() / static_cast<Real>(times);
      const Real term = weight * grad.At(Replaced(index, 0, id)).real();
      for (std::int64_t n = 0; n < times; ++n) total.Add(term);
      terms += times;
      is_scaled = is_scaled || weight != 1;
    }
    Element sum = total.Result();
    // A weight and its product are rounded too.
    if (is_scaled) sum.roundings = RoundingsOfTerms(terms + 2, grad.dtype);
    return sum;
  });
}

Definition DenseSegmentGradOf(std::string_view forward) {
  return Single([=](const Call& call) { return DenseSegmentGrad(forward, call); });
}

// Keeps only the rows of the dense gradient that some index names.
Definition SparseSegmentGradOf(std::string_view forward) {
  return [=](const Call& call) {
    const Array dense = DenseSegmentGrad(forward, call);
    const Index indices = Integers(call[1]);
    Array named{call[1].dtype};
    for (std::int64_t row = 0; row < dense.shape[0]; ++row) {
      if (std::ranges::find(indices, row) != indices.end()) named.elements.push_back(Position(row));
    }
    named.shape = {std::ssize(named.elements)};
    return Arrays{PickedRows(dense, Integers(named)), named};
  };
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

// Gives the inputs of a forward op or of a gradient, for data of `rows` rows and `segments`
// segments. `slice` describes one row of the first input.
std::vector<Input> SparseSegmentInputs(const OpNode& node, std::int64_t rows, std::int64_t segments,
                                       const Input& slice, const Input& indices, const Input& ids) {
  const bool is_grad = node.op->input_arg(0).name() == "grad";
  Input values = slice;
  values.shape.insert(values.shape.begin(), is_grad ? segments : rows);
  std::vector<Input> inputs{values, indices, ids};
  if (node.op->input_arg_size() > 3) {
    inputs.push_back(Scalar(static_cast<judge::Real>(is_grad ? rows : segments)));
  }
  return inputs;
}

void SparseSegmentCases(CaseSet& cases) {
  const auto add = [&](std::int64_t rows, std::int64_t segments, const Input& slice,
                       const Input& indices, const Input& ids) {
    cases.Add(SparseSegmentInputs(cases.node(), rows, segments, slice, indices, ids));
  };
  add(4, 3, Data({}), Vector({3, 0, 3, 1, 1}), Vector({0, 0, 1, 2, 2}));
  add(3, 5, Data({19}, Fill::kWhole), Vector({2, 0, 2, 0}), Vector({1, 1, 1, 3}));
  add(5, 3, Data({2, 3}), Vector({4, 1, 2}), Vector({0, 2, 2}));
  cases.RepeatWithEachFlagFlipped({"sparse_gradient"});
  // A kernel may unroll its loop over a segment, so there is a segment of each length.
  constexpr std::int64_t kLongest = 19;
  std::vector<judge::Number> ids;
  for (std::int64_t id = 0; id < kLongest; ++id) {
    ids.insert(ids.end(), id + 1, static_cast<judge::Real>(id));
  }
  add(9, kLongest, Data({2}), RandomIntegers(cases, {std::ssize(ids)}, 0, 8), VectorOf(ids));
  for (const Fill fill : {Fill::kEdges, Fill::kWide}) {
    add(2, 2, Data({kShort}, fill), Vector({1, 0, 1}), Vector({0, 0, 1}));
  }
  add(2, 2, Data({2}), Vector({}), Vector({}));
  add(2, 2, Data({0}), Vector({0, 1}), Vector({0, 1}));
  add(2, 2, Data({}), Vector({0, 2}), Vector({0, 1}));
  add(2, 2, Data({}), Vector({0, -1}), Vector({0, 1}));
  add(2, 2, Data({}), Vector({0, 1}), Vector({0, 2}));
  add(2, 2, Data({}), Vector({0, 1}), Vector({1, 0}));
  add(2, 2, Data({}), Vector({0, 1}), Vector({0}));
  // The data and the gradient both have one row, which is picked again and again.
  cases.AddLongSums([node = cases.node()](std::int64_t count, judge::Real term) {
    const Input zeros = SegmentRuns(1, count);
    return Sample{SparseSegmentInputs(node, 1, 1, Constant({}, term), zeros, zeros)};
  });
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {
namespace {

// The four ops that divide by `kDivisor`, named in this order: the forward op, the same with a
// given number of segments, the dense gradient and the sparse one.
template <SegmentDivisor kDivisor>
void AddSparseSegmentOps(OpSpecs& specs, const std::array<std::string_view, 4>& names,
                         const Domain& domain, judge::Fold fold) {
  const ArgRoles counted = Takes(kData, kIndices, kIndices, kIndices);
  const Check forward = Judged(judge::SparseSegments(fold));
  specs.insert(
      specs.end(),
      {{names[0], Takes(kData, kIndices, kIndices).Gives(kData), domain, ShapeOfSparseSegments,
        RunSparseSegments<kDivisor>, inputs::SparseSegmentCases, forward},
       {names[1], counted.Gives(kData), domain, ShapeOfSparseSegments, RunSparseSegments<kDivisor>,
        inputs::SparseSegmentCases, forward},
       {names[2], counted.Gives(kData), kRealFloat, ShapeOfDenseSegmentGrad,
        RunDenseSegmentGrad<kDivisor>, inputs::SparseSegmentCases,
        ByLaw(judge::DenseSegmentGradOf(names[1]))},
       {names[3], counted.Gives(kData, kIndices), kRealFloat, ShapeOfSparseSegmentGrad,
        RunSparseSegmentGrad<kDivisor>, inputs::SparseSegmentCases,
        ByLaw(judge::SparseSegmentGradOf(names[1]))}});
}

}  // namespace

OpSpecs SparseSegmentOps() {
  OpSpecs specs;
  AddSparseSegmentOps<SegmentDivisor::kOne>(specs,
                                            {"SparseSegmentSum", "SparseSegmentSumWithNumSegments",
                                             "SparseSegmentSumGrad", "SparseSegmentSumGradV2"},
                                            kArithmetic, judge::FoldSum);
  AddSparseSegmentOps<SegmentDivisor::kCount>(
      specs,
      {"SparseSegmentMean", "SparseSegmentMeanWithNumSegments", "SparseSegmentMeanGrad",
       "SparseSegmentMeanGradV2"},
      kRealFloat, judge::FoldMean);
  AddSparseSegmentOps<SegmentDivisor::kSqrtOfCount>(
      specs,
      {"SparseSegmentSqrtN", "SparseSegmentSqrtNWithNumSegments", "SparseSegmentSqrtNGrad",
       "SparseSegmentSqrtNGradV2"},
      kRealFloat, judge::FoldSqrtN);
  return specs;
}

}  // namespace opcompat::kernels
