#include <fmt/format.h>

#include <algorithm>

#include "graph/node_def.h"
#include "kernels/core/integers.h"
#include "model/limits/kernel_limits.h"
#include "registry/dtype.h"

namespace opcompat {
namespace {

Support IsDilated(const ShapedNode& node) {
  return YesIf(HasFeature(node, {.feature = KernelCheck::Feature::kDilated, .attr = "dilations"}));
}

Support LetsDeviceChooseAlgorithm(const ShapedNode& node) {
  const auto algorithm = node.Input(3).value;
  return YesIf(algorithm && algorithm->dtype == pb::DT_INT32 &&
               kernels::IndicesIn(*algorithm) == kernels::Indices{3});
}

// The graph optimizer turns x * x into Square, whether or not that takes the dtype.
Support SquaresUnusualInteger(const ShapedNode& node) {
  return YesIf(node.has_equal_inputs &&
               HasDtypeAmong(node, "T",
                             {pb::DT_INT8, pb::DT_INT16, pb::DT_UINT8, pb::DT_UINT16, pb::DT_UINT32,
                              pb::DT_UINT64}));
}

Support GathersStringsInBatches(const ShapedNode& node) {
  const pb::AttrValue* batch_axes = FindNodeAttr(node.def, "batch_dims");
  return YesIf(batch_axes != nullptr && batch_axes->i() != 0 &&
               HasDtypeAmong(node, "Tparams", {pb::DT_STRING}));
}

Support HasIndicesOfHighRank(const ShapedNode& node) {
  const kernels::MaybeShape indices = node.Input(node.inputs.size() - 1).shape;
  return YesIf(indices && indices->size() > 2);
}

Support HasBatchesOfOtherShapes(const ShapedNode& node) {
  const kernels::MaybeShape a = node.Input(0).shape, b = node.Input(1).shape;
  if (!a || !b || a->size() < 2 || b->size() < 2) return Support::kNo;
  const auto batch_of = [](const Shape& shape) {
    return kernels::Head(shape, std::ssize(shape) - 2);
  };
  return YesIf(!kernels::AreCompatible(batch_of(*a), batch_of(*b)) ||
               std::ranges::count(batch_of(*a), 1) != std::ranges::count(batch_of(*b), 1));
}

Support HasOnlySpatialSizes(const ShapedNode& node) {
  return YesIf(node.Input(0).shape == Shape{2});
}

Support AveragesNarrowIntegers(const ShapedNode& node) {
  return YesIf(HasDtypeAmong(node, "T", {pb::DT_INT8, pb::DT_INT16, pb::DT_UINT8, pb::DT_UINT16}));
}

// Every release from 1.14 up to `last` has the limit, and `lifted` does not.
LimitedReleases UpTo(VersionNumber last, VersionNumber lifted) {
  return {.last = last, .lifted = lifted};
}

KernelLimit RefusedDtype(std::string_view ops, std::string_view attr, pb::DataType dtype,
                         const LimitedReleases& releases) {
  return {.ops = ops,
          .feature = fmt::format("{} = {}", attr, DtypeShortName(dtype)),
          .workaround = "cast to a dtype that the kernel runs",
          .is_exceeded_by =
              [attr, dtype](const ShapedNode& node) {
                return YesIf(HasDtypeAmong(node, attr, {dtype}));
              },
          .releases = releases,
          .dtype_attr = attr};
}

KernelLimit RefusedLowering(std::string_view ops, const LoaderSet& loaders) {
  return {.ops = ops,
          .feature = "the demand to be lowered",
          .workaround = "remove the attr _lower_using_switch_merge",
          .is_exceeded_by = [](const ShapedNode& node) { return YesIf(node.asks_for_lowering); },
          .releases = UpTo({1, 14, 0}, {2, 4, 0}),
          .loaders = loaders};
}

}  // namespace

std::vector<KernelLimit> OldKernelLimits() {
  const LimitedReleases only_1_14 = UpTo({1, 14, 0}, {2, 4, 0});
  return {
      RefusedDtype("Tile", "T", pb::DT_UINT16, {}),
      RefusedDtype("Tile", "T", pb::DT_UINT32, only_1_14),
      RefusedDtype("Tile", "T", pb::DT_UINT64, only_1_14),
      RefusedDtype("TensorScatterUpdate", "T", pb::DT_STRING, only_1_14),
      RefusedDtype("LessEqual", "T", pb::DT_BFLOAT16, only_1_14),
      {"GatherV2", "batches of strings", "gather from the flattened batches",
       GathersStringsInBatches, only_1_14},
      {"RaggedGather", "indices of more than 2 dimensions", "flatten the indices",
       HasIndicesOfHighRank, only_1_14},
      // It crashes whenever it can reuse the memory of its input.
      {"TensorStridedSliceUpdate", "an input that is computed", "use TensorScatterUpdate",
       [](const ShapedNode&) { return Support::kYes; }, only_1_14},
      {"MatrixTriangularSolve", "batches that are broadcast", "broadcast them first",
       HasBatchesOfOtherShapes, only_1_14},
      {"Conv2DBackpropInput", "two sizes in place of four", "give all four sizes",
       HasOnlySpatialSizes, only_1_14},
      {"Mean", "the overflow of its sum in 8 or 16 bits", "cast to int32 first",
       AveragesNarrowIntegers, only_1_14, false, true, "T"},
      RefusedLowering("Case", LoaderSet::All()),
      RefusedLowering("StatelessIf StatelessWhile", {Loader::kPython}),
      {"StatelessRandomNormalV2 StatelessRandomUniformFullIntV2 StatelessRandomUniformIntV2 "
       "StatelessRandomUniformV2 StatelessTruncatedNormalV2",
       "an algorithm that the device chooses", "pass alg='philox'", LetsDeviceChooseAlgorithm,
       UpTo({2, 6, 0}, {2, 7, 0})},
      {"Mul", "the square of an integer that is neither int32 nor int64", "cast to int64 first",
       SquaresUnusualInteger, UpTo({2, 7, 0}, {2, 8, 0}), false, false, "T"},
      // From 2.10 on it is refused, which the releases' records say.
      {"DepthwiseConv2dNative", "dilation", "express the dilation with SpaceToBatchND", IsDilated,
       UpTo({2, 9, 0}, {2, 10, 0}), true, true},
  };
}

}  // namespace opcompat
