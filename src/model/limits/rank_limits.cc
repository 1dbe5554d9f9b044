#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "graph/node_def.h"
#include "kernels/core/integers.h"
#include "model/limits/kernel_limits.h"

namespace opcompat {
namespace {

using kernels::MaybeShape;

// The number of dimensions that a kernel has to handle.
struct HandledRank {
  // Whatever a run is given.
  std::int64_t least = 0;
  // If unknown sizes are above 1, and the node takes no shortcut.
  std::int64_t likely = 0;
};

using RankCounter = HandledRank (*)(const ShapedNode&);

std::int64_t KnownRank(const MaybeShape& shape) { return shape ? std::ssize(*shape) : 0; }

// Neighbouring axes along which the same side is repeated, or neither, count as one.
HandledRank BroadcastRank(const MaybeShape& a, const MaybeShape& b) {
  if (!a || !b) return {};
  const auto size_from_end = [](const Shape& shape, std::size_t axis) -> std::int64_t {
    return axis < shape.size() ? shape[shape.size() - 1 - axis] : 1;
  };
  HandledRank rank;
  // Which sides have size 1. An axis along which both do is passed over.
  constexpr std::pair kBoth(true, true);
  std::pair last = kBoth, last_known = kBoth;
  for (std::size_t axis = 0; axis < std::max(a->size(), b->size()); ++axis) {
    const std::int64_t x = size_from_end(*a, axis), y = size_from_end(*b, axis);
    const std::pair ones(x == 1, y == 1);
    if (ones == kBoth) continue;
    if (std::exchange(last, ones) != ones) ++rank.likely;
    if (x > 0 && y > 0 && std::exchange(last_known, ones) != ones) ++rank.least;
  }
  return rank;
}

HandledRank RankOfBinaryOp(const ShapedNode& node) {
  return BroadcastRank(node.Input(0).shape, node.Input(1).shape);
}

HandledRank RankOfBroadcastTo(const ShapedNode& node) {
  return BroadcastRank(node.Input(0).shape, node.output);
}

HandledRank RankOfFirstInput(const ShapedNode& node) {
  const std::int64_t rank = KnownRank(node.Input(0).shape);
  return {rank, rank};
}

// Whether two shapes of one rank are known to differ in an axis from `first` on.
bool DifferFromAxis(const MaybeShape& a, const MaybeShape& b, std::size_t first) {
  if (!a || !b || a->size() != b->size()) return false;
  for (std::size_t axis = first; axis < a->size(); ++axis) {
    if ((*a)[axis] > 0 && (*b)[axis] > 0 && (*a)[axis] != (*b)[axis]) return true;
  }
  return false;
}

// SelectV2 merges no axes, but has shortcuts for inputs that need no broadcasting.
HandledRank RankOfSelect(const ShapedNode& node) {
  const bool broadcasts = std::ranges::any_of(node.inputs, [&](const KnownTensor& input) {
    return DifferFromAxis(input.shape, node.output, 0);
  });
  return {broadcasts ? KnownRank(node.output) : 0, KnownRank(node.output)};
}

// A slice of the first axis alone may need no copy.
HandledRank RankOfSlice(const ShapedNode& node) {
  const MaybeShape input = node.Input(0).shape;
  const pb::AttrValue* new_axes = FindNodeAttr(node.def, "new_axis_mask");
  const bool copies =
      (new_axes == nullptr || new_axes->i() == 0) && DifferFromAxis(input, node.output, 1);
  return {copies ? KnownRank(input) : 0, KnownRank(input)};
}

// Whether each axis is padded. Empty if that is unknown.
std::vector<bool> PaddedAxes(const ShapedNode& node) {
  const auto value = node.Input(1).value;
  if (!value || (value->dtype != pb::DT_INT32 && value->dtype != pb::DT_INT64)) return {};
  const kernels::Indices amounts = kernels::IndicesIn(*value);
  std::vector<bool> is_padded;
  for (std::size_t i = 0; i + 1 < amounts.size(); i += 2) {
    is_padded.push_back(amounts[i] != 0 || amounts[i + 1] != 0);
  }
  return is_padded;
}

// The graph optimizer may remove a node that pads nothing.
HandledRank RankOfPadding(const ShapedNode& node) {
  const std::vector<bool> is_padded = PaddedAxes(node);
  const std::int64_t rank = KnownRank(node.Input(0).shape);
  return {std::find(is_padded.begin(), is_padded.end(), true) == is_padded.end() ? 0 : rank, rank};
}

// Neighbouring axes that are not padded count as one.
HandledRank MergedRankOfPadding(const ShapedNode& node) {
  const std::vector<bool> is_padded = PaddedAxes(node);
  if (is_padded.empty()) return {0, KnownRank(node.Input(0).shape)};
  std::int64_t rank = 1;
  for (std::size_t axis = 1; axis < is_padded.size(); ++axis) {
    if (is_padded[axis] || is_padded[axis - 1]) ++rank;
  }
  return {rank, rank};
}

template <std::size_t kIndicesInput>
HandledRank IndexedRank(const ShapedNode& node) {
  const MaybeShape indices = node.Input(kIndicesInput).shape;
  // A vector of indices may stand for that many indices of one axis.
  if (!indices || indices->size() < 2) return {};
  return {indices->back(), indices->back()};
}

// Kernels return early if there is nothing to compute.
bool HasEmptyTensor(const ShapedNode& node) {
  const auto is_empty = [](const MaybeShape& shape) {
    return shape && std::ranges::find(*shape, 0) != shape->end();
  };
  return is_empty(node.output) || is_empty(node.Input(0).shape);
}

KernelLimit AtMost(int most, std::string_view ops, RankCounter count,
                   const LimitedReleases& releases = {}, std::string_view what = "dimensions") {
  const auto is_exceeded_by = [most, count](const ShapedNode& node) {
    const HandledRank rank = count(node);
    if (rank.likely <= most || HasEmptyTensor(node)) return Support::kNo;
    return rank.least > most ? Support::kYes : Support::kUnknown;
  };
  return {ops, fmt::format("more than {} {}", most, what), "reshape its inputs to fewer dimensions",
          is_exceeded_by, releases};
}

}  // namespace

std::vector<KernelLimit> RankLimits() {
  const LimitedReleases old{.last = {1, 14, 0}, .lifted = VersionNumber{2, 4, 0}};
  constexpr std::string_view kBroadcast = "dimensions that are broadcast differently";
  return {
      AtMost(5,
             "Add AddV2 Atan2 BitwiseAnd BitwiseOr BitwiseXor Div DivNoNan Equal FloorDiv FloorMod "
             "Greater GreaterEqual LeftShift Less LessEqual LogicalAnd LogicalOr Maximum Minimum "
             "Mod Mul MulNoNan NotEqual Pow RealDiv RightShift SquaredDifference Sub TruncateDiv "
             "TruncateMod Xdivy Xlogy",
             RankOfBinaryOp, {}, kBroadcast),
      AtMost(5, "BroadcastTo", RankOfBroadcastTo, {}, kBroadcast),
      AtMost(5, "SelectV2", RankOfSelect, old),
      AtMost(8, "SelectV2", RankOfSelect),
      AtMost(5, "MirrorPad MirrorPadGrad", RankOfPadding),
      AtMost(6, "Pad PadV2", RankOfPadding, old),
      AtMost(8, "Pad PadV2", RankOfPadding),
      AtMost(6, "Pad PadV2", MergedRankOfPadding, {}, "dimensions that are padded separately"),
      AtMost(7, "Slice StridedSlice", RankOfSlice, old),
      AtMost(8, "Slice StridedSlice", RankOfSlice),
      AtMost(5, "ArgMax ArgMin Where", RankOfFirstInput, old),
      AtMost(7, "ArgMax ArgMin", RankOfFirstInput),
      AtMost(8, "Where", RankOfFirstInput),
      AtMost(5, "ReverseSequence", RankOfFirstInput),
      AtMost(5, "BiasAdd", RankOfFirstInput, {.last = {2, 6, 0}, .lifted = VersionNumber{2, 7, 0}}),
      AtMost(7, "ScatterNd", IndexedRank<0>, {}, "indexed dimensions"),
      AtMost(7, "GatherNd TensorScatterAdd TensorScatterUpdate", IndexedRank<1>, {},
             "indexed dimensions"),
  };
}

}  // namespace opcompat
