#include "kernels/core/algorithms/scatter.h"
#include "kernels/judge/scatter.h"
#include "kernels/op_family.h"

namespace opcompat::kernels {
namespace {

Shapes ShapeOfPad(const ShapeContext& context) {
  if (context.input_count() > 2) context.WithRank(2, 0);
  MaybeShape shape = context.WithOneEntryAnAxis(1, context.shape(0), true);
  const std::optional<Indices> amounts = context.Constant(1);
  if (!shape || !amounts) return {shape ? UnknownDims(RankOf(*shape)) : shape};
  for (std::size_t i = 0; i < amounts->size(); ++i) {
    (*shape)[i / 2] = AddSizes((*shape)[i / 2], AtLeast((*amounts)[i], 0, "a padding"));
  }
  return {shape};
}

Tensors RunPad(const KernelContext& context) {
  const Tensor* fill = context.inputs.size() > 2 ? &context.inputs[2] : nullptr;
  return {Padded(context.inputs[0], IndicesIn(context.inputs[1]), fill)};
}

// 1 if the mirror does not repeat the element at the edge, else 0.
std::int64_t SkippedEdge(const OpNode& node) {
  return Choice(node, "mode", {"REFLECT", "SYMMETRIC"}) == "REFLECT" ? 1 : 0;
}

void CheckMirrorAmounts(const ShapeContext& context, const MaybeShape& unpadded) {
  const Indices amounts = context.Constant(1).value_or(Indices{});
  for (std::size_t i = 0; unpadded && i < amounts.size(); ++i) {
    const std::int64_t size = (*unpadded)[i / 2];
    if (IsKnown(size) &&
        amounts[i] > std::max<std::int64_t>(size - SkippedEdge(context.node()), 0)) {
      throw InvalidInput("an axis of size {} is too short to mirror {} elements", size, amounts[i]);
    }
  }
}

Shapes ShapeOfMirrorPad(const ShapeContext& context) {
  Shapes padded = ShapeOfPad(context);
  CheckMirrorAmounts(context, context.shape(0));
  return padded;
}

Tensor Mirrored(const Tensor& input, const KernelContext& context) {
  const Indices amounts = IndicesIn(context.inputs[1]);
  const std::int64_t skipped = SkippedEdge(context.node);
  std::vector<Indices> grid(input.shape.size());
  for (std::size_t axis = 0; axis < grid.size(); ++axis) {
    const std::int64_t size = input.shape[axis];
    const std::int64_t before = amounts[2 * axis];
    grid[axis] = Chain(Chain(Sequence(before, before - 1 + skipped, -1), Sequence(size)),
                       Sequence(amounts[2 * axis + 1], size - 1 - skipped, -1));
  }
  return TakeGrid(input, grid);
}

Tensors RunMirrorPad(const KernelContext& context) {
  return {Mirrored(context.inputs[0], context)};
}

Shapes ShapeOfMirrorPadGrad(const ShapeContext& context) {
  MaybeShape shape = context.WithOneEntryAnAxis(1, context.shape(0), true);
  const std::optional<Indices> amounts = context.Constant(1);
  if (!shape || !amounts) return {shape ? UnknownDims(RankOf(*shape)) : shape};
  for (std::size_t i = 0; i < amounts->size(); ++i) {
    const Int amount = AtLeast((*amounts)[i], 0, "a padding");
    Int& size = (*shape)[i / 2];
    if (IsKnown(size)) size = AtLeast(size, amount, "a padded size") - amount;
  }
  CheckMirrorAmounts(context, shape);
  return {shape};
}

Tensors RunMirrorPadGrad(const KernelContext& context) {
  const Tensor zeros = Tensor::Zeros(context.dtype(), context.shape());
  const Tensor origins =
      Mirrored(IndexTensor(pb::DT_INT64, zeros.shape, Sequence(zeros.size())), context);
  return {MergeRows(MergeRule::kAdd, zeros, context.inputs[0], IndicesIn(origins), 1)};
}

Shapes ShapeOfTile(const ShapeContext& context) {
  MaybeShape shape = context.WithOneEntryAnAxis(1, context.shape(0));
  const MaybeShape multiples = context.ShapeConstant(1);
  for (std::size_t axis = 0; shape && axis < shape->size(); ++axis) {
    (*shape)[axis] = MultiplySizes((*shape)[axis], multiples ? (*multiples)[axis] : kUnknownSize);
  }
  return {shape};
}

Tensors RunTile(const KernelContext& context) {
  const Tensor& input = context.inputs[0];
  std::vector<Indices> grid = AllIndices(context.shape());
  for (std::size_t axis = 0; axis < grid.size(); ++axis) {
    for (std::int64_t& index : grid[axis]) index %= input.shape[axis];
  }
  return {TakeGrid(input, grid)};
}

Shapes ShapeOfBroadcastTo(const ShapeContext& context) {
  const MaybeShape target = context.ShapeConstant(1);
  return {MergeShapes(target, BroadcastShapes(context.shape(0), target),
                      "the requested and the broadcast shape")};
}

Tensors RunBroadcastTo(const KernelContext& context) {
  return {Broadcast(context.inputs[0], context.shape())};
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

Array Tile(const Call& call) {
  const Array& input = call[0];
  Shape shape = IntegerVector(call[1]);
  Require(std::ssize(shape) == input.rank(), "each dimension needs a multiple");
  std::ranges::transform(shape, input.shape, shape.begin(), std::multiplies());
  return Build(input.dtype, shape, [&](Index index) {
    std::ranges::transform(index, input.shape, index.begin(), std::modulus());
    return input.At(index);
  });
}

Array Pad(const Array& input, const Array& pairs, const Element& filler) {
  const Margins margins = MarginsOf(pairs, input.rank());
  return Build(input.dtype, margins.Around(input.shape), [&](Index index) {
    std::ranges::transform(index, margins.before, index.begin(), std::minus());
    return IsInside(index, input.shape) ? input.At(index) : filler;
  });
}

Array MirrorPad(const Call& call) {
  const Array& input = call[0];
  const Margins margins = MarginsOf(call[1], input.rank());
  const std::int64_t skipped = call.node.String("mode") == "REFLECT" ? 1 : 0;
  for (std::int64_t axis = 0; axis < input.rank(); ++axis) {
    Require(std::max(margins.before[axis], margins.after[axis]) <= input.shape[axis] - skipped,
            "a margin is wider than the input");
  }
  return Build(input.dtype, margins.Around(input.shape), [&](Index index) {
    for (std::size_t axis = 0; axis < index.size(); ++axis) {
      const std::int64_t at = index[axis] - margins.before[axis], size = input.shape[axis];
      index[axis] = at < 0 ? -at - 1 + skipped : at < size ? at : 2 * size - at - 1 - skipped;
    }
    return input.At(index);
  });
}

// Each element of the gradient goes back to the place from which MirrorPad copied it.
Array MirrorPadGrad(const Call& call) {
  const Shape shape = MarginsOf(call[1], call[0].rank()).Around(call[0].shape, -1);
  const Array origins = ResultOf("MirrorPad", {{"mode", StringAttr(call.node.String("mode"))}},
                                 {OwnOffsets(shape), call[1]})[0];
  return MergeElements(MergeRule::kAdd, Filled(call[0].dtype, shape, {}), call[0],
                       Integers(origins));
}

Array BroadcastTo(const Call& call) {
  const Shape shape = IntegerVector(call[1]);
  Require(BroadcastShape(call[0].shape, shape) == shape, "the input is larger than the result");
  return Build(call[0].dtype, shape,
               [&](const Index& index) { return call[0].BroadcastAt(index); });
}

Array PadResult(const Call& call) { return Pad(call[0], call[1], {}); }

Array PadV2Result(const Call& call) { return Pad(call[0], call[1], Scalar(call[2])); }

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

void TileCases(CaseSet& cases) {
  cases.Add({EdgeData({9}), Vector({2})});
  cases.Add({Data({2, 1, 3}), Vector({2, 3, 1})});
  cases.Add({Data({2, 1, 1, 2, 1, 1, 1, 2}), Vector({1, 2, 1, 1, 1, 1, 2, 2})});
  cases.Add({Data({}), Vector({})});
  cases.Add({Data({2, 2}), Vector({0, 1})});
  cases.Add({Data({2}), Vector({-1})});
}

void PadCases(CaseSet& cases) {
  for (std::vector<Input>& inputs :
       std::vector<std::vector<Input>>{{EdgeData({19}), Matrix(2, {1, 2})},
                                       {Data({2, 1, 3}), Matrix(2, {0, 1, 0, 0, 2, 1})},
                                       {Data({0, 2}), Matrix(2, {1, 0, 0, 0})},
                                       {Data({2}), Matrix(2, {-1, 0})}}) {
    inputs.resize(cases.node().op->input_arg_size(), Data({}));
    cases.Add(inputs);
  }
}

void MirrorPadCases(CaseSet& cases) {
  for (const char* mode : {"REFLECT", "SYMMETRIC"}) {
    cases.Add({EdgeData({19}), Matrix(2, {3, 2})}, {{"mode", mode}});
    cases.Add({Data({2, 3}), Matrix(2, {1, 0, 2, 1})}, {{"mode", mode}});
    cases.Add({Data({3}), Matrix(2, {3, 0})}, {{"mode", mode}});
  }
}

void MirrorPadGradCases(CaseSet& cases) {
  for (const char* mode : {"REFLECT", "SYMMETRIC"}) {
    const Attrs attrs{{"mode", mode}};
    cases.Add({Data({kShort}), Matrix(2, {17, 19})}, attrs);
    cases.Add({EdgeData({kShort}), Matrix(2, {17, 19})}, attrs);
    cases.Add({Data({3, 7, 2}), Matrix(2, {1, 0, 2, 2, 0, 0})}, attrs);
    cases.Add({Data({2, 3}), Matrix(2, {0, 0, 0, 0})}, attrs);
    cases.Add({Data({6}), Matrix(2, {3, 0})}, attrs);
    cases.Add({Data({3}), Matrix(2, {2, 2})}, attrs);
  }
  // An axis folds at most three elements into one, so the longest sums come from the most axes.
  for (const judge::Real term : {1.0L, kInexactTerm})
    cases.Add({Constant(Shape(5, 3), term), Constant({5, 2}, 1)}, {{"mode", "SYMMETRIC"}});
}

void BroadcastToCases(CaseSet& cases) {
  cases.Add({EdgeData({19}), Vector({2, 19})});
  cases.Add({Data({2, 1, 3, 1}), Vector({2, 2, 2, 3, 4})});
  cases.Add({Data({}), Vector({kShort})});
  cases.Add({Data({2, 3}), Vector({2, 3})});
  cases.Add({Data({1, 3}), Vector({0, 3})});
  cases.Add({Data({2, 3}), Vector({1, 3})});
  cases.Add({Data({2, 3}), Vector({3})});
  cases.Add({Data({2}), Vector({4})});
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs PadOps() {
  return {
      {"Pad", Takes(kData, kIndices).MayTake(kData).Gives(kData), kAnyValue, ShapeOfPad, RunPad,
       inputs::PadCases, Judged(judge::PadResult)},
      {"PadV2", Takes(kData, kIndices, kData).Gives(kData), kAnyValue, ShapeOfPad, RunPad,
       inputs::PadCases, Judged(judge::PadV2Result)},
      {"MirrorPad", Takes(kData, kIndices).Gives(kData), kAnyValue, ShapeOfMirrorPad, RunMirrorPad,
       inputs::MirrorPadCases, Judged(judge::MirrorPad)},
      {"Tile", Takes(kData, kIndices).Gives(kData), kAnyValue, ShapeOfTile, RunTile,
       inputs::TileCases, Judged(judge::Tile)},
      {"MirrorPadGrad", Takes(kData, kIndices).Gives(kData), kArithmetic, ShapeOfMirrorPadGrad,
       RunMirrorPadGrad, inputs::MirrorPadGradCases, ByLaw(judge::MirrorPadGrad)},
      {"BroadcastTo", Takes(kData, kIndices).Gives(kData), kAnyValue, ShapeOfBroadcastTo,
       RunBroadcastTo, inputs::BroadcastToCases, Judged(judge::BroadcastTo)},
  };
}

}  // namespace opcompat::kernels
