#include "kernels/core/algorithms/range.h"
#include "kernels/op_family.h"
#include "kernels/ops/ragged/nested_splits.h"

namespace opcompat::kernels {
namespace {

Shapes ShapeOfRaggedGather(const ShapeContext& context) {
  const int count = context.input_count() - 2;
  MaybeShape values = ShapeOfRaggedValues(context, count);
  const Int output_count = std::ssize(FlatOutputArgs(context.node())) - 1;
  if (const MaybeShape& indices = context.shape(count + 1))
    MergeSizes(output_count, RankOf(*indices) + count - 1,
               "the given and the actual ragged rank of the output");
  if (values) values->front() = kUnknownSize;
  Shapes shapes(output_count, Shape{kUnknownSize});
  shapes.push_back(values);
  return shapes;
}

Tensors RunRaggedGather(const KernelContext& context) {
  const int count = static_cast<int>(context.inputs.size()) - 2;
  const std::vector<Indices> nested_splits = ReadNestedSplits(context, count);
  const Tensor& indices = context.inputs.back();
  Tensors outputs;
  const auto add_splits = [&](const Indices& splits) {
    outputs.push_back(IndexTensor(context.dtype(), {std::ssize(splits)}, splits));
  };
  // The axes of the indices become ragged axes whose rows all have one length.
  for (int axis = 1; axis < indices.rank(); ++axis)
    add_splits(Sequence(ProductOf(Head(indices.shape, axis)) + 1, 0, indices.shape[axis]));
  Indices rows = IndicesIn(indices);
  for (const Indices& splits : nested_splits) {
    Indices items, new_splits{0};
    for (const Int row : rows) {
      CheckIndex(row, std::ssize(splits) - 1);
      items = Chain(std::move(items), Sequence(splits[row + 1] - splits[row], splits[row]));
      new_splits.push_back(NumElements({std::ssize(items)}));
    }
    // A scalar index removes the first axis.
    if (indices.rank() > 0 || &splits != nested_splits.data()) add_splits(new_splits);
    rows = std::move(items);
  }
  outputs.push_back(TakeAlong(context.inputs[count], 0, rows));
  return outputs;
}

Shapes ShapeOfRaggedRange(const ShapeContext& context) {
  std::optional<Int> rows;
  for (int input = 0; input < 3; ++input) {
    const Shape shape = context.WithRankAtMost(input, 1).value_or(Shape{kUnknownSize});
    if (!shape.empty())
      rows = MergeSizes(rows.value_or(kUnknownSize), shape[0], "the numbers of ranges");
  }
  return {Shape{AddSizes(rows.value_or(1), 1)}, Shape{kUnknownSize}};
}

Tensors RunRaggedRange(const KernelContext& context) {
  Tensor values = Tensor::Zeros(context.dtype(1), {0});
  Indices splits(context.shape()[0]);
  for (Int row = 0; row + 1 < std::ssize(splits); ++row) {
    const auto scalar = [&](int input) {
      return Take(context.inputs[input], {context.inputs[input].rank() == 0 ? 0 : row}, {});
    };
    const Tensor start = scalar(0), limit = scalar(1), delta = scalar(2);
    // Unlike in Range, a step that leads away from the limit gives an empty row.
    const bool is_empty = (Load<Wide>(limit) - Load<Wide>(start))[0] * Load<Wide>(delta)[0] < 0;
    const Tensor range = RangeValues(start, delta, is_empty ? 0 : RangeLength(start, limit, delta));
    values.bytes.insert(values.bytes.end(), range.bytes.begin(), range.bytes.end());
    values.shape[0] += range.size();
    splits[row + 1] = values.size();
  }
  return {IndexTensor(context.dtype(), context.shape(), splits), values};
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

// Appends a row of the ragged axis `axis`, with all that it holds, to the splits and value rows of
// the result.
void AppendRow(const RaggedArray& source, std::size_t axis, std::int64_t row,
               std::vector<Index>& new_splits, Index& value_rows) {
  if (axis == source.nested_splits.size()) return value_rows.push_back(row);
  const std::int64_t begin = source.nested_splits[axis][row],
                     end = source.nested_splits[axis][row + 1];
  new_splits[axis].push_back(new_splits[axis].back() + end - begin);
  for (std::int64_t item = begin; item < end; ++item)
    AppendRow(source, axis + 1, item, new_splits, value_rows);
}

Arrays RaggedGather(const Call& call) {
  const RaggedArray source(call, call.inputs.size() - 2);
  const Array& indices = call.inputs.back();
  const std::int64_t output_count = call.node.Int("OUTPUT_RAGGED_RANK");
  Require(output_count == indices.rank() + std::ssize(source.nested_splits) - 1,
          "the output has another ragged rank");
  std::vector<Index> new_splits(source.nested_splits.size(), {0});
  Index value_rows;
  for (const std::int64_t row : Integers(indices)) {
    Require(row >= 0 && row + 1 < std::ssize(source.nested_splits[0]), "an index is out of range");
    AppendRow(source, 0, row, new_splits, value_rows);
  }
  for (std::int64_t axis = indices.rank() - 1; axis > 0; --axis) {
    Index uniform{0};
    ForEachIndex(Part(indices.shape, 0, axis), [&](const Index& /*row*/) {
      uniform.push_back(uniform.back() + indices.shape[axis]);
    });
    new_splits.insert(new_splits.begin(), uniform);
  }
  Arrays outputs;
  for (auto splits = new_splits.end() - output_count; splits != new_splits.end(); ++splits)
    outputs.push_back(Build(call[0].dtype, {std::ssize(*splits)},
                            [&](const Index& at) { return Position((*splits)[at[0]]); }));
  const Array& values = source.values;
  outputs.push_back(Build(
      values.dtype, Replaced(values.shape, 0, std::ssize(value_rows)),
      [&](const Index& index) { return values.At(Replaced(index, 0, value_rows[index[0]])); }));
  return outputs;
}

// Each row is the result of Range.
Arrays RaggedRange(const Call& call) {
  Shape shape;
  for (const Array& input : call.inputs) {
    if (shape.empty()) shape = input.shape;
    Require(input.rank() == 0 || (input.rank() == 1 && input.shape == shape),
            "the inputs must be scalars, or vectors of one length");
  }
  Array splits{call.node.Type("Tsplits", pb::DT_INT64), {NumElements(shape) + 1}, {Position(0)}},
      values{call[0].dtype};
  ForEachIndex(shape, [&](const Index& row) {
    const Element &start = call[0].BroadcastAt(row), &limit = call[1].BroadcastAt(row),
                  &delta = call[2].BroadcastAt(row);
    const bool leads_away =
        delta.real() > 0 ? limit.real() < start.real() : limit.real() > start.real();
    const auto scalar = [&](const Element& value) { return Filled(values.dtype, {}, value); };
    const Arrays range =
        ResultOf("Range", {}, {scalar(start), scalar(leads_away ? start : limit), scalar(delta)});
    values.elements.insert(values.elements.end(), range[0].elements.begin(),
                           range[0].elements.end());
    splits.elements.push_back(Position(std::ssize(values.elements)));
  });
  values.shape = {std::ssize(values.elements)};
  return {splits, values};
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

void RaggedGatherCases(CaseSet& cases) {
  const auto add = [&](std::vector<Input> inputs, const Input& indices) {
    const auto output_rank = static_cast<int>(inputs.size() + indices.shape.size()) - 2;
    inputs.push_back(indices);
    cases.Add(inputs, {{"OUTPUT_RAGGED_RANK", output_rank}});
  };
  for (const Input& indices : {Vector({2, 0, 1, 2}), Scalar(2), Matrix(3, {2, 0, 1, 0, 0, 2}),
                               Values({2, 1, 2}, {0, 2, 2, 1}), Vector({1}), Vector({}),
                               Data({2, 0}), Vector({3}), Vector({-1})}) {
    add({Vector({0, 2, 2, 19}), EdgeData({19})}, indices);
    add({Vector({0, 1, 1, 4}), Vector({0, 2, 3, 3, 5}), Data({5, 2})}, indices);
  }
  add({Vector({0, 3, 2}), Data({2})}, Vector({0}));
  add({Vector({0, 3}), Data({2})}, Vector({0}));
}

void RaggedRangeCases(CaseSet& cases) {
  cases.Add({Vector({2, 5, 8, 9, 0}), Vector({21, 5, -4, 3, 7}), Vector({1, 1, -3, 2, -1})});
  cases.Add({Scalar(0), Vector({3, 0, 4}), Scalar(2)});
  cases.Add({Scalar(3), Scalar(20), Scalar(4)});
  cases.Add({Vector({-1.125L, 0.1L}), Vector({1.5L, 2}), Vector({0.25L, 0.3L})});
  cases.Add({Vector({}), Vector({}), Scalar(1)});
  AddHardRanges(cases);
  cases.Add({Scalar(0), Scalar(4), Vector({1, 0})});
  cases.Add({Vector({0, 1}), Vector({4}), Scalar(1)});
  cases.Add({Matrix(1, {0}), Scalar(4), Scalar(1)});
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs RaggedRowOps() {
  return {
      {"RaggedGather", Takes(kIndexList, kData, kIndices).Gives(kIndexList, kData), kAnyValue,
       ShapeOfRaggedGather, RunRaggedGather, inputs::RaggedGatherCases,
       Judged(judge::RaggedGather)},
      {"RaggedRange", Takes(kData, kData, kData).Gives(kIndices, kData), kRealArithmetic,
       ShapeOfRaggedRange, RunRaggedRange, inputs::RaggedRangeCases, ByLaw(judge::RaggedRange)},
  };
}

}  // namespace opcompat::kernels
