#include "kernels/core/algorithms/index_tuples.h"
#include "kernels/core/algorithms/scatter.h"
#include "kernels/judge/scatter.h"
#include "kernels/op_family.h"

namespace opcompat::kernels {
namespace {

// The shape of one of the slices of `data` that `indices` has an entry for.
MaybeShape IndexedSliceShape(const ShapeContext& context, int data, int indices) {
  const MaybeShape& outer = context.shape(indices);
  if (!outer) return std::nullopt;
  const MaybeShape whole = context.WithRankAtLeast(data, RankOf(*outer));
  if (!whole) return std::nullopt;
  MergeShapes(outer, Head(*whole, RankOf(*outer)),
              "the shape of the indices and the data's first sizes");
  return Tail(*whole, RankOf(*outer));
}

Shapes ShapeOfDynamicPartition(const ShapeContext& context) {
  const MaybeShape slice = IndexedSliceShape(context, 0, 1);
  return Shapes(FlatOutputArgs(context.node()).size(),
                slice ? MaybeShape(Chain({kUnknownSize}, *slice)) : slice);
}

Tensors RunDynamicPartition(const KernelContext& context) {
  const Indices partitions = IndicesIn(context.inputs[1]);
  std::vector<Indices> rows(context.output_shapes.size());
  for (Int i = 0; i < std::ssize(partitions); ++i)
    rows[CheckIndex(partitions[i], std::ssize(rows))].push_back(i);
  const Shape slice = Tail(context.inputs[0].shape, context.inputs[1].rank());
  Tensors parts;
  for (const Indices& part : rows)
    parts.push_back(Take(context.inputs[0], RowOffsets(part, ProductOf(slice)),
                         Chain({std::ssize(part)}, slice)));
  return parts;
}

Shapes ShapeOfDynamicStitch(const ShapeContext& context) {
  const auto count =
      static_cast<int>(AtLeast(context.input_count() / 2, 1, "the length of the lists"));
  MaybeShape slice;
  Int rows = 0;
  for (int i = 0; i < count; ++i) {
    slice =
        MergeShapes(slice, IndexedSliceShape(context, count + i, i), "the shapes of the slices");
    const std::optional<Indices> indices = context.Constant(i);
    if (!indices) rows = kUnknownSize;
    for (const Int index : indices.value_or(Indices{})) {
      const Int needed = AddSizes(AtLeast(index, 0, "an index"), 1);
      if (IsKnown(rows)) rows = std::max(rows, needed);
    }
  }
  return {slice ? MaybeShape(Chain({rows}, *slice)) : slice};
}

// A row that no index names is zero.
Tensors RunDynamicStitch(const KernelContext& context) {
  const std::size_t count = context.inputs.size() / 2;
  Indices rows;
  std::vector<const Tensor*> data(count);
  for (std::size_t i = 0; i < count; ++i) {
    rows = Chain(std::move(rows), IndicesIn(context.inputs[i]));
    data[i] = &context.inputs[count + i];
  }
  return {MergeRows(MergeRule::kReplace, Tensor::Zeros(context.dtype(), context.shape()),
                    EndToEnd(data), rows, ProductOf(Tail(context.shape(), 1)))};
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

Shape SliceOfData(const Array& data, const Array& indices) {
  Require(Part(data.shape, 0, indices.rank()) == indices.shape,
          "the data does not start with the shape of the indices");
  return From(data.shape, indices.rank());
}

Arrays DynamicPartition(const Call& call) {
  const Array &data = call[0], &partitions = call[1];
  const std::int64_t count = call.node.Int("num_partitions");
  Arrays parts(NumElements({count}), {data.dtype, Inserted(SliceOfData(data, partitions), 0, 0)});
  const Index chosen = Integers(partitions);
  for (const std::int64_t part : chosen) {
    Require(part >= 0 && part < count, "a partition is out of range");
    ++parts[part].shape[0];
  }
  ForEachIndex(data.shape, [&](const Index& index) {
    parts[chosen[OffsetOf(index, partitions.shape)]].elements.push_back(data.At(index));
  });
  return parts;
}

// A row that no index names is undefined. Of several slices for one row, any may win, unless the op
// promises to merge them in order.
Definition DynamicStitch(bool is_in_order) {
  return Single([=](const Call& call) {
    const std::size_t count = call.inputs.size() / 2;
    const Shape slice = SliceOfData(call[count], call[0]);
    Array tuples{call[0].dtype}, slices{call[count].dtype};
    for (std::size_t n = 0; n < count; ++n) {
      Require(SliceOfData(call[count + n], call[n]) == slice, "the slices differ in shape");
      std::ranges::copy(call[n].elements, std::back_inserter(tuples.elements));
      std::ranges::copy(call[count + n].elements, std::back_inserter(slices.elements));
    }
    tuples.shape = {std::ssize(tuples.elements), 1};
    const Shape shape = Inserted(slice, 0, std::ranges::max(Inserted(Integers(tuples), 0, -1)) + 1);
    Array merged = MergeElements(MergeRule::kReplace, Filled(slices.dtype, shape, Unspecified()),
                                 slices, SelectByTuples(call, tuples, shape).offsets);
    if (is_in_order) {
      for (Element& element : merged.elements) element.other_choice.reset();
    }
    return merged;
  });
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

void DynamicPartitionCases(CaseSet& cases) {
  const Attrs three{{"num_partitions", 3}};
  cases.Add({EdgeData({5, 19}), Vector({2, 0, 2, 1, 0})}, three);
  cases.Add({Data({2, 3}), Matrix(3, {0, 2, 2, 0, 0, 2})}, three);
  cases.Add({Data({2, 2}), Scalar(1)}, three);
  cases.Add({Data({3}), Vector({0, 0, 0})}, {{"num_partitions", 1}});
  cases.Add({Data({0, 2}), Vector({})}, three);
  cases.Add({Data({2, 0}), Vector({1, 1})}, three);
  for (const Input& partitions : {Vector({0, 3}), Vector({-1, 0}), Vector({0, 1, 2})})
    cases.Add({Data({2}), partitions}, three);
}

void DynamicStitchCases(CaseSet& cases) {
  const Attrs two{{"N", 2}};
  cases.Add({Vector({3, 0}), Vector({1, 4, 2}), EdgeData({2, 19}), EdgeData({3, 19})}, two);
  cases.Add({Scalar(2), Matrix(2, {4, 1, 0, 3}), Data({}), Data({2, 2})}, two);
  cases.Add({Vector({1, 0, 1}), Vector({2, 0}), Data({3, 5}), Data({2, 5})}, two);
  cases.Add({Vector({3, 0}), Data({2, 2})}, {{"N", 1}});
  cases.Add({Vector({}), Vector({0}), Data({0, 2}), Data({1, 2})}, two);
  cases.Add({Vector({}), Data({0, 2})}, {{"N", 1}});
  cases.Add({Vector({0}), Vector({1}), Data({1, 2}), Data({1, 3})}, two);
  cases.Add({Vector({0, 1}), Data({3})}, {{"N", 1}});
  cases.Add({Vector({1, -1}), Data({2})}, {{"N", 1}});
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs PartitionOps() {
  return {
      {"DynamicPartition", Takes(kData, kIndices).Gives(kDataList), kAnyValue,
       ShapeOfDynamicPartition, RunDynamicPartition, inputs::DynamicPartitionCases,
       Judged(judge::DynamicPartition)},
      {"DynamicStitch", Takes(kIndexList, kDataList).Gives(kData), kAnyValue, ShapeOfDynamicStitch,
       RunDynamicStitch, inputs::DynamicStitchCases, Judged(judge::DynamicStitch(true))},
      {"ParallelDynamicStitch", Takes(kIndexList, kDataList).Gives(kData), kAnyValue,
       ShapeOfDynamicStitch, RunDynamicStitch, inputs::DynamicStitchCases,
       Judged(judge::DynamicStitch(false))},
  };
}

}  // namespace opcompat::kernels
