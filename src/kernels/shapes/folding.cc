#include "kernels/shapes/folding.h"

#include <algorithm>
#include <numeric>
#include <set>
#include <utility>

#include "kernels/core/integers.h"
#include "kernels/kernels.h"
#include "kernels/shapes/history.h"

namespace opcompat::kernels {
namespace {

using OpNames = std::set<std::string_view>;

// Each output is the input at the same position.
const OpNames kCopyingOps = {"Identity", "PreventGradient", "Snapshot", "StopGradient"};
// These copy too, but the import does not always read through them.
const OpNames kForwardingOps = {"EnsureShape", "Enter", "GuaranteeConst", "IdentityN"};

// The ops that graphs compute sizes with. Their kernels give the same bits as TensorFlow's.
const OpNames kFoldedOps = {"Abs",          "Add",
                            "AddN",         "AddV2",
                            "All",          "Any",
                            "Cast",         "Ceil",
                            "Concat",       "ConcatV2",
                            "Div",          "Equal",
                            "ExpandDims",   "Fill",
                            "Floor",        "FloorDiv",
                            "FloorMod",     "Gather",
                            "GatherV2",     "Greater",
                            "GreaterEqual", "InvertPermutation",
                            "Less",         "LessEqual",
                            "ListDiff",     "LogicalAnd",
                            "LogicalNot",   "LogicalOr",
                            "Max",          "Maximum",
                            "Min",          "Minimum",
                            "Mul",          "Neg",
                            "NotEqual",     "OnesLike",
                            "Pack",         "Pad",
                            "Prod",         "Range",
                            "RealDiv",      "Reshape",
                            "ReverseV2",    "Select",
                            "SelectV2",     "Slice",
                            "Split",        "SplitV",
                            "Squeeze",      "StridedSlice",
                            "Sub",          "Sum",
                            "Tile",         "Transpose",
                            "Unpack",       "ZerosLike"};

// These only move the elements of their data inputs, so they can move unknown sizes too.
const OpNames kMovingOps = {"Cast", "Concat", "ConcatV2",     "Gather", "GatherV2",
                            "Pack", "Slice",  "StridedSlice", "Unpack"};

bool IsSizeDtype(pb::DataType dtype) { return dtype == pb::DT_INT32 || dtype == pb::DT_INT64; }

// Null if a value does not fit the dtype.
std::shared_ptr<const Tensor> SizesTensor(pb::DataType dtype, Shape shape, const Indices& values) {
  Tensor tensor = Tensor::Zeros(dtype, std::move(shape));
  const IntegerFormat format = IntegerFormatOf(dtype).value();
  for (std::int64_t i = 0; i < std::ssize(values); ++i) SetIntegerAt(tensor, format, i, values[i]);
  return IndicesIn(tensor) == values ? std::make_shared<const Tensor>(std::move(tensor)) : nullptr;
}

// For Shape and its kin, whose values come from shapes alone.
void ReadShapes(ShapeStage stage, const OpNode& node, const KnownTensors& inputs,
                KnownTensors& outputs) {
  const std::string& op = node.op->name();
  const std::vector<pb::DataType> dtypes = node.OutputDtypes();
  for (std::size_t i = 0; i < std::min(inputs.size(), outputs.size()); ++i) {
    const MaybeShape& shape = op == "VariableShape" ? inputs[i].contents : inputs[i].shape;
    if (!shape || !IsSizeDtype(dtypes[i])) continue;
    KnownTensor& output = outputs[i];
    if (op == "Rank") {
      output.value = SizesTensor(dtypes[i], {}, {RankOf(*shape)});
    } else if (op == "Size") {
      if (IsFullyKnown(shape)) output.value = SizesTensor(dtypes[i], {}, {ProductOf(*shape)});
    } else {
      output.sizes = shape;
      output.is_shape = op == "Shape";
      if (IsFullyKnown(shape) && (output.is_shape || stage == ShapeStage::kRun)) {
        output.value = SizesTensor(dtypes[i], {RankOf(*shape)}, *shape);
      }
    }
    if (output.value && stage == ShapeStage::kImport) {
      output.since = std::max(output.since, kReadsShapesAsValuesSince);
    }
  }
}

bool WouldBeSmall(const OpNode& node, const KnownTensors& outputs) {
  const std::vector<pb::DataType> dtypes = node.OutputDtypes();
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    if (!outputs[i].shape || !IsSmallConstant(dtypes[i], *outputs[i].shape)) return false;
  }
  return true;
}

void FoldConstants(const OpNode& node, const KnownTensors& inputs, KnownTensors& outputs) {
  // The results of ListDiff have unknown lengths, but are no longer than its input.
  if (node.op->name() != "ListDiff" && !WouldBeSmall(node, outputs)) return;
  OpCall call{node};
  for (const KnownTensor& input : inputs) call.inputs.push_back(*input.value);
  std::vector<Tensor> results = RunKernel(call);
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    outputs[i].value = std::make_shared<const Tensor>(std::move(results[i]));
  }
}

// Runs a moving op with -1 in place of each unknown size. Empty if too little is known for that.
std::vector<Tensor> MoveSizes(const OpNode& node, const KnownTensors& inputs) {
  const std::vector<const pb::ArgDef*> args = FlatInputArgs(node);
  const std::vector<pb::DataType> dtypes = node.InputDtypes();
  const pb::ArgDef* data_arg = node.op->name() == "Concat" ? args.back() : args.front();
  OpCall call{node};
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    std::shared_ptr<const Tensor> value = inputs[i].value;
    if (!value && args[i] == data_arg && IsSizeDtype(dtypes[i])) {
      const MaybeShape sizes = SizesIn(inputs[i]);
      if (sizes) value = SizesTensor(dtypes[i], {RankOf(*sizes)}, *sizes);
      if (inputs[i].shape == Shape{}) value = SizesTensor(dtypes[i], {}, {kUnknownSize});
    }
    if (!value) return {};
    call.inputs.push_back(*value);
  }
  return RunKernel(call);
}

// The import follows partly known sizes only through the plainest uses of a few ops. Returns the
// oldest GraphDef version that follows them through this node.
std::optional<int> ImportMovesSizesSince(const OpNode& node, const KnownTensors& inputs) {
  const std::string& op = node.op->name();
  if (op == "Pack" || op == "Concat" || op == "ConcatV2") return 0;
  if (op == "Cast") return kSlicesSizesSince;
  const auto one_size_since = inputs[0].is_shape ? std::optional(kReadsOneSizeSince) : std::nullopt;
  if (op == "Unpack") return node.Int("axis") == 0 ? one_size_since : std::nullopt;
  if (op != "StridedSlice" || node.Int("ellipsis_mask") != 0 || node.Int("new_axis_mask") != 0) {
    return std::nullopt;
  }
  const std::int64_t open_ends = node.Int("begin_mask") | node.Int("end_mask");
  const std::int64_t single = node.Int("shrink_axis_mask");
  if (single != 0) return single == 1 && open_ends == 0 ? one_size_since : std::nullopt;
  const bool is_forward = inputs[3].value && IndicesIn(*inputs[3].value) == Indices{1};
  return is_forward && (open_ends | 1) == 1 ? std::optional(kSlicesSizesSince) : std::nullopt;
}

void FoldSizes(ShapeStage stage, const OpNode& node, const KnownTensors& inputs,
               KnownTensors& outputs) {
  const std::vector<pb::DataType> dtypes = node.OutputDtypes();
  if (!std::ranges::all_of(dtypes, IsSizeDtype) || !WouldBeSmall(node, outputs)) return;
  const std::optional<int> since =
      stage == ShapeStage::kRun ? 0 : ImportMovesSizesSince(node, inputs);
  if (!since) return;
  const std::vector<Tensor> results = MoveSizes(node, inputs);
  for (std::size_t i = 0; i < results.size(); ++i) {
    Shape sizes = IndicesIn(results[i]);
    for (std::int64_t& size : sizes) size = std::max(size, kUnknownSize);
    KnownTensor& output = outputs[i];
    if (results[i].rank() > 1 || (!output.value && std::ranges::none_of(sizes, IsKnown))) continue;
    if (results[i].rank() == 1) output.sizes = sizes;
    if (output.value) continue;
    output.since = std::max(output.since, *since);
    if (IsFullyKnown(sizes) && (stage == ShapeStage::kRun || results[i].rank() == 0)) {
      output.value = std::make_shared<const Tensor>(results[i]);
    }
  }
}

void Fold(ShapeStage stage, const OpNode& node, const KnownTensors& inputs, KnownTensors& outputs) {
  const std::string& op = node.op->name();
  const bool is_run = stage == ShapeStage::kRun;
  if (op == "Shape" || op == "ShapeN" || op == "VariableShape" || op == "Rank" || op == "Size") {
    ReadShapes(stage, node, inputs, outputs);
  } else if (kCopyingOps.contains(op) || (is_run && kForwardingOps.contains(op))) {
    for (std::size_t i = 0; i < std::min(inputs.size(), outputs.size()); ++i) {
      outputs[i].value = inputs[i].value;
      if (is_run) outputs[i].sizes = inputs[i].sizes;
    }
  } else if (is_run && op == "Merge") {
    outputs[0] = std::accumulate(inputs.begin(), inputs.end(), inputs.at(0), Generalize);
  } else if (kFoldedOps.contains(op)) {
    const bool are_constants = std::ranges::all_of(
        inputs, [](const KnownTensor& input) { return input.value != nullptr; });
    if (are_constants) FoldConstants(node, inputs, outputs);
    // The import takes a negative size for an unknown one if it comes from Pack, even a constant.
    if (kMovingOps.contains(op) && !(are_constants && is_run))
      FoldSizes(stage, node, inputs, outputs);
  }
}

}  // namespace

void FoldValues(ShapeStage stage, const OpNode& node, const KnownTensors& inputs,
                KnownTensors& outputs) {
  try {
    Fold(stage, node, inputs, outputs);
  } catch (const Error&) {
    // A value that cannot be computed, such as a quotient by 0, stays unknown.
    return;
  }
}

}  // namespace opcompat::kernels
