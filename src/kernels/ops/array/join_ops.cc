#include "kernels/op_family.h"

namespace opcompat::kernels {
namespace {

// Joins `count` inputs from `first` on, each seen as a matrix with a row for each index before
// `axis`.
Tensors JoinAlong(const KernelContext& context, std::size_t first, std::size_t count, int axis) {
  if (NumElements(context.shape()) == 0) return {Tensor::Zeros(context.dtype(), context.shape())};
  const std::int64_t rows = ProductOf(Head(context.shape(), axis));
  const std::int64_t row_length = NumElements(context.shape()) / rows;
  Indices offsets(rows * row_length);
  std::vector<const Tensor*> parts;
  std::int64_t column = 0;
  for (std::size_t part = first; part < first + count; ++part) {
    parts.push_back(&context.inputs[part]);
    const std::int64_t width = parts.back()->size() / rows;
    for (std::int64_t i = 0; i < rows * width; ++i) {
      offsets[i / width * row_length + column + i % width] = rows * column + i;
    }
    column += width;
  }
  return {Take(EndToEnd(parts), offsets, context.shape())};
}

// The axis is the input before the parts if kFirstPart is 1, and the one after them if it is 0.
template <int kFirstPart>
Shapes ShapeOfConcat(const ShapeContext& context) {
  const auto count =
      static_cast<int>(AtLeast(context.input_count() - 1, 1, "the length of the list"));
  const std::optional<std::int64_t> given = context.SingleConstant(kFirstPart == 0 ? count : 0);
  std::int64_t rank = kUnknownSize;
  for (int i = 0; i < count; ++i) {
    const MaybeShape part = context.WithRankAtLeast(kFirstPart + i, 1);
    if (part) rank = MergeSizes(rank, RankOf(*part), "the ranks of the inputs");
  }
  if (!IsKnown(rank) || (!given && rank > 1)) return {UnknownDims(rank)};
  const int axis = NormalizeAxis(given.value_or(0), static_cast<int>(rank));
  MaybeShape others;
  std::int64_t total = 0;
  for (int i = 0; i < count; ++i) {
    const Shape part = context.WithRank(kFirstPart + i, static_cast<int>(rank));
    others = MergeShapes(others, WithoutAxis(part, axis), "the inputs' sizes along the other axes");
    total = AddSizes(total, part[axis]);
  }
  return {WithAxis(*others, axis, total)};
}

template <int kFirstPart>
Tensors RunConcat(const KernelContext& context) {
  const Tensor& given = kFirstPart == 0 ? context.inputs.back() : context.inputs.front();
  const int axis = NormalizeAxis(IndicesIn(given)[0], RankOf(context.shape()));
  return JoinAlong(context, kFirstPart, context.inputs.size() - 1, axis);
}

int StackAxis(const OpNode& node, int rank) { return NormalizeAxis(node.Int("axis", 0), rank); }

Shapes ShapeOfPack(const ShapeContext& context) {
  const MaybeShape part = ShapeOfEqualInputs(context)[0];
  if (!part) return {part};
  return {WithAxis(*part, StackAxis(context.node(), RankOf(*part) + 1), context.input_count())};
}

Tensors RunPack(const KernelContext& context) {
  return JoinAlong(context, 0, context.inputs.size(),
                   StackAxis(context.node, RankOf(context.shape())));
}

std::int64_t OutputCount(const OpNode& node) { return std::ssize(FlatOutputArgs(node)); }

// The outputs are consecutive pieces of `input` along `axis`. An output that lacks the axis takes
// one slice.
Tensors CutAlong(const KernelContext& context, const Tensor& input, int axis) {
  Tensors pieces;
  std::int64_t start = 0;
  for (const MaybeShape& shape : context.output_shapes) {
    const std::int64_t size = RankOf(*shape) == input.rank() ? (*shape)[axis] : 1;
    pieces.push_back(NumElements(*shape) == 0
                         ? Tensor::Zeros(input.dtype, *shape)
                         : Reshaped(TakeAlong(input, axis, Sequence(size, start)), *shape));
    start += size;
  }
  return pieces;
}

Shapes ShapeOfUnpack(const ShapeContext& context) {
  const std::int64_t count = OutputCount(context.node());
  MaybeShape piece = context.WithRankAtLeast(0, 1);
  if (piece) {
    const int axis = StackAxis(context.node(), RankOf(*piece));
    MergeSizes((*piece)[axis], count, "the size of the axis and the number of outputs");
    piece = WithoutAxis(*piece, axis);
  }
  return Shapes(count, piece);
}

Tensors RunUnpack(const KernelContext& context) {
  return CutAlong(context, context.inputs[0], StackAxis(context.node, context.inputs[0].rank()));
}

// `sizes` gives the size of each piece from that of the whole axis.
template <typename Sizes>
Shapes PieceShapes(const ShapeContext& context, int value, std::optional<std::int64_t> given,
                   const Sizes& sizes) {
  const std::int64_t count = AtLeast(OutputCount(context.node()), 1, "the number of outputs");
  const MaybeShape input = context.WithRankAtLeast(value, 1);
  if (!input) return Shapes(count);
  if (!given && RankOf(*input) > 1) return Shapes(count, UnknownDims(RankOf(*input)));
  const int axis = NormalizeAxis(given.value_or(0), RankOf(*input));
  Shapes pieces;
  for (const std::int64_t size : sizes((*input)[axis], count)) {
    pieces.emplace_back(WithAxis(WithoutAxis(*input, axis), axis, size));
  }
  return pieces;
}

Shapes ShapeOfSplit(const ShapeContext& context) {
  return PieceShapes(context, 1, context.ScalarConstant(0), [](auto whole, auto count) {
    return Shape(count, DivideSize(whole, count, "the size of the axis"));
  });
}

// One of `sizes` may be -1, for all that the others leave.
Shape ResolveSplitSizes(Shape sizes, std::int64_t whole) {
  if (std::count(sizes.begin(), sizes.end(), -1) > 1)
    throw InvalidInput("only one piece's size may be -1");
  std::int64_t taken = 0;
  for (const std::int64_t size : sizes) {
    if (size != -1) taken = AddSizes(taken, AtLeast(size, 0, "a piece's size"));
  }
  const auto rest = std::find(sizes.begin(), sizes.end(), -1);
  if (rest == sizes.end()) {
    MergeSizes(taken, whole, "the sum of the pieces and the size of the axis");
  } else if (IsKnown(whole)) {
    *rest = AtLeast(whole, taken, "the size of the axis") - taken;
  }
  return sizes;
}

Shapes ShapeOfSplitV(const ShapeContext& context) {
  MergeSizes(context.WithRank(1, 1)[0], OutputCount(context.node()),
             "the numbers of sizes and of outputs");
  const std::optional<Indices> sizes = context.VectorConstant(1);
  return PieceShapes(context, 0, context.SingleConstant(2), [&](auto whole, auto count) {
    return sizes ? ResolveSplitSizes(*sizes, whole) : Shape(count, kUnknownSize);
  });
}

template <int kValue, int kAxis>
Tensors RunSplit(const KernelContext& context) {
  const Tensor& input = context.inputs[kValue];
  return CutAlong(context, input, NormalizeAxis(IndicesIn(context.inputs[kAxis])[0], input.rank()));
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

Arrays Pieces(const Array& input, std::int64_t axis, const Index& sizes) {
  Require(std::accumulate(sizes.begin(), sizes.end(), std::int64_t{0}) == input.shape[axis] &&
              std::ranges::none_of(sizes, [](std::int64_t size) { return size < 0; }),
          "the pieces do not add up to the whole");
  Arrays pieces;
  Index begin(input.rank());
  for (const std::int64_t size : sizes) {
    pieces.push_back(Cut(input, begin, Index(input.rank(), 1), Replaced(input.shape, axis, size)));
    begin[axis] += size;
  }
  return pieces;
}

Arrays SplitEvenly(const Call& call) {
  const std::int64_t axis = Axis(IntegerScalar(call[0]), call[1].rank());
  const std::int64_t count = call.node.Int("num_split");
  Require(count > 0, "there must be a piece");
  return Pieces(call[1], axis, Index(count, call[1].shape[axis] / count));
}

Arrays SplitBySizes(const Call& call) {
  const std::int64_t axis = Axis(IntegerScalar(call[2]), call[0].rank());
  Index sizes = IntegerVector(call[1]);
  Require(std::ssize(sizes) == call.node.Int("num_split"), "each piece needs a size");
  if (const auto rest = std::ranges::find(sizes, -1); rest != sizes.end()) {
    *rest = call[0].shape[axis] - std::accumulate(sizes.begin(), sizes.end(), std::int64_t{1});
  }
  return Pieces(call[0], axis, sizes);
}

Arrays Unpack(const Call& call) {
  const std::int64_t axis = Axis(call.node.Int("axis", 0), call[0].rank());
  Arrays pieces = Pieces(call[0], axis, Index(call.node.Int("num"), 1));
  for (Array& piece : pieces) piece.shape = Erased(piece.shape, axis);
  return pieces;
}

Array Pack(const Call& call) {
  const std::int64_t axis = Axis(call.node.Int("axis", 0), call[0].rank() + 1);
  for (const Array& input : call.inputs) Require(input.shape == call[0].shape, "shapes differ");
  return Build(call[0].dtype, Inserted(call[0].shape, axis, std::ssize(call.inputs)),
               [&](const Index& index) { return call[index[axis]].At(Erased(index, axis)); });
}

Array Concat(const Call& call) {
  const std::size_t count = call.inputs.size() - 1;
  const std::int64_t axis = Axis(IntegerScalar(call[count]), call[0].rank());
  Shape shape = Replaced(call[0].shape, axis, 0);
  for (std::size_t input = 0; input < count; ++input) {
    Require(call[input].rank() == call[0].rank() &&
                Erased(call[input].shape, axis) == Erased(shape, axis),
            "the other dimensions differ");
    shape[axis] += call[input].shape[axis];
  }
  return Build(call[0].dtype, shape, [&](Index index) {
    std::size_t input = 0;
    while (index[axis] >= call[input].shape[axis]) index[axis] -= call[input++].shape[axis];
    return call[input].At(index);
  });
}

Array ConcatWithAxisFirst(const Call& call) {
  Call rotated = call;
  std::rotate(rotated.inputs.begin(), rotated.inputs.begin() + 1, rotated.inputs.end());
  return Concat(rotated);
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

Recipe ConcatCases(bool is_axis_first) {
  return [=](CaseSet& cases) {
    const auto add = [&](std::vector<Input> inputs, int axis) {
      inputs.insert(is_axis_first ? inputs.begin() : inputs.end(), Scalar(axis));
      cases.Add(inputs);
    };
    add({EdgeData({2, 19}), EdgeData({1, 19})}, 0);
    add({Data({2, 1, 2}), Data({2, 0, 2}), Data({2, 3, 2})}, -2);
    add(std::vector<Input>(19, Data({2, 1})), 1);
    add({Data({0, 2}), Data({0, 3})}, 1);
    add({Data({2, 3}), Data({2, 2})}, 0);
    add({Data({2}), Data({2})}, 1);
  };
}

void PackCases(CaseSet& cases) {
  cases.Add({EdgeData({19}), EdgeData({19})});
  cases.Add({Data({2, 3}), Data({2, 3}), Data({2, 3})}, {{"axis", -1}});
  cases.Add({Data({})});
  cases.Add({Data({0}), Data({0})});
  cases.Add({Data({2}), Data({3})});
}

void UnpackCases(CaseSet& cases) {
  cases.Add({EdgeData({2, 19})}, {{"num", 2}});
  cases.Add({Data({3, 3})}, {{"num", 3}});
  cases.Add({Data({2, 3, 2})}, {{"num", 3}, {"axis", -2}});
  cases.Add({Data({2, 0})}, {{"num", 2}});
  cases.Add({Data({2, 3})}, {{"num", 4}});
}

void SplitCases(CaseSet& cases) {
  cases.Add({Scalar(0), EdgeData({4, 9})}, {{"num_split", 2}});
  cases.Add({Scalar(-1), Data({2, 6})}, {{"num_split", 3}});
  cases.Add({Scalar(0), Data({5})}, {{"num_split", 2}});
}

void SplitVCases(CaseSet& cases) {
  cases.Add({EdgeData({19}), Vector({2, 17}), Scalar(0)}, {{"num_split", 2}});
  cases.Add({Data({3, 2}), Vector({2, 1}), Scalar(0)}, {{"num_split", 2}});
  cases.Add({Data({2, 5}), Vector({0, -1, 2}), Scalar(-1)}, {{"num_split", 3}});
  cases.Add({Data({5}), Vector({2, 2}), Scalar(0)}, {{"num_split", 2}});
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs JoinOps() {
  return {
      {"ConcatV2", Takes(kDataList, kIndices).Gives(kData), kAnyValue, ShapeOfConcat<0>,
       RunConcat<0>, inputs::ConcatCases(false), Judged(judge::Concat)},
      {"Concat", Takes(kIndices, kDataList).Gives(kData), kAnyValue, ShapeOfConcat<1>, RunConcat<1>,
       inputs::ConcatCases(true), Judged(judge::ConcatWithAxisFirst)},
      {"Pack", Takes(kDataList).Gives(kData), kAnyValue, ShapeOfPack, RunPack, inputs::PackCases,
       Judged(judge::Pack)},
      {"Unpack", Takes(kData).Gives(kDataList), kAnyValue, ShapeOfUnpack, RunUnpack,
       inputs::UnpackCases, Judged(judge::Unpack)},
      {"Split", Takes(kIndices, kData).Gives(kDataList), kAnyValue, ShapeOfSplit, RunSplit<1, 0>,
       inputs::SplitCases, Judged(judge::SplitEvenly)},
      {"SplitV", Takes(kData, kIndices, kIndices).Gives(kDataList), kAnyValue, ShapeOfSplitV,
       RunSplit<0, 2>, inputs::SplitVCases, Judged(judge::SplitBySizes)},
  };
}

}  // namespace opcompat::kernels
