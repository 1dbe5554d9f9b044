#include <map>

#include "kernels/core/algorithms/rows.h"
#include "kernels/core/algorithms/segments.h"
#include "kernels/judge/folds.h"
#include "kernels/judge/segments.h"
#include "kernels/op_family.h"

// These ops count how often each whole number occurs in a vector, or in each row of a matrix. The
// Bincount ops give a dense result, and the CountSparseOutput ops a sparse one.
namespace opcompat {
namespace {

// How the values to count are given. The inputs that do so come first, and the weights last.
enum class CountedLayout {
  kFlat,    // values of any shape, which are counted as one vector
  kDense,   // a vector or a matrix
  kSparse,  // indices, values and the dense shape of a vector or a matrix
  kRagged,  // row splits and values
};

int ValuesInput(CountedLayout layout) {
  return layout == CountedLayout::kSparse || layout == CountedLayout::kRagged ? 1 : 0;
}

}  // namespace
}  // namespace opcompat

namespace opcompat::kernels {
namespace {

// The shape of the result without its last axis: [rows], or [] for a vector.
MaybeShape CountedBatch(const ShapeContext& context, CountedLayout layout) {
  const MaybeShape& weights = context.shape(context.input_count() - 1);
  if (weights && ProductOf(*weights) > 0) {
    MergeShapes(weights, context.shape(ValuesInput(layout)), "the shapes of weights and values");
  }
  if (layout == CountedLayout::kFlat) return Shape{};
  if (layout == CountedLayout::kRagged) {
    context.WithRank(1, 1);
    const Int splits = context.WithRank(0, 1)[0];
    return Shape{IsKnown(splits) ? AtLeast(splits, 1, "the number of splits") - 1 : kUnknownSize};
  }
  MaybeShape dense = context.shape(0);
  if (layout == CountedLayout::kSparse) {
    const Shape indices = context.WithRank(0, 2);
    MergeSizes(indices[0], context.WithRank(1, 1)[0], "the numbers of indices and of values");
    dense = MergeShapes(context.ShapeConstant(2), UnknownDims(indices[1]), "the ranks");
  }
  if (!dense) return std::nullopt;
  if (RankOf(*dense) > 2) throw InvalidInput("the values must be a vector or a matrix");
  return RankOf(*dense) == 2 ? Head(*dense, 1) : Shape{};
}

template <CountedLayout kLayout>
Shapes ShapeOfBincount(const ShapeContext& context) {
  const Int size = GivenSegmentCount(context, context.input_count() - 2);
  const MaybeShape batch = CountedBatch(context, kLayout);
  return {batch ? MaybeShape(Chain(*batch, {size})) : std::nullopt};
}

template <CountedLayout kLayout>
Shapes ShapeOfSparseCounts(const ShapeContext& context) {
  const MaybeShape batch = CountedBatch(context, kLayout);
  const Int rank = batch ? RankOf(*batch) + 1 : kUnknownSize;
  return {Shape{kUnknownSize, rank}, Shape{kUnknownSize}, Shape{rank}};
}

struct CountedValues {
  // The row of each value, and the value.
  Indices rows{}, values{};
  Int row_count = 1;
};

CountedValues CountedValuesOf(const KernelContext& context, CountedLayout layout) {
  const Tensor& first = context.inputs[0];
  CountedValues counted{.values = IndicesIn(context.inputs[ValuesInput(layout)])};
  const Int count = std::ssize(counted.values);
  counted.rows.resize(count);
  if (layout == CountedLayout::kRagged) {
    counted.rows = SegmentIdsOfSplits(IndicesIn(first), count);
    counted.row_count = first.size() - 1;
  } else if (layout == CountedLayout::kDense && first.rank() == 2) {
    counted.row_count = first.shape[0];
    for (Int i = 0; i < count; ++i) counted.rows[i] = i / first.shape[1];
  } else if (layout == CountedLayout::kSparse && first.shape[1] == 2) {
    counted.row_count = IndicesIn(context.inputs[2])[0];
    counted.rows = IndicesIn(TakeAlong(first, 1, {0}));
    for (const Int row : counted.rows) CheckIndex(row, counted.row_count);
  }
  return counted;
}

// Adds the weight of value i to bin targets[i].
Tensor FilledBins(const KernelContext& context, const Indices& targets, const Shape& shape) {
  const Tensor& weights = context.inputs.back();
  const bool is_binary = context.node.Bool("binary_output", false);
  if (weights.size() > 0 && !is_binary) {
    return AddToRows(Tensor::Zeros(weights.dtype, shape), weights, targets, 1);
  }
  Array<Int> counts = Array<Int>::Zero(NumElements(shape));
  for (const Int target : targets) {
    if (target != kPadding) counts[target] = is_binary ? 1 : counts[target] + 1;
  }
  return Store(counts, weights.dtype, shape);
}

template <CountedLayout kLayout>
Tensors RunBincount(const KernelContext& context) {
  const CountedValues counted = CountedValuesOf(context, kLayout);
  const Int size = context.shape().back();
  Indices targets = counted.values;
  for (Int i = 0; i < std::ssize(targets); ++i) {
    const bool has_bin = targets[i] >= 0 && targets[i] < size;
    targets[i] = has_bin ? counted.rows[i] * size + targets[i] : kPadding;
  }
  return {FilledBins(context, targets, context.shape())};
}

template <CountedLayout kLayout>
Tensors RunSparseCounts(const KernelContext& context) {
  const CountedValues counted = CountedValuesOf(context, kLayout);
  const Int limit = context.node.Int("maxlength");
  Int size = std::max<Int>(context.node.Int("minlength"), 1);
  // The values that each pair of a row and a bin counts.
  std::map<std::pair<Int, Int>, Indices> bins;
  for (Int i = 0; i < std::ssize(counted.values); ++i) {
    const Int value = AtLeast(counted.values[i], 0, "a value");
    size = std::max(size, AddSizes(value, 1));
    if (limit < 0 || value < limit) bins[{counted.rows[i], value}].push_back(i);
  }
  const Int rank = context.shape(2)[0], count = std::ssize(bins);
  Indices targets(counted.values.size(), kPadding), indices;
  for (const auto& [bin, members] : bins) {
    for (const Int member : members) targets[member] = std::ssize(indices) / rank;
    if (rank == 2) indices.push_back(bin.first);
    indices.push_back(bin.second);
  }
  Tensor counts = FilledBins(context, targets, {count});
  const Shape dense = Tail({counted.row_count, limit < 0 ? size : limit}, 2 - rank);
  return {IndexTensor(context.dtype(0), {count, rank}, indices), std::move(counts),
          IndexTensor(context.dtype(2), {rank}, dense)};
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

// The input as rows of values, each with its weight.
struct WeightedRows {
  Shape batch{};
  std::vector<std::vector<std::pair<std::int64_t, Number>>> rows{};
};

// The batch shape, and the row of the value at each offset.
std::pair<Shape, std::function<std::int64_t(std::int64_t)>> RowFinder(const Call& call,
                                                                      CountedLayout layout) {
  const auto first_row = [](std::int64_t /*offset*/) { return std::int64_t{0}; };
  if (layout == CountedLayout::kFlat) return {{}, first_row};
  if (layout == CountedLayout::kRagged) {
    const Index splits = SegmentSplits(call[0], call[1]);
    return {{std::ssize(splits) - 1}, [=](std::int64_t offset) {
              return std::ranges::upper_bound(splits, offset) - splits.begin() - 1;
            }};
  }
  const Shape shape = layout == CountedLayout::kDense ? call[0].shape : IntegerVector(call[2]);
  if (shape.empty() || shape.size() > 2) throw UnspecifiedCall("neither a vector nor a matrix");
  if (layout == CountedLayout::kDense) {
    return {Erased(shape, std::ssize(shape) - 1),
            [=](std::int64_t offset) { return offset / shape.back(); }};
  }
  Require(call[1].rank() == 1 && call[0].shape == Shape{call[1].shape[0], std::ssize(shape)},
          "each value needs one index");
  const std::vector<Index> indices = IndexRows(call[0], shape);
  for (const Index& index : indices) {
    if (!IsInside(index, shape)) throw UnspecifiedCall("an index is outside the dense shape");
  }
  if (shape.size() == 1) return {{}, first_row};
  return {{shape[0]}, [=](std::int64_t offset) { return indices[offset][0]; }};
}

WeightedRows WeightedRowsOf(const Call& call, CountedLayout layout) {
  const Array &values = call[ValuesInput(layout)], &weights = call.inputs.back();
  Require(weights.elements.empty() || weights.shape == values.shape, "each value needs a weight");
  const auto [batch, row_of] = RowFinder(call, layout);
  WeightedRows weighted{batch};
  weighted.rows.resize(NumElements(batch));
  for (std::int64_t offset = 0; offset < std::ssize(values.elements); ++offset) {
    weighted.rows[row_of(offset)].emplace_back(
        static_cast<std::int64_t>(values.elements[offset].real()),
        weights.elements.empty() ? 1 : weights.elements[offset].value);
  }
  return weighted;
}

// Calls `visit` with the index, the weights and the result of each bin.
void ForEachBin(const Call& call, const WeightedRows& weighted, std::int64_t size,
                const std::function<void(const Index&, const FoldTerms&, Element)>& visit) {
  const bool is_binary = call.node.Bool("binary_output", false);
  ForEachIndex(Joined(weighted.batch, {size}), [&](const Index& bin) {
    FoldTerms terms;
    for (const auto& [value, weight] : weighted.rows[OffsetOf(bin, weighted.batch)]) {
      if (value == bin.back()) terms.push_back(weight);
    }
    visit(bin, terms,
          is_binary ? Boolean(!terms.empty()) : FoldSum(terms, call.inputs.back().dtype));
  });
}

Definition Bincount(CountedLayout layout) {
  return Single([=](const Call& call) {
    const WeightedRows weighted = WeightedRowsOf(call, layout);
    const std::int64_t size = IntegerScalar(call[call.inputs.size() - 2]);
    Require(size >= 0, "the size is negative");
    Array bins{call.inputs.back().dtype, Joined(weighted.batch, {size})};
    ForEachBin(call, weighted, size, [&](const Index&, const FoldTerms&, Element count) {
      bins.elements.push_back(std::move(count));
    });
    return bins;
  });
}

// The bins that some value falls into, even if its weight is zero.
Definition SparseCounts(CountedLayout layout) {
  return [=](const Call& call) {
    const WeightedRows weighted = WeightedRowsOf(call, layout);
    std::int64_t largest = 0;
    for (const std::int64_t value : Integers(call[ValuesInput(layout)])) {
      Require(value >= 0, "a value is negative");
      largest = std::max(largest, value);
    }
    std::int64_t size = call.node.Int("maxlength");
    if (size < 0) size = std::max(largest + 1, call.node.Int("minlength"));
    const std::int64_t rank = std::ssize(weighted.batch) + 1;
    Array indices{pb::DT_INT64}, counts{call.inputs.back().dtype}, dense{pb::DT_INT64, {rank}};
    ForEachBin(call, weighted, size, [&](const Index& bin, const FoldTerms& terms, Element count) {
      if (terms.empty()) return;
      std::ranges::transform(bin, std::back_inserter(indices.elements), Position);
      counts.elements.push_back(std::move(count));
    });
    counts.shape = {std::ssize(counts.elements)};
    indices.shape = {counts.shape[0], rank};
    std::ranges::transform(Joined(weighted.batch, {size}), std::back_inserter(dense.elements),
                           Position);
    return Arrays{indices, counts, dense};
  };
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

// Gives `values`, a vector or a matrix, in the op's layout. A sparse or ragged matrix gets an empty
// row before each of its rows and at the end. A Bincount op has `size` bins.
Sample CountSample(const OpNode& node, CountedLayout layout, Input values, Input weights,
                   judge::Real size, Attrs attrs = {}) {
  const Shape shape = values.shape;
  const std::int64_t count = NumElements(shape), width = shape.back();
  const std::int64_t rows = shape.size() == 2 ? shape[0] : 1;
  const auto number = [](std::int64_t value) { return static_cast<judge::Real>(value); };
  if (ValuesInput(layout) == 1) {
    values.shape = {count};
    weights.shape = {NumElements(weights.shape)};
  }
  std::vector<Input> inputs{std::move(values)};
  std::vector<judge::Number> places;
  if (layout == CountedLayout::kRagged) {
    for (std::int64_t row = 0; row <= rows; ++row)
      places.insert(places.end(), 2, number(row * width));
    inputs.insert(inputs.begin(), VectorOf(places));
  } else if (layout == CountedLayout::kSparse) {
    for (std::int64_t offset = 0; offset < count; ++offset) {
      if (shape.size() == 2) places.emplace_back(number(2 * (offset / width) + 1));
      places.emplace_back(number(offset % width));
    }
    inputs.insert(inputs.begin(), Values({count, std::ssize(shape)}, places));
    inputs.push_back(shape.size() == 2 ? Vector({number(2 * rows + 1), number(width)})
                                       : Vector({number(width)}));
  }
  if (std::ssize(inputs) + 1 < node.op->input_arg_size()) inputs.push_back(Scalar(size));
  inputs.push_back(std::move(weights));
  // The attr has no default in some of the ops.
  if (layout != CountedLayout::kFlat) attrs.insert(attrs.begin(), {"binary_output", false});
  return {std::move(inputs), std::move(attrs)};
}

Recipe CountCases(CountedLayout layout) {
  return [=](CaseSet& cases) {
    const auto add = [&](const Input& values, const Input& weights, judge::Real size,
                         const Attrs& attrs = {}) {
      const Sample sample = CountSample(cases.node(), layout, values, weights, size, attrs);
      cases.Add(sample.inputs, sample.attrs);
    };
    const Input none = Data({0});
    add(Vector({1, 4, 1, 0, 7}), none, 5);
    add(RandomIntegers(cases, {3, 19}, 0, 8), none, 7);
    add(RandomIntegers(cases, {2, 5}, 0, 3), Data({2, 5}, Fill::kWhole), 6);
    cases.RepeatWithEachFlagFlipped({"binary_output"});
    for (const Fill fill : {Fill::kOrdinary, Fill::kEdges}) {
      add(RandomIntegers(cases, {kShort}, 0, 40), Data({kShort}, fill), 37);
    }
    add(Data({0}), none, 2);
    add(Data({2, 0}), none, 2);
    add(Vector({0, 1}), none, 0);
    add(Vector({0, 1}), none, -1);
    add(Vector({0, 1}), Data({3}), 2);
    add(Matrix(2, {0, 1, -1, 1}), none, 2);
    if (cases.Allows({"maxlength", 0})) {
      for (const int least : {-1, 3, 9}) {
        for (const int most : {-1, 0, 4, 7}) {
          add(Matrix(3, {4, 1, 1, 0, 3, 4}), none, 0, {{"minlength", least}, {"maxlength", most}});
        }
      }
    }
    for (const bool has_weights : {false, true}) {
      cases.AddLongSums([=, node = cases.node()](std::int64_t count, judge::Real term) {
        return CountSample(node, layout, Constant({count}, 1),
                           has_weights ? Constant({count}, term) : none, 2);
      });
    }
  };
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {
namespace {

template <CountedLayout kLayout>
OpSpec BincountOp(std::string_view name, const ArgRoles& args) {
  return {name,
          args.Gives(kData),
          kRealArithmetic,
          ShapeOfBincount<kLayout>,
          RunBincount<kLayout>,
          inputs::CountCases(kLayout),
          Judged(judge::Bincount(kLayout))};
}

template <CountedLayout kLayout>
OpSpec SparseCountsOp(std::string_view name, const ArgRoles& args) {
  return {name,
          args.Gives(kIndices, kData, kIndices),
          kRealArithmetic,
          ShapeOfSparseCounts<kLayout>,
          RunSparseCounts<kLayout>,
          inputs::CountCases(kLayout),
          Judged(judge::SparseCounts(kLayout))};
}

}  // namespace

OpSpecs BincountOps() {
  using enum CountedLayout;
  return {
      BincountOp<kFlat>("Bincount", Takes(kIndices, kIndices, kData)),
      BincountOp<kDense>("DenseBincount", Takes(kIndices, kIndices, kData)),
      BincountOp<kSparse>("SparseBincount", Takes(kIndices, kIndices, kIndices, kIndices, kData)),
      BincountOp<kRagged>("RaggedBincount", Takes(kIndices, kIndices, kIndices, kData)),
      SparseCountsOp<kDense>("DenseCountSparseOutput", Takes(kIndices, kData)),
      SparseCountsOp<kSparse>("SparseCountSparseOutput",
                              Takes(kIndices, kIndices, kIndices, kData)),
      SparseCountsOp<kRagged>("RaggedCountSparseOutput", Takes(kIndices, kIndices, kData)),
  };
}

}  // namespace opcompat::kernels
