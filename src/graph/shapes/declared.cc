#include "graph/shapes/declared.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "graph/file/wire.h"
#include "graph/node_values.h"
#include "registry/attr_value.h"
#include "registry/op_def.h"
#include "registry/tensor_value.h"

namespace opcompat {
namespace {

// Enough for any small constant in any encoding.
constexpr std::size_t kLargestConstantRead = 2048;

// A tensor that packs its elements into bytes must have exactly as many as its shape needs.
void CheckPackedSize(const Node& node, pb::DataType dtype, const Shape& shape) {
  const std::string_view value =
      LastPayload(AttrEntryBytes(node, "value"), pb::AttrEntry::kValueFieldNumber);
  const std::int64_t bytes =
      std::ssize(LastPayload(LastPayload(value, pb::AttrValue::kTensorFieldNumber),
                             pb::TensorProto::kTensorContentFieldNumber));
  const auto width = static_cast<std::int64_t>(ElementSize(dtype));
  if (bytes == 0 || width == 0 || KindOf(dtype) == DtypeKind::kNarrowInt) return;
  const std::int64_t needed = kernels::MultiplySizes(kernels::ProductOf(shape), width);
  if (bytes != needed) {
    throw InvalidInput("a value of shape {} needs {} bytes, but has {}", DescribeShape(shape),
                       needed, bytes);
  }
}

KnownTensor ReadKnownConstant(ShapeStage stage, const Node& node) {
  const std::optional<NodeConstant> constant = ReadConstant(node, kLargestConstantRead);
  if (!constant || constant->tensor.tensor_shape().unknown_rank()) return {};
  const pb::DataType dtype = constant->tensor.dtype();
  const Shape shape = ShapeFromProto(constant->tensor.tensor_shape()).value();
  for (const std::int64_t size : shape) kernels::AtLeast(size, 0, "each size of a constant");
  if (stage == ShapeStage::kRun) CheckPackedSize(node, dtype, shape);
  if (constant->has_elements && IsSmallConstant(dtype, shape)) {
    if (const auto bytes = ElementBytes(constant->tensor, NumElements(shape))) {
      return KnownConstant({dtype, shape, {bytes->begin(), bytes->end()}});
    }
  }
  return {.shape = shape};
}

kernels::MaybeShape ShapeIfValid(const pb::TensorShapeProto& proto) {
  try {
    return ShapeFromProto(proto);
  } catch (const InvalidInput&) {
    return std::nullopt;
  }
}

template <typename Entries>
const pb::AttrValue::ListValue& ListIn(const Entries& attrs, std::string_view name) {
  const auto entry = std::ranges::find(attrs, name, &pb::AttrEntry::key);
  return (entry == attrs.end() ? pb::AttrValue::default_instance() : entry->value()).list();
}

void ApplyOutputShape(const pb::TensorShapeProto& proto, int index, NodeShapes& shapes) {
  KnownTensor& output = shapes.outputs[index];
  const kernels::MaybeShape declared = ShapeFromProto(proto);
  if (!kernels::AreCompatible(output.shape, declared)) {
    shapes.refused_since = output.since;
    throw InvalidInput("output {} has shape {}, not {}", index, kernels::Describe(output.shape),
                       kernels::Describe(declared));
  }
  output.shape = kernels::MergeShapes(output.shape, declared, "");
  // Every release reads the attr, so what follows from it alone is known to all.
  if (output.shape == declared && !output.contents && !output.value && !output.sizes) {
    output.since = 0;
  }
}

}  // namespace

NodeShapes InferConstant(ShapeStage stage, const Node& node) {
  try {
    return {.outputs = {ReadKnownConstant(stage, node)}};
  } catch (const InvalidInput& error) {
    return {.refusal = error.what()};
  }
}

KnownTensors DeclaredArgs(ShapeStage stage, const Body& function) {
  const ArgList& args = function.signature().input_arg();
  KnownTensors known(args.size());
  const auto& shapes = ListIn(function.def.attr(), "_input_shapes").shape();
  for (int arg = 0; arg < std::min(args.size(), shapes.size()); ++arg) {
    known[arg].shape = ShapeIfValid(shapes[arg]);
  }
  for (const auto& entry : function.def.arg_attr()) {
    const auto& own = ListIn(entry.value().attr(), "_output_shapes").shape();
    if (entry.key() < known.size() && !own.empty()) known[entry.key()].shape = ShapeIfValid(own[0]);
  }
  // For a variable, writers give either the shape of the handle or that of the value.
  for (int arg = 0; arg < args.size(); ++arg) {
    if (args[arg].type() != pb::DT_RESOURCE) continue;
    known[arg] = {};
    if (stage == ShapeStage::kRun && args[arg].handle_data_size() == 1) {
      known[arg].contents = ShapeIfValid(args[arg].handle_data(0).shape());
    }
  }
  return known;
}

void ApplyOutputShapes(const Node& node, NodeShapes& shapes) {
  const std::optional<pb::AttrValue> attr = ReadAttr(node, "_output_shapes");
  if (!attr || !attr->has_list() || FindTypeFault(*attr, "list(shape)")) return;
  const auto& declared = attr->list().shape();
  try {
    if (declared.size() < std::ssize(shapes.outputs)) {
      throw InvalidInput("the op has {}, not {}", Count(shapes.outputs.size(), "output"),
                         declared.size());
    }
    for (int index = 0; index < std::ssize(shapes.outputs); ++index) {
      ApplyOutputShape(declared[index], index, shapes);
    }
  } catch (const InvalidInput& error) {
    shapes.refusal = fmt::format("attr '_output_shapes' is wrong: {}", error.what());
    shapes.outputs.clear();
  }
}

}  // namespace opcompat
