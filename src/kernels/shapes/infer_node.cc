#include "kernels/shapes/infer_node.h"

#include <algorithm>

#include "kernels/kernels.h"
#include "kernels/shapes/folding.h"
#include "kernels/shapes/shape_table.h"
#include "registry/attr_value.h"
#include "registry/op_def.h"

namespace opcompat {
namespace kernels {
namespace {

// A dtype that the op does not allow still gets its shapes checked, as in a called function.
bool FitsItsOpDef(const OpNode& node, std::size_t input_count) {
  const auto is_valid = [&](const pb::AttrDef& attr) {
    const pb::AttrValue* value = node.Find(attr.name());
    if (value == nullptr) return false;
    const std::optional<ValueFault> fault = FindValueFault(*value, attr);
    return !fault || fault->kind == ValueFault::Kind::kDtypeNotAllowed;
  };
  if (!std::ranges::all_of(node.op->attr(), is_valid)) return false;
  try {
    FlatOutputArgs(node);
    return FlatInputArgs(node).size() == input_count;
  } catch (const InvalidInput&) {
    return false;
  }
}

bool IsEmptyTensor(const PartialInput& input) {
  return input.shape.dims && std::ranges::count(*input.shape.dims, 0) > 0;
}

// The outputs of the import's rule, or nothing if that refuses the inputs.
KnownTensors OutputsAtImport(const ShapeRow& row, const RuleContext& context) {
  try {
    return row.import.Apply(context);
  } catch (const InvalidInput&) {
    return KnownTensors(context.output_count());
  }
}

bool IsKernelStrict(const ShapeRow& row, const RuleContext& context) {
  if (!row.strict_within) return !row.is_lax;
  try {
    row.strict_within->Apply(context);
    return true;
  } catch (const InvalidInput&) {
    return false;
  }
}

Shapes KernelShapes(const RuleContext& context) { return context.AsKernel(); }

KnownTensors OutputsOfRun(const ShapeRow& row, const RuleContext& context,
                          const KnownTensors& inputs) {
  if (row.run) return row.run->Apply(context);
  if (KernelFamily(context.node().op->name()).empty()) return OutputsAtImport(row, context);
  KnownTensors outputs = ParsedRule{.function = KernelShapes}.Apply(context);
  // A kernel's shape function cannot see what handles hold, nor sizes that are partly known.
  const auto has_more = [](const KnownTensor& input) {
    return input.contents || (input.sizes && !input.value);
  };
  if (std::ranges::none_of(inputs, has_more)) return outputs;
  const KnownTensors at_import = OutputsAtImport(row, context);
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    if (!AreCompatible(outputs[i].shape, at_import[i].shape)) continue;
    outputs[i].shape = MergeShapes(outputs[i].shape, at_import[i].shape, "");
    outputs[i].contents = at_import[i].contents;
  }
  return outputs;
}

NodeShapes InferWithRow(ShapeStage stage, const ShapeRow& row, const RuleContext& context,
                        const KnownTensors& inputs) {
  int since = 0;
  for (const KnownTensor& input : inputs) since = std::max(since, input.since);
  NodeShapes result{.outputs = KnownTensors(context.output_count())};
  try {
    result.outputs = stage == ShapeStage::kImport ? row.import.Apply(context)
                                                  : OutputsOfRun(row, context, inputs);
  } catch (const MissingAttr&) {
    return result;
  } catch (const NoKernel&) {
    return result;
  } catch (const InvalidInput& error) {
    // Many of TensorFlow's kernels return early for an empty tensor, before they check anything.
    if (stage == ShapeStage::kRun && std::ranges::any_of(context.partial_inputs(), IsEmptyTensor)) {
      return result;
    }
    result.refusal = error.what();
    result.may_pass = stage == ShapeStage::kRun && !IsKernelStrict(row, context);
    result.refused_since =
        stage == ShapeStage::kRun ? row.kernel_refuses_since : std::max(since, row.refuses_since);
    return result;
  }
  if (stage == ShapeStage::kImport) {
    for (KnownTensor& output : result.outputs) output.since = std::max(since, row.infers_since);
  }
  FoldValues(stage, context.node(), inputs, result.outputs);
  return result;
}

}  // namespace
}  // namespace kernels

NodeShapes InferNode(ShapeStage stage, const OpNode& node, const KnownTensors& inputs,
                     int producer) {
  const kernels::ShapeRow* row = kernels::FindShapeRow(node.op->name());
  if (row == nullptr || !kernels::FitsItsOpDef(node, inputs.size())) return {};
  const std::vector<PartialInput> partial = kernels::KernelInputs(node, inputs);
  return kernels::InferWithRow(stage, *row, {node, inputs, partial, producer}, inputs);
}

}  // namespace opcompat
