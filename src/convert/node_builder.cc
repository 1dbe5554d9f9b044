#include "convert/node_builder.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "graph/new_node.h"
#include "graph/node_def.h"
#include "kernels/call.h"
#include "kernels/inputs/values.h"
#include "kernels/shapes/infer_node.h"
#include "registry/attr_value.h"
#include "registry/dtype.h"

namespace opcompat {
namespace {

constexpr std::size_t kDeepestRewrite = 8;

// Sets the attrs that the inputs decide, and declines if the inputs do not fit the op.
void BindInputs(OpNode& node, const Values& inputs) {
  InferListLength(node, inputs.size());
  const std::vector<const pb::ArgDef*> args = FlatInputArgs(node);
  for (std::size_t i = 0; i < std::min(args.size(), inputs.size()); ++i) {
    if (!args[i]->type_attr().empty()) node.attrs[args[i]->type_attr()] = TypeAttr(inputs[i].dtype);
  }
  if (!std::ranges::equal(node.InputDtypes(), inputs, {}, {}, &Value::dtype)) {
    throw Declined("{} does not take inputs of these dtypes", node.op->name());
  }
}

KnownTensors KnownOf(const Values& values) {
  KnownTensors known;
  known.reserve(values.size());
  for (const Value& value : values) known.push_back(value.known);
  return known;
}

bool AreOneTensor(const Value& a, const Value& b) {
  if (a.source != nullptr && b.source != nullptr) return a.source->text == b.source->text;
  return a.source == b.source && a.node == b.node && a.index == b.index;
}

bool HasFloats(const Values& values) {
  return std::ranges::any_of(
      values, [](const Value& value) { return FloatLayoutOf(value.dtype).has_value(); });
}

void RemoveUnusedNodes(Subgraph& subgraph) {
  std::vector<NewNode>& nodes = subgraph.nodes;
  std::vector<bool> is_used(nodes.size());
  const auto use = [&](const Values& values) {
    for (const Value& value : values) {
      if (value.source == nullptr) is_used[value.node] = true;
    }
  };
  use(subgraph.outputs);
  if (subgraph.EndsInEffect()) is_used.back() = true;
  for (std::size_t node = nodes.size(); node-- > 0;) {
    if (is_used[node]) use(nodes[node].inputs);
  }
  std::vector<int> moved_to(nodes.size());
  const auto follow = [&](Values& values) {
    for (Value& value : values) {
      if (value.source == nullptr) value.node = moved_to[value.node];
    }
  };
  int kept = 0;
  for (int node = 0; node < std::ssize(nodes); ++node) {
    if (!is_used[node]) continue;
    follow(nodes[node].inputs);
    moved_to[node] = kept;
    std::swap(nodes[kept++], nodes[node]);
  }
  nodes.resize(kept);
  follow(subgraph.outputs);
}

Declined Unavailable(const OpNode& node, const Misfit& misfit) {
  const pb::AttrValue* value = node.Find(misfit.attr);
  const std::string with =
      value == nullptr ? "" : fmt::format(" with {} = {}", misfit.attr, DescribeAttrValue(*value));
  return Declined("its rewrite needs {}{}, which the target {}", node.op->name(), with,
                  misfit.is_certain ? "does not take" : "may not take");
}

}  // namespace

Subgraph NodeBuilder::Replace(const OldNode& node, const Misfit& misfit,
                              const std::vector<const Rewrite*>& rewrites) && {
  subgraph_.outputs = ApplyFirst(node, misfit, rewrites);
  RemoveUnusedNodes(subgraph_);
  return std::move(subgraph_);
}

// The reason that is kept is the last one given, since a rewrite that is not meant for the node
// gives none.
Values NodeBuilder::ApplyFirst(const OldNode& node, const Misfit& misfit,
                               const std::vector<const Rewrite*>& rewrites) {
  std::string reason = "there is no rewrite for it";
  for (const Rewrite* rewrite : rewrites) {
    if (attempts_.size() == kDeepestRewrite || IsBeingTried(*rewrite, node)) continue;
    const std::size_t nodes = subgraph_.nodes.size(), applied = subgraph_.rewrites.size();
    const Exactness exactness = subgraph_.exactness;
    const OldNode unread = node;
    attempts_.push_back({rewrite, &node, &misfit});
    try {
      Values outputs = Apply(*rewrite, unread);
      attempts_.pop_back();
      return outputs;
    } catch (const Error& error) {
      if (*error.what() != '\0') reason = error.what();
    } catch (const std::out_of_range&) {
      reason = "its rewrite needs an output that older ops do not have";
    }
    attempts_.pop_back();
    subgraph_.nodes.resize(nodes);
    subgraph_.rewrites.resize(applied);
    subgraph_.exactness = exactness;
  }
  throw Declined("{}", reason);
}

Values NodeBuilder::Apply(const Rewrite& rewrite, const OldNode& node) {
  subgraph_.rewrites.push_back(&rewrite);
  Values outputs = rewrite.build(node, *this);
  node.RequireAllAttrsRead();
  std::vector<pb::DataType> dtypes = node.node().OutputDtypes();
  if (attempts_.size() == 1 && outputs.size() < std::min(dtypes.size(), around_.read_outputs)) {
    throw Declined("output {} is used, and older ops do not have it", around_.read_outputs - 1);
  }
  dtypes.resize(std::min(dtypes.size(), outputs.size()));
  DeclineUnless(std::ranges::equal(dtypes, outputs, {}, {}, &Value::dtype),
                "older ops give results of another dtype");
  if (HasFloats(node.inputs()) || HasFloats(outputs)) {
    subgraph_.exactness = std::max(subgraph_.exactness, rewrite.exactness);
  }
  return outputs;
}

bool NodeBuilder::IsBeingTried(const Rewrite& rewrite, const OldNode& node) const {
  const auto same_attr = [](const auto& a, const auto& b) {
    return a.first == b.first && AttrValuesEqual(a.second, b.second);
  };
  return std::ranges::any_of(attempts_, [&](const Attempt& attempt) {
    return attempt.rewrite == &rewrite && attempt.node->op() == node.op() &&
           std::ranges::equal(attempt.node->node().attrs, node.node().attrs, same_attr);
  });
}

std::optional<std::pair<OldNode, int>> NodeBuilder::MakerOf(const Value& value) const {
  if (value.source == nullptr || !around_.maker_of) return std::nullopt;
  return around_.maker_of(*value.source);
}

const pb::OpDef& NodeBuilder::SignatureOf(std::string_view op) const {
  const pb::OpDef* signature = around_.find_op(op);
  if (signature == nullptr) throw Declined("its rewrite needs {}, which is unknown", op);
  return *signature;
}

Value NodeBuilder::Add(std::string_view op, Values inputs, AttrMap attrs) {
  return AddAll(op, std::move(inputs), std::move(attrs)).at(0);
}

Values NodeBuilder::AddAll(std::string_view op, Values inputs, AttrMap attrs) {
  OpNode node{&SignatureOf(op), std::move(attrs)};
  BindInputs(node, inputs);
  node.attrs = AttrsWithDefaults(node);
  return Place(std::move(node), std::move(inputs));
}

Values NodeBuilder::AddLike(const OldNode& model, std::string_view op, Values inputs,
                            AttrMap attrs) {
  for (const auto& given : attrs) model.Ignore(given.first);
  for (const pb::AttrDef& attr : SignatureOf(op).attr()) {
    if (model.Has(attr.name())) attrs.emplace(attr.name(), model.Attr(attr.name()));
  }
  return AddAll(op, std::move(inputs), std::move(attrs));
}

Values NodeBuilder::Place(OpNode node, Values inputs) {
  pb::NodeDef def;
  def.set_op(node.op->name());
  SetNodeAttrs(def, node.attrs);
  ShapedNode shaped{def, KnownOf(inputs)};
  shaped.has_equal_inputs = inputs.size() == 2 && AreOneTensor(inputs[0], inputs[1]);
  NodeShapes shapes = InferNode(ShapeStage::kRun, node, shaped.inputs);
  DeclineUnless(shapes.refusal.empty(), "the shapes of its inputs do not fit");
  shapes.outputs.resize(node.OutputDtypes().size());
  if (CanBeFolded(node, inputs, shapes.outputs)) return {Constant(*shapes.outputs[0].value)};
  if (!shapes.outputs.empty()) shaped.output = shapes.outputs[0].shape;

  const auto default_of = [&](const std::string& name) {
    const pb::AttrDef* attr = FindAttr(*node.op, name);
    return attr != nullptr && attr->has_default_value() ? &attr->default_value() : nullptr;
  };
  FormFit fit =
      destination_.FitOf(def, around_.site, {default_of}, Destination::IgnoredAttrs::kDrop);
  if (!destination_.IsListed(def.op())) fit.misfit.emplace();
  if (!fit.misfit) fit.misfit = destination_.FindExceededLimit(shaped, around_.site);
  if (!fit.misfit) {
    for (const std::string& name : fit.attrs.defaults) node.attrs.erase(name);
    for (const std::string& name : fit.attrs.inert) node.attrs.erase(name);
    return Append(std::move(node), std::move(inputs), std::move(shapes.outputs));
  }
  try {
    Values outputs =
        ApplyFirst({node, std::move(inputs)}, *fit.misfit, RewritesFor(def.op(), *fit.misfit));
    // The op's own shape function may know more than those of the nodes that replace it.
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      if (shapes.outputs[i].shape) outputs[i].known = shapes.outputs[i];
    }
    return outputs;
  } catch (const Declined&) {
    throw Unavailable(node, *fit.misfit);
  }
}

// The model's own constants are not folded, since a caller may feed other values to them.
bool NodeBuilder::CanBeFolded(const OpNode& node, const Values& inputs,
                              const KnownTensors& known) const {
  if (known.size() != 1 || !known[0].value) return false;
  const std::string& op = node.op->name();
  return op == "Shape" || op == "Size" || op == "Rank" ||
         std::ranges::all_of(inputs, [&](const Value& input) {
           return input.source == nullptr && subgraph_.nodes[input.node].inputs.empty();
         });
}

Values NodeBuilder::Append(OpNode node, Values inputs, KnownTensors known) {
  Values outputs;
  for (const pb::DataType dtype : node.OutputDtypes()) {
    const int index = static_cast<int>(outputs.size());
    outputs.push_back(
        {dtype, std::move(known[index]), nullptr, static_cast<int>(subgraph_.nodes.size()), index});
  }
  subgraph_.nodes.push_back({std::move(node), std::move(inputs)});
  return outputs;
}

Value NodeBuilder::Constant(Tensor value) {
  OpNode node{&SignatureOf("Const"),
              {{"dtype", TypeAttr(value.dtype)}, {"value", TensorAttr(value)}}};
  KnownTensor known{.shape = value.shape};
  if (IsSmallConstant(value.dtype, value.shape)) known = KnownConstant(std::move(value));
  return Append(std::move(node), {}, {std::move(known)}).front();
}

Value NodeBuilder::Scalar(pb::DataType dtype, long double number) {
  std::optional<Tensor> value = inputs::TensorWith(dtype, {}, {number});
  if (!value) throw Declined("{} cannot hold {}", DtypeShortName(dtype), number);
  return Constant(*std::move(value));
}

Value NodeBuilder::Text(std::string text) {
  return Constant({.dtype = pb::DT_STRING, .strings = {std::move(text)}});
}

Value NodeBuilder::Ints(const std::vector<std::int64_t>& numbers) {
  std::optional<Tensor> value =
      inputs::TensorWith(pb::DT_INT32, {std::ssize(numbers)}, {numbers.begin(), numbers.end()});
  DeclineUnless(value.has_value(), "a size does not fit in int32");
  return Constant(*std::move(value));
}

}  // namespace opcompat
