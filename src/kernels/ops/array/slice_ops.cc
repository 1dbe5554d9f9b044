#include "kernels/op_family.h"

namespace opcompat::kernels {
namespace {

// A `size` of -1 takes all that follows `begin`.
std::int64_t SliceSize(std::int64_t whole, std::optional<std::int64_t> begin,
                       std::optional<std::int64_t> size) {
  const std::int64_t start = AtLeast(begin.value_or(0), 0, "the start of a slice");
  const std::int64_t least =
      std::max<std::int64_t>(AtLeast(size.value_or(0), -1, "a slice's size"), 0);
  if (IsKnown(whole) && AddSizes(start, least) > whole) {
    throw InvalidInput("a slice of size {} from {} does not fit an axis of size {}", least, start,
                       whole);
  }
  if (size != -1) return size.value_or(kUnknownSize);
  return begin && IsKnown(whole) ? whole - start : kUnknownSize;
}

Shapes ShapeOfSlice(const ShapeContext& context) {
  MaybeShape shape = context.WithOneEntryAnAxis(1, context.WithOneEntryAnAxis(2, context.shape(0)));
  const std::optional<Indices> begins = context.VectorConstant(1);
  const std::optional<Indices> sizes = context.VectorConstant(2);
  for (std::size_t axis = 0; shape && axis < shape->size(); ++axis) {
    const auto at = [&](const std::optional<Indices>& values) {
      return values ? std::optional((*values)[axis]) : std::nullopt;
    };
    (*shape)[axis] = SliceSize((*shape)[axis], at(begins), at(sizes));
  }
  return {shape};
}

Tensors RunSlice(const KernelContext& context) {
  std::vector<Indices> grid;
  for (const std::int64_t begin : IndicesIn(context.inputs[1])) {
    grid.push_back(Sequence(context.shape()[grid.size()], begin));
  }
  return {TakeGrid(context.inputs[0], grid)};
}

Shapes ShapeOfReverse(const ShapeContext& context) {
  const std::optional<Indices> axes = context.VectorConstant(1);
  if (axes && context.shape(0)) MarkAxes(*axes, RankOf(*context.shape(0)));
  return {context.shape(0)};
}

Tensors ReverseMarkedAxes(const Tensor& input, const std::vector<bool>& is_reversed) {
  std::vector<Indices> grid = AllIndices(input.shape);
  for (std::size_t axis = 0; axis < grid.size(); ++axis) {
    if (is_reversed[axis]) std::reverse(grid[axis].begin(), grid[axis].end());
  }
  return {TakeGrid(input, grid)};
}

Tensors RunReverse(const KernelContext& context) {
  const Tensor& input = context.inputs[0];
  return ReverseMarkedAxes(input, MarkAxes(IndicesIn(context.inputs[1]), input.rank()));
}

Shapes ShapeOfReverseByFlags(const ShapeContext& context) {
  return {context.WithOneEntryAnAxis(1, context.shape(0))};
}

Tensors RunReverseByFlags(const KernelContext& context) {
  const std::vector<std::uint8_t>& flags = context.inputs[1].bytes;
  return ReverseMarkedAxes(context.inputs[0], {flags.begin(), flags.end()});
}

Shapes ShapeOfReverseSequence(const ShapeContext& context) {
  const std::int64_t sequence = AtLeast(context.node().Int("seq_dim"), 0, "attr 'seq_dim'");
  const std::int64_t batch = AtLeast(context.node().Int("batch_dim", 0), 0, "attr 'batch_dim'");
  const std::int64_t length_count = context.WithRank(1, 1)[0];
  MaybeShape shape = context.WithRankAtLeast(0, 2);
  if (!shape) return {shape};
  MarkAxes({sequence, batch}, RankOf(*shape));
  (*shape)[batch] =
      MergeSizes((*shape)[batch], length_count, "the numbers of sequences and of lengths");
  for (const std::int64_t length : context.VectorConstant(1).value_or(Indices{})) {
    AtLeast(length, 0, "a sequence's length");
    if (IsKnown((*shape)[sequence])) AtLeast((*shape)[sequence], length, "the size of seq_dim");
  }
  return {shape};
}

Tensors RunReverseSequence(const KernelContext& context) {
  const Tensor& input = context.inputs[0];
  const Indices lengths = IndicesIn(context.inputs[1]);
  const std::int64_t sequence = context.node.Int("seq_dim");
  const std::int64_t step = ProductOf(Tail(input.shape, sequence + 1));
  const std::int64_t batch_step =
      ProductOf(Tail(input.shape, context.node.Int("batch_dim", 0) + 1));
  Indices offsets = Sequence(input.size());
  for (std::int64_t& offset : offsets) {
    const std::int64_t length = lengths[offset / batch_step % std::ssize(lengths)];
    const std::int64_t position = offset / step % input.shape[sequence];
    if (position < length) offset += (length - 1 - 2 * position) * step;
  }
  return {Take(input, offsets, input.shape)};
}

Shapes ShapeOfRoll(const ShapeContext& context) {
  const MaybeShape input = context.WithRankAtLeast(0, 1);
  MergeShapes(context.WithRankAtMost(1, 1), context.WithRankAtMost(2, 1),
              "the shapes of the shifts and of the axes");
  for (const Int axis : context.Constant(2).value_or(Indices{})) {
    if (input) NormalizeAxis(axis, RankOf(*input));
  }
  return {input};
}

Tensors RunRoll(const KernelContext& context) {
  const Tensor& input = context.inputs[0];
  if (input.size() == 0) return {input};
  const Indices shifts = IndicesIn(context.inputs[1]);
  const Indices axes = IndicesIn(context.inputs[2]);
  std::vector<Indices> grid = AllIndices(input.shape);
  for (std::size_t i = 0; i < axes.size(); ++i) {
    Indices& indices = grid[NormalizeAxis(axes[i], input.rank())];
    const Int size = std::ssize(indices);
    std::rotate(indices.begin(), indices.end() - (shifts[i] % size + size) % size, indices.end());
  }
  return {TakeGrid(input, grid)};
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

Array Reverse(const Call& call) {
  const Array& input = call[0];
  std::vector<bool> is_reversed(input.rank());
  for (const std::int64_t given : IntegerVector(call[1])) {
    const std::int64_t axis = Axis(given, input.rank());
    Require(!is_reversed[axis], "an axis is named twice");
    is_reversed[axis] = true;
  }
  return Build(input.dtype, input.shape, [&](Index index) {
    for (std::size_t axis = 0; axis < index.size(); ++axis) {
      if (is_reversed[axis]) index[axis] = input.shape[axis] - 1 - index[axis];
    }
    return input.At(index);
  });
}

Array ReverseByFlags(const Call& call) {
  const Index flags = IntegerVector(call[1]);
  Require(std::ssize(flags) == call[0].rank(), "each dimension needs a flag");
  Array axes{pb::DT_INT32};
  for (std::int64_t axis = 0; axis < std::ssize(flags); ++axis) {
    if (flags[axis] != 0) axes.elements.push_back(Position(axis));
  }
  axes.shape = {std::ssize(axes.elements)};
  return ResultOf("ReverseV2", {}, {call[0], axes})[0];
}

Array ReverseSequence(const Call& call) {
  const Array& input = call[0];
  const Index lengths = IntegerVector(call[1]);
  const std::int64_t along = call.node.Int("seq_dim"), batch = call.node.Int("batch_dim", 0);
  Require(along != batch && IsInside({along, batch}, Shape(2, input.rank())), "the axes are wrong");
  Require(std::ssize(lengths) == input.shape[batch], "each sequence needs a length");
  for (const std::int64_t length : lengths) {
    Require(length >= 0 && length <= input.shape[along], "a length is out of range");
  }
  return Build(input.dtype, input.shape, [&](Index index) {
    const std::int64_t length = lengths[index[batch]];
    if (index[along] < length) index[along] = length - 1 - index[along];
    return input.At(index);
  });
}

Array Slice(const Call& call) {
  const Array& input = call[0];
  const Index begin = IntegerVector(call[1]);
  Shape shape = IntegerVector(call[2]);
  Require(std::ssize(begin) == input.rank() && shape.size() == begin.size(), "the ranks differ");
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] == -1) shape[axis] = input.shape[axis] - begin[axis];
    Require(begin[axis] >= 0 && begin[axis] + shape[axis] <= input.shape[axis], "out of range");
  }
  return Cut(input, begin, Index(shape.size(), 1), shape);
}

Array Roll(const Call& call) {
  const Array& input = call[0];
  Require(input.rank() > 0 && call[1].rank() <= 1 && call[1].shape == call[2].shape,
          "each axis needs a shift");
  const Index axes = Integers(call[2]);
  std::vector<Integer> totals(input.rank());
  for (std::size_t n = 0; n < axes.size(); ++n)
    totals[Axis(axes[n], input.rank())] += IntegerOf(call[1].elements[n].value);
  return Build(input.dtype, input.shape, [&](Index index) {
    for (std::size_t axis = 0; axis < index.size(); ++axis) {
      const auto rest = static_cast<std::int64_t>((index[axis] - totals[axis]) % input.shape[axis]);
      index[axis] = rest < 0 ? rest + input.shape[axis] : rest;
    }
    return input.At(index);
  });
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

void SliceCases(CaseSet& cases) {
  cases.Add({EdgeData({3, 19}), Vector({1, 1}), Vector({2, 17})});
  cases.Add({Data({5}), Vector({2}), Vector({-1})});
  cases.Add({Data({2, 3}), Vector({1, 3}), Vector({1, 0})});
  cases.Add({Data({3}), Vector({2}), Vector({2})});
}

void ReverseV2Cases(CaseSet& cases) {
  cases.Add({EdgeData({19}), Vector({0})});
  cases.Add({Data({2, 4, 3}), Vector({1})});
  cases.Add({Data({2, 3, 2}), Vector({0, -1})});
  cases.Add({Data({0, 2}), Vector({0})});
  cases.Add({Data({2, 3}), Vector({2})});
}

void ReverseSequenceCases(CaseSet& cases) {
  cases.Add({EdgeData({3, 4}), Vector({2, 4, 0})}, {{"seq_dim", 1}});
  cases.Add({Data({4, 2, 2}), Vector({3, 1})}, {{"seq_dim", 0}, {"batch_dim", 2}});
  cases.Add({Data({2, 3}), Vector({1, 4})}, {{"seq_dim", 1}});
}

void ReverseByFlagsCases(CaseSet& cases) {
  cases.Add({EdgeData({19}), Vector({1})});
  cases.Add({Data({2, 4, 3}), Vector({0, 1, 0})});
  cases.Add({Data({2, 3, 2}), Vector({1, 0, 1})});
  cases.Add({Data({2, 3}), Vector({0, 0})});
  cases.Add({Data({0, 2}), Vector({1, 1})});
  cases.Add({Data({2, 3}), Vector({1})});
}

void RollCases(CaseSet& cases) {
  cases.Add({EdgeData({19}), Scalar(3), Scalar(0)});
  cases.Add({Data({3, 4, 5}), Vector({-1, 7}), Vector({0, -1})});
  cases.Add({Data({3, 5, 2}), Vector({2, 4, 3}), Vector({1, 1, 0})});
  cases.Add({Data({0, 3}), Vector({1, 1}), Vector({0, 1})});
  // Shifts at the limits of their dtype, alone and in a sum that overflows.
  const judge::IntegerRange shifts =
      judge::IntegerRangeOf(cases.node().Type("Tshift", pb::DT_INT32));
  for (const judge::Real shift : {shifts.lowest, shifts.highest}) {
    cases.Add({Data({11}), Scalar(shift), Scalar(0)});
    cases.Add({Data({11}), Vector({shift, shift}), Vector({0, 0})});
  }
  cases.Add({Data({2, 3}), Scalar(1), Scalar(2)});
  cases.Add({Data({2, 3}), Vector({1, 1}), Vector({0})});
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs SliceOps() {
  return {
      {"Slice", Takes(kData, kIndices, kIndices).Gives(kData), kAnyValue, ShapeOfSlice, RunSlice,
       inputs::SliceCases, Judged(judge::Slice)},
      {"ReverseV2", Takes(kData, kIndices).Gives(kData), kAnyValue, ShapeOfReverse, RunReverse,
       inputs::ReverseV2Cases, Judged(judge::Reverse)},
      {"ReverseSequence", Takes(kData, kIndices).Gives(kData), kAnyValue, ShapeOfReverseSequence,
       RunReverseSequence, inputs::ReverseSequenceCases, Judged(judge::ReverseSequence)},
      {"Reverse", Takes(kData, kBoolean).Gives(kData), kAnyValue, ShapeOfReverseByFlags,
       RunReverseByFlags, inputs::ReverseByFlagsCases, ByLaw(judge::ReverseByFlags)},
      {"Roll", Takes(kData, kIndices, kIndices).Gives(kData), kAnyValue, ShapeOfRoll, RunRoll,
       inputs::RollCases, Judged(judge::Roll)},
  };
}

}  // namespace opcompat::kernels
