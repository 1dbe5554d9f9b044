// Ops that make, reshape, join and split tensors.

#include <algorithm>

#include "kernels/shapes/shape_record.h"

namespace opcompat::kernels {
namespace {

// The product of the known sizes, and where the unknown ones are.
struct Volume {
  std::int64_t known = 1;
  std::vector<int> unknown_axes{};
};

Volume VolumeOf(const Shape& shape) {
  Volume volume;
  for (int axis = 0; axis < RankOf(shape); ++axis) {
    if (IsKnown(shape[axis])) volume.known = MultiplySizes(volume.known, shape[axis]);
    if (!IsKnown(shape[axis])) volume.unknown_axes.push_back(axis);
  }
  return volume;
}

Shapes ReshapeAtImport(const RuleContext& context) {
  MaybeShape shape = context.SizesAt(1);
  if (!shape || !context.shape(0)) return {shape};
  const Volume from = VolumeOf(*context.shape(0));
  const Volume to = VolumeOf(*shape);
  if (from.unknown_axes.size() + to.unknown_axes.size() > 1) return {shape};
  const auto is_multiple = [](std::int64_t a, std::int64_t b) { return b == 0 || a % b == 0; };
  const bool fits = !to.unknown_axes.empty()     ? is_multiple(from.known, to.known)
                    : !from.unknown_axes.empty() ? is_multiple(to.known, from.known)
                                                 : from.known == to.known;
  if (!fits) {
    throw InvalidInput("shape {} cannot be reshaped to {}", Describe(context.shape(0)),
                       Describe(shape));
  }
  if (!to.unknown_axes.empty() && to.known != 0)
    (*shape)[to.unknown_axes[0]] = from.known / to.known;
  return {shape};
}

Shapes ReshapeAtRun(const RuleContext& context) {
  return context.value(1) != nullptr ? context.AsKernel() : ReshapeAtImport(context);
}

Shapes BroadcastToAtImport(const RuleContext& context) {
  const MaybeShape target = context.SizesAt(1);
  if (!target) return {};
  Shape stretched = context.WithRankAtMost(0, RankOf(*target)).value_or(Shape{});
  for (std::int64_t& size : stretched) size = size > 1 ? size : kUnknownSize;
  stretched = Chain(*UnknownDims(RankOf(*target) - RankOf(stretched)), stretched);
  if (!AreCompatible(stretched, target)) {
    throw InvalidInput("shape {} does not broadcast to {}", Describe(context.shape(0)),
                       Describe(target));
  }
  return {MergeShapes(stretched, target, "")};
}

Shapes TileAtImport(const RuleContext& context) {
  MaybeShape shape = context.WithOneEntryAnAxis(1, context.shape(0));
  if (!shape) return {};
  const Shape multiples = context.SizesAt(1).value_or(*UnknownDims(RankOf(*shape)));
  for (int axis = 0; axis < RankOf(*shape); ++axis) {
    (*shape)[axis] = MultiplySizes((*shape)[axis], multiples[axis]);
  }
  return {shape};
}

Shapes FillAtImport(const RuleContext& context) {
  if (context.value(0) != nullptr) context.ShapeConstant(0);
  return {context.SizesAt(0)};
}

// Before 2.19, the import's count can overflow if the range is very wide.
Shapes RangeAtImport(const RuleContext& context) {
  constexpr std::int64_t kWide = 1 << 30;
  Shapes outputs = LikeKernel(context);
  for (const int input : {0, 1}) {
    if (context.value(input) == nullptr || !IsPlainInteger(context.value(input)->dtype)) continue;
    const std::int64_t end = context.ScalarConstant(input).value();
    if (end <= -kWide || end >= kWide) return {UnknownDims(1)};
  }
  return outputs;
}

// An axis that is named twice is left to the kernel.
Shapes TransposeAtImport(const RuleContext& context) {
  const MaybeShape& entries = context.shape(1);
  if (!context.shape(0) && (!IsFullyKnown(entries) || ProductOf(*entries) < 2)) return {};
  const Shape input = context.WithOneEntryAnAxis(1, context.shape(0)).value();
  std::optional<Indices> order = context.Constant(1);
  if (!order) return {UnknownDims(RankOf(input))};
  for (std::int64_t& axis : *order) axis = NormalizeAxis(axis, RankOf(input));
  return {Permuted(input, *order)};
}

Shapes PadAtImport(const RuleContext& context) {
  MaybeShape shape = context.WithOneEntryAnAxis(1, context.shape(0), true);
  const std::optional<Indices> paddings = context.Constant(1);
  if (!shape || !paddings) return {UnknownDims(shape ? RankOf(*shape) : kUnknownSize)};
  for (std::size_t i = 0; i < paddings->size(); ++i) {
    (*shape)[i / 2] = AddSizes((*shape)[i / 2], AtLeast((*paddings)[i], 0, "a padding"));
  }
  return {shape};
}

Shapes UnpadAtImport(const RuleContext& context) {
  if (!IsKnown(context.WithRank(1, 2)[0])) return {};
  Shape shape = context.WithOneEntryAnAxis(1, context.shape(0), true).value();
  const std::optional<Indices> paddings = context.Constant(1);
  if (!paddings) return {UnknownDims(RankOf(shape))};
  for (std::size_t i = 0; i < paddings->size(); ++i) {
    const std::int64_t padding = AtLeast((*paddings)[i], 0, "a padding");
    std::int64_t& size = shape[i / 2];
    if (IsKnown(size)) size = AtLeast(size - padding, 0, "a size without its padding");
  }
  return {shape};
}

Shapes ExpandDimsAtImport(const RuleContext& context) {
  const std::optional<Indices> axis = context.Constant(1);
  if (!axis) return {};
  if (axis->size() != 1) throw InvalidInput("{} must hold one value", context.Name(1));
  const MaybeShape& input = context.shape(0);
  if (!input) return {};
  return {WithAxis(*input, NormalizeAxis(axis->front(), RankOf(*input) + 1), 1)};
}

// Without the axis, the import infers only the rank.
Shapes ConcatAtImport(const RuleContext& context) {
  const MaybeShape shape = LikeKernel(context)[0];
  const int axis = context.node().op->name() == "Concat" ? 0 : context.input_count() - 1;
  return {shape && context.value(axis) == nullptr ? UnknownDims(RankOf(*shape)) : shape};
}

Shapes SplitVAtImport(const RuleContext& context) {
  const MaybeShape input = context.WithRankAtLeast(0, 1);
  if (!input) return {};
  if (context.value(2) == nullptr) {
    return Shapes(context.value(1) == nullptr ? context.output_count() : 0,
                  UnknownDims(RankOf(*input)));
  }
  std::vector<PartialInput> inputs = context.partial_inputs();
  if (context.value(1) == nullptr) {
    inputs[1] = {};
  } else if (RankOf(*context.shape(1)) != 1) {
    return {};
  }
  context.WithRank(2, 0);
  return context.AsKernel(inputs);
}

Shapes SplitAtImport(const RuleContext& context) {
  const MaybeShape& input = context.shape(1);
  if (!input) return {};
  if (context.value(0) == nullptr)
    return Shapes(context.output_count(), UnknownDims(RankOf(*input)));
  return context.AsKernel();
}

Shapes LengthOfShape(const RuleContext& context) {
  Shapes lengths;
  for (int input = 0; input < context.input_count(); ++input) {
    const MaybeShape& shape = context.shape(input);
    lengths.emplace_back(Shape{shape ? RankOf(*shape) : kUnknownSize});
  }
  return lengths;
}

Shapes ReverseSequenceAtImport(const RuleContext& context) {
  MaybeShape shape = context.shape(0);
  if (!shape) return {};
  const std::int64_t batch = AtLeast(context.node().Int("batch_dim"), 0, "attr 'batch_dim'");
  for (const std::int64_t axis : {batch, context.node().Int("seq_dim")}) {
    if (axis >= 0) NormalizeAxis(axis, RankOf(*shape));
  }
  (*shape)[batch] = MergeSizes((*shape)[batch], context.WithRank(1, 1)[0], "the batch sizes");
  return {shape};
}

Shapes ReverseV2AtImport(const RuleContext& context) {
  const MaybeShape shape = context.WithRankAtMost(0, 8);
  const std::optional<Indices> axes = context.Constant(1);
  if (shape && axes) MarkAxes(*axes, RankOf(*shape));
  return {shape};
}

Shapes OneHotAtImport(const RuleContext& context) {
  const std::int64_t axis = AtLeast(context.node().Int("axis"), -1, "attr 'axis'");
  const std::int64_t depth = context.SizeAt(1);
  const MaybeShape& indices = context.shape(0);
  if (!indices || axis > RankOf(*indices)) return {};
  return {WithAxis(*indices, NormalizeAxis(axis, RankOf(*indices) + 1), depth)};
}

}  // namespace

ShapeRecords ArrayShapes() {
  return {
      {"CheckNumerics DataFormatDimMap DataFormatVecPermute DeepCopy Identity InplaceAdd "
       "InplaceSub InplaceUpdate OnesLike PreventGradient Snapshot StopGradient ZerosLike",
       {"-> #0"}},
      {"GuaranteeConst RefIdentity", {"-> #0"}},
      {"ConcatOffset", {"-> #1"}},
      {"Rank Size", {"-> []"}},
      {"Shape ShapeN", {"", LengthOfShape}},
      {"BatchToSpace BatchToSpaceND DepthToSpace EnsureShape Pack "
       "SpaceToBatch SpaceToBatchND SpaceToDepth Squeeze Unpack",
       {"", LikeKernel}},
      {"BroadcastArgs", {"[?] [?]", OutputsOfKernel}},
      {"BroadcastGradientArgs", {"[?] [?] -> [?] [?]"}},
      {"BroadcastTo", {"", BroadcastToAtImport}},
      {"Concat", {"[]", ConcatAtImport}},
      {"ConcatV2", {"? []", ConcatAtImport}},
      {"Empty", {"~s -> s"}},
      {"ExpandDims", {"", ExpandDimsAtImport}},
      {"Fill", {"[?] []", FillAtImport}},
      {"InvertPermutation", {"[n] -> [n]"}},
      {"LinSpace", {"[] [] []", LikeKernel}},
      {"MirrorPad Pad PadV2", {"", PadAtImport}},
      {"MirrorPadGrad", {"", UnpadAtImport}},
      {"OneHot", {"", OneHotAtImport}},
      {"Range", {"", RangeAtImport}},
      {"Reshape", {"", ReshapeAtImport}, {{"", ReshapeAtRun}}},
      {"Reverse", {"? [?] -> #0", LikeKernel}},
      {"ReverseSequence", {"? [?]", ReverseSequenceAtImport}},
      {"ReverseV2", {"? [?]", ReverseV2AtImport}},
      {"Roll", {"[?,...] s s -> #0"}},
      {"Split", {"", SplitAtImport}},
      {"SplitV", {"", SplitVAtImport}},
      {"Tile", {"", TileAtImport}},
      {"ConjugateTranspose Transpose", {"", TransposeAtImport}},
  };
}

}  // namespace opcompat::kernels
