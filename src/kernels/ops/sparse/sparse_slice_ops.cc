// Ops that cut sparse tensors apart and join them.

#include "kernels/ops/sparse/sparse_tensor.h"

namespace opcompat::kernels {
namespace {

// The box is clipped to the input's shape.
SparseTensor EntriesInBox(const SparseTensor& input, const Indices& start, Shape shape) {
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    const Int room = std::max<Int>(input.shape[axis] - AtLeast(start[axis], 0, "a start"), 0);
    shape[axis] = std::min(AtLeast(shape[axis], 0, "a size"), room);
  }
  Indices entries, positions;
  for (Int entry = 0; entry < input.values.size(); ++entry) {
    Indices index = IndexAtPosition(input.shape, input.positions[entry]);
    bool is_inside = true;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
      index[axis] -= start[axis];
      is_inside = is_inside && index[axis] >= 0 && index[axis] < shape[axis];
    }
    if (!is_inside) continue;
    entries.push_back(entry);
    positions.push_back(PositionIn(shape, index));
  }
  return {positions, input.Entries(entries).values, shape};
}

Shapes ShapeOfSparseSlice(const ShapeContext& context) {
  Int rank = SparseSizesAt(context, 0).rank;
  for (const int input : {3, 4})
    rank = MergeSizes(rank, context.WithRank(input, 1)[0], "the ranks of the input and the slice");
  return SparseSizes{.rank = rank}.AsShapes();
}

Tensors RunSparseSlice(const KernelContext& context) {
  return EntriesInBox(SparseTensor::Read(context.inputs, 0), IndicesIn(context.inputs[3]),
                      IndicesIn(context.inputs[4]))
      .Parts();
}

Shapes ShapeOfSparseSliceGradient(const ShapeContext& context) {
  const Shape input = context.WithRank(1, 2), output = context.WithRank(3, 2);
  MergeSizes(output[0], context.WithRank(0, 1)[0], "the numbers of indices and of gradients");
  MergeSizes(MergeSizes(input[1], output[1], "the lengths of the indices"),
             context.WithRank(2, 1)[0], "the lengths of an index and of the start");
  return {Head(input, 1)};
}

Tensors RunSparseSliceGradient(const KernelContext& context) {
  const Tensor &input = context.inputs[1], &output = context.inputs[3];
  const Indices start = IndicesIn(context.inputs[2]);
  Indices moved = IndicesIn(output);
  for (std::size_t i = 0; i < moved.size(); ++i) {
    moved[i] =
        AddSizes(AtLeast(moved[i], 0, "an index"), AtLeast(start[i % start.size()], 0, "a start"));
  }
  const Shape shape = ShapeAroundRows({&input});
  return {ValuesAtPositions(PositionsOfRows(shape, IndexTensor(pb::DT_INT64, output.shape, moved)),
                            context.inputs[0], PositionsOfRows(shape, input))};
}

Shapes ShapeOfSparseSplit(const ShapeContext& context) {
  context.WithRank(0, 0);
  Shapes shapes;
  for (const MaybeShape& part : SparseSizes{.rank = SparseSizesAt(context, 1).rank}.AsShapes())
    shapes.insert(shapes.end(), NumElements({context.node().Int("num_split")}), part);
  return shapes;
}

Tensors RunSparseSplit(const KernelContext& context) {
  const SparseTensor input = SparseTensor::Read(context.inputs, 1);
  const int axis = NormalizeAxis(IndicesIn(context.inputs[0])[0], RankOf(input.shape));
  const Int count = context.node.Int("num_split");
  const Int length = AtLeast(input.shape[axis], count, "the size of the axis to split");
  Tensors outputs(3 * count);
  Indices start(input.shape.size());
  Shape shape = input.shape;
  for (Int piece = 0; piece < count; ++piece) {
    shape[axis] = length / count + (piece < length % count ? 1 : 0);
    const Tensors parts = EntriesInBox(input, start, shape).Parts();
    for (const Int part : {0, 1, 2}) outputs[part * count + piece] = parts[part];
    start[axis] += shape[axis];
  }
  return outputs;
}

Shapes ShapeOfSparseConcat(const ShapeContext& context) {
  const int count = context.input_count() / 3;
  AtLeast(count, 1, "the length of the lists");
  SparseSizes joined{.entries = 0};
  for (int input = 0; input < count; ++input) {
    const SparseSizes sizes = SparseSizesAt(context, input, count);
    joined = {AddSizes(joined.entries, sizes.entries),
              MergeSizes(joined.rank, sizes.rank, "the ranks of the inputs")};
  }
  return joined.AsShapes();
}

Tensors RunSparseConcat(const KernelContext& context) {
  const int count = static_cast<int>(context.inputs.size()) / 3;
  std::vector<SparseTensor> pieces(count);
  for (int input = 0; input < count; ++input)
    pieces[input] = SparseTensor::Read(context.inputs, input, count);
  Shape shape = pieces[0].shape;
  const int axis = NormalizeAxis(context.node.Int("concat_dim"), RankOf(shape));
  shape[axis] = 0;
  for (const SparseTensor& piece : pieces) {
    MergeShapes(WithoutAxis(shape, axis), WithoutAxis(piece.shape, axis), "the other sizes");
    shape[axis] = AddSizes(shape[axis], piece.shape[axis]);
  }
  Indices rows;
  std::vector<const Tensor*> values;
  Int start = 0;
  for (const SparseTensor& piece : pieces) {
    for (const Int position : piece.positions) {
      Indices index = IndexAtPosition(piece.shape, position);
      index[axis] += start;
      rows = Chain(std::move(rows), index);
    }
    values.push_back(&piece.values);
    start += piece.shape[axis];
  }
  const Indices positions =
      PositionsOfRows(shape, IndexTensor(pb::DT_INT64, context.shape(), rows));
  return SparseTensor{positions, EndToEnd(values), shape}.InRowMajorOrder().Parts();
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

SparseArray DenselySliced(const SparseArray& input, Index start, Shape size) {
  Require(start.size() == input.shape.size() && size.size() == input.shape.size(),
          "each axis needs a start and a size");
  for (std::size_t axis = 0; axis < size.size(); ++axis) {
    if (start[axis] < 0 || size[axis] < 0) throw UnspecifiedCall("a start or a size is negative");
    // Unlike a dense slice, a sparse one may reach beyond the end.
    const std::int64_t end = std::min(start[axis] + size[axis], input.shape[axis]);
    start[axis] = std::min(start[axis], end);
    size[axis] = end - start[axis];
  }
  return SparseArray::FromNumbers(ResultOf("Slice", {},
                                           {input.Numbered(), ArrayOfIntegers(pb::DT_INT64, start),
                                            ArrayOfIntegers(pb::DT_INT64, size)})[0],
                                  input.values);
}

Arrays SlicedEntries(const Call& call) {
  return DenselySliced(SparseArray::ReadOrdered(call, 0), IntegerVector(call[3]),
                       IntegerVector(call[4]))
      .Parts();
}

// Slices the numbers of the entries, and sends each gradient back to the entry that it came from.
Array SlicedEntriesGradient(const Call& call) {
  const Array& gradients = call[0];
  const SparseArray output = SparseArray::Read(
      call[3], gradients, ArrayOfIntegers(pb::DT_INT64, EnclosingShape({&call[3]})));
  const Shape shape = EnclosingShape({&call[1]});
  Index numbers(call[1].shape[0]);
  std::iota(numbers.begin(), numbers.end(), 0);
  const SparseArray input = SparseArray::Read(call[1], ArrayOfIntegers(pb::DT_INT64, numbers),
                                              ArrayOfIntegers(pb::DT_INT64, shape));
  const SparseArray sliced = DenselySliced(input, IntegerVector(call[2]), output.shape);
  const Index sources = Integers(sliced.values);
  if (sliced.places != output.places || !std::ranges::is_sorted(sources))
    throw UnspecifiedCall("the output indices are not those of a slice of ordered input");
  Array result = Filled(gradients.dtype, input.values.shape, {});
  for (std::size_t entry = 0; entry < sources.size(); ++entry)
    result.elements[sources[entry]] = gradients.elements[entry];
  return result;
}

Arrays SplitEntries(const Call& call) {
  const SparseArray input = SparseArray::ReadOrdered(call, 1);
  const std::int64_t axis = Axis(IntegerScalar(call[0]), std::ssize(input.shape));
  const std::int64_t count = call.node.Int("num_split");
  if (count > input.shape[axis]) throw UnspecifiedCall("a piece would be empty");
  // The slices of the axis are dealt out in turn, so the first pieces may get one more.
  Index sizes(count);
  for (std::int64_t slice = 0; slice < input.shape[axis]; ++slice) ++sizes[slice % count];
  const Array scalar_axis{pb::DT_INT32, {}, {{static_cast<Real>(axis)}}};
  const Arrays pieces =
      ResultOf("SplitV", {{"num_split", IntAttr(count)}},
               {input.Numbered(), ArrayOfIntegers(pb::DT_INT64, sizes), scalar_axis});
  Arrays outputs;
  for (const std::size_t part : {0, 1, 2}) {
    for (const Array& piece : pieces)
      outputs.push_back(SparseArray::FromNumbers(piece, input.values).Parts()[part]);
  }
  return outputs;
}

Arrays ConcatenatedEntries(const Call& call) {
  const std::size_t count = call.inputs.size() / 3;
  Arrays arguments;
  Array values{call[count].dtype};
  for (std::size_t input = 0; input < count; ++input) {
    const SparseArray piece = SparseArray::ReadOrdered(call, input, count);
    arguments.push_back(piece.Numbered(std::ssize(values.elements) + 1));
    values.elements.insert(values.elements.end(), piece.values.elements.begin(),
                           piece.values.elements.end());
  }
  arguments.push_back({pb::DT_INT64, {}, {{static_cast<Real>(call.node.Int("concat_dim"))}}});
  return SparseArray::FromNumbers(ResultOf("ConcatV2", {}, arguments)[0], values).Parts();
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

struct SparseBox {
  SparsePattern pattern;
  Shape start, size;
};

std::vector<SparseBox> SparseBoxes(CaseSet& cases) {
  const SparsePattern matrix = SparsePattern::Random(cases, {5, 6});
  return {{matrix, {1, 2}, {4, 4}},
          {matrix, {1, 1}, {2, 3}},
          {matrix, {0, 0}, {5, 6}},
          {matrix, {3, 1}, {9, 9}},
          {matrix, {7, 0}, {2, 2}},
          {matrix, {1, 1}, {0, 3}},
          {{{3, 2}}, {1, 0}, {1, 2}},
          {SparsePattern::Random(cases, {kShort}), {9}, {40}},
          {SparsePattern::Random(cases, {3, 3, 4}), {1, 0, 1}, {2, 2, 2}}};
}

void SparseSliceCases(CaseSet& cases) {
  for (const SparseBox& box : SparseBoxes(cases))
    cases.Add(box.pattern.With(Fill::kEdges, {SizesInput(box.start), SizesInput(box.size)}));
  cases.Add(SparsePattern::Full({2, 3}).With(Fill::kOrdinary, {Vector({0}), Vector({1, 1})}));
  cases.Add(MismatchedSparseMatrix({Vector({0, 0}), Vector({1, 1})}));
}

void SparseSliceGradientCases(CaseSet& cases) {
  for (const SparseBox& box : SparseBoxes(cases)) {
    SparsePattern output{box.size};
    for (judge::Index place : box.pattern.places) {
      std::ranges::transform(place, box.start, place.begin(), std::minus());
      if (judge::IsInside(place, box.size)) output.places.push_back(place);
    }
    cases.Add({Data({output.size()}, Fill::kWide), box.pattern.IndexInput(), SizesInput(box.start),
               output.IndexInput()});
  }
  const Input indices = SparsePattern::Full({2, 2}).IndexInput();
  cases.Add({Data({3}), indices, Vector({0, 0}), indices});
}

void SparseSplitCases(CaseSet& cases) {
  const auto add = [&](std::vector<Input> inputs, int axis, int count) {
    inputs.insert(inputs.begin(), Scalar(axis));
    cases.Add(inputs, {{"num_split", count}});
  };
  add(SparsePattern::Full({2, 7}).With(Fill::kEdges), 1, 3);
  for (const SparsePattern& pattern : UsualPatterns(cases)) add(pattern.With(Fill::kEdges), 0, 2);
  const std::vector<Input> cube = SparsePattern::Random(cases, {2, 5, 3}).With(Fill::kEdges);
  for (const int count : {1, 3, 5}) add(cube, 1, count);
  add(cube, -1, 2);
  add(cube, 3, 2);
  add(MismatchedSparseMatrix(), 0, 2);
}

void SparseConcatCases(CaseSet& cases) {
  const auto add = [&](const std::vector<SparsePattern>& patterns, int axis) {
    std::vector<Input> inputs;
    for (const std::size_t part : {0, 1, 2}) {
      for (const SparsePattern& pattern : patterns)
        inputs.push_back(pattern.With(Fill::kEdges)[part]);
    }
    cases.Add(inputs, {{"concat_dim", axis}, {"N", static_cast<int>(patterns.size())}});
  };
  const auto random = [&](const Shape& shape) { return SparsePattern::Random(cases, shape); };
  add({random({3, 4}), random({3, 2})}, 1);
  add({random({2, 4}), {{1, 4}}, random({3, 4})}, 0);
  add({random({2, 3, 2}), random({2, 0, 2}), random({2, 1, 2})}, -2);
  add({random({kShort}), random({5})}, 0);
  add({{{2, 2}}, {{2, 3}}}, 1);
  add({random({2, 3}), random({3, 3})}, 1);
  add({random({2, 3}), random({2, 3})}, 2);
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs SparseSliceOps() {
  return {
      {"SparseSlice",
       Takes(kIndices, kData, kIndices, kIndices, kIndices).Gives(kIndices, kData, kIndices),
       kAnyValue, ShapeOfSparseSlice, RunSparseSlice, inputs::SparseSliceCases,
       ByLaw(judge::SlicedEntries)},
      {"SparseSliceGrad", Takes(kData, kIndices, kIndices, kIndices).Gives(kData), kAnyNumber,
       ShapeOfSparseSliceGradient, RunSparseSliceGradient, inputs::SparseSliceGradientCases,
       ByLaw(judge::SlicedEntriesGradient)},
      {"SparseSplit",
       Takes(kIndices, kIndices, kData, kIndices).Gives(kIndexList, kDataList, kIndexList),
       kAnyValue, ShapeOfSparseSplit, RunSparseSplit, inputs::SparseSplitCases,
       ByLaw(judge::SplitEntries)},
      {"SparseConcat", Takes(kIndexList, kDataList, kIndexList).Gives(kIndices, kData, kIndices),
       kAnyValue, ShapeOfSparseConcat, RunSparseConcat, inputs::SparseConcatCases,
       ByLaw(judge::ConcatenatedEntries)},
  };
}

}  // namespace opcompat::kernels
