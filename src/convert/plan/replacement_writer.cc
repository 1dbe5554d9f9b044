#include "convert/plan/replacement_writer.h"

#include <algorithm>

#include "graph/file/wire.h"
#include "graph/new_node.h"
#include "graph/node_def.h"

namespace opcompat {
namespace {

// Returns the new node that has the subgraph's outputs as its own first ones, or kNowhere.
int HeadOf(const Subgraph& subgraph) {
  if (subgraph.EndsInEffect()) return static_cast<int>(subgraph.nodes.size()) - 1;
  const Values& outputs = subgraph.outputs;
  for (int index = 0; index < std::ssize(outputs); ++index) {
    const Value& output = outputs[index];
    if (output.source != nullptr || output.node != outputs[0].node || output.index != index) {
      return kNowhere;
    }
  }
  return outputs.empty() ? kNowhere : outputs[0].node;
}

// "y:0" for the first tensor of the arg y.
std::string ArgAndIndexOf(const std::vector<const pb::ArgDef*>& args, int flat) {
  return fmt::format("{}:{}", args[flat]->name(),
                     std::count(args.begin(), args.begin() + flat, args[flat]));
}

bool HasSwitchesOrFrames(const Body& body) {
  return std::ranges::any_of(body.nodes, [](const Node& node) {
    return node.op().ends_with("Switch") || node.op().ends_with("Enter");
  });
}

bool IsReadBy(const Subgraph& subgraph, const TensorSource& input) {
  const auto reads = [&](const Values& values) {
    return std::ranges::count(values, &input, &Value::source) > 0;
  };
  return reads(subgraph.outputs) || std::ranges::any_of(subgraph.nodes, reads, &NewNode::inputs);
}

// A node that passes on tensors of these dtypes.
pb::NodeDef CopyingNode(std::string name, const std::vector<pb::DataType>& dtypes) {
  pb::NodeDef node;
  node.set_name(std::move(name));
  node.set_op(dtypes.empty() ? "NoOp" : dtypes.size() == 1 ? "Identity" : "IdentityN");
  pb::AttrValue attr;
  for (const pb::DataType dtype : dtypes) attr.mutable_list()->add_type(dtype);
  if (!dtypes.empty()) SetNodeAttrs(node, {{"T", dtypes.size() == 1 ? TypeAttr(dtypes[0]) : attr}});
  return node;
}

// Gives `heir` what the node has besides its name, op, inputs, device and its op's attrs. The hints
// about its outputs are fitted to the number that the heir has.
void PassOnOtherFields(const Node& node, const NodeChange& change, int outputs, pb::NodeDef& heir) {
  pb::NodeDef rest;
  for (WireFields fields(node.bytes); const std::optional<WireField> field = fields.Next();) {
    if (field->number < pb::NodeDef::kAttrFieldNumber) continue;
    if (field->Is(pb::NodeDef::kAttrFieldNumber)) {
      const std::string_view name = LastPayload(field->payload, pb::AttrEntry::kKeyFieldNumber);
      const bool is_dropped = name == change.replacement->rewrites.front()->dropped_attr ||
                              (name == kMustCompileAttr && change.drops_demand);
      if (!IsInternalName(name) || is_dropped) continue;
    }
    MergeWire(field->whole, rest);
  }
  if (outputs != std::ssize(change.old_outputs)) {
    rest.clear_experimental_type();
    for (pb::AttrEntry& attr : *rest.mutable_attr()) {
      if (attr.key() != "_output_shapes") continue;
      auto& shapes = *attr.mutable_value()->mutable_list()->mutable_shape();
      while (shapes.size() > outputs) shapes.RemoveLast();
      while (shapes.size() < outputs) shapes.Add()->set_unknown_rank(true);
    }
  }
  heir.MergeFrom(rest);
}

}  // namespace

ReplacementWriter::ReplacementWriter(const Body& body, const BodyPlan& plan)
    : body_(body), plan_(plan) {
  const auto is_replaced = [](const NodeChange& change) { return change.replacement != nullptr; };
  if (std::ranges::none_of(plan.nodes, is_replaced)) return;
  for (const Node& node : body.nodes) old_names_.insert(node.name);
  for (const pb::ArgDef& arg : body.signature().input_arg()) old_names_.insert(arg.name());
  has_frames_ = HasSwitchesOrFrames(body);
}

std::string ReplacementWriter::TextOf(const TensorSource& source) const {
  const NodeChange* change = source.node == kNowhere ? nullptr : &plan_.nodes[source.node];
  if (!body_.is_function() || change == nullptr || !change->replacement) {
    return std::string(source.text);
  }
  const int flat = FlatIndexOf(change->old_outputs, source.output, source.index);
  if (flat >= std::ssize(change->replacement->outputs)) return std::string(source.text);
  const int head = HeadOf(*change->replacement);
  const std::string_view name = body_.nodes[source.node].name;
  return head == kNowhere ? fmt::format("{}:output:{}", name, flat)
                          : OutputOf(name, change->replacement->nodes[head].node, flat);
}

std::string ReplacementWriter::OutputOf(std::string_view name, const OpNode& node,
                                        int index) const {
  if (body_.is_function()) {
    return fmt::format("{}:{}", name, ArgAndIndexOf(FlatOutputArgs(node), index));
  }
  return index == 0 ? std::string(name) : fmt::format("{}:{}", name, index);
}

std::string ReplacementWriter::NewName(const Node& node, std::string_view op) {
  const std::string stem = fmt::format("{}/{}", node.name, op);
  for (int& number = next_numbers_[stem];; ++number) {
    std::string name = number == 0 ? stem : fmt::format("{}_{}", stem, number);
    if (!old_names_.contains(name) && new_names_.insert(name).second) return name;
  }
}

// An input that the replacement does not read may still lead to a side effect.
std::vector<std::string> ReplacementWriter::ControlsForUnreadInputs(
    const Node& node, const Subgraph& subgraph) const {
  std::vector<std::string> controls;
  for (const TensorSource& input : node.inputs) {
    if (input.node == kNowhere || IsReadBy(subgraph, input)) continue;
    const Node& maker = body_.nodes[input.node];
    if (maker.op() != "Const" || !maker.controls.empty()) {
      controls.push_back(fmt::format("^{}", maker.name));
    }
  }
  return controls;
}

// In a loop or a branch of TensorFlow 1, a node runs in the frame of its inputs, and only if they
// are alive. A control input from a copy of each passes both on.
std::vector<pb::NodeDef> ReplacementWriter::GateFor(const Node& node, const NodeChange& change) {
  std::vector<pb::NodeDef> copies;
  for (const TensorSource& input : node.inputs) {
    copies.push_back(CopyingNode(NewName(node, "Identity"), {change.input_dtypes[copies.size()]}));
    copies.back().add_input(TextOf(input));
  }
  return copies;
}

// The controls go to each node that no other new node precedes. A constant needs none, except to
// put it in a frame.
void ReplacementWriter::AddControls(const Node& node, const NodeChange& change,
                                    std::vector<pb::NodeDef>& added) {
  const Subgraph& subgraph = *change.replacement;
  const auto is_read = [&](const TensorSource& input) { return IsReadBy(subgraph, input); };
  const bool needs_gate =
      has_frames_ && (added.size() > 1 || !std::ranges::all_of(node.inputs, is_read));
  const std::vector<pb::NodeDef> gate =
      needs_gate ? GateFor(node, change) : std::vector<pb::NodeDef>();
  std::set<std::string> controls;
  for (const std::string_view input : AllPayloads(node.bytes, pb::NodeDef::kInputFieldNumber)) {
    if (input.starts_with('^')) controls.emplace(input);
  }
  for (const pb::NodeDef& copy : gate) controls.insert("^" + copy.name());
  if (!needs_gate) {
    for (std::string& control : ControlsForUnreadInputs(node, subgraph))
      controls.insert(std::move(control));
  }
  const auto is_exempt = [&](std::size_t at) {
    return !needs_gate && at + 1 < added.size() && added[at].op() == "Const";
  };
  const auto precedes = [&](const Value& input) {
    return input.source == nullptr && !is_exempt(input.node);
  };
  for (std::size_t at = 0; at < added.size(); ++at) {
    const Values& inputs =
        at < subgraph.nodes.size() ? subgraph.nodes[at].inputs : subgraph.outputs;
    if (is_exempt(at) || std::ranges::any_of(inputs, precedes)) continue;
    for (const std::string& control : controls) added[at].add_input(control);
  }
  added.insert(added.begin(), gate.begin(), gate.end());
}

std::vector<pb::NodeDef> ReplacementWriter::NodesFor(const Node& node, const NodeChange& change) {
  const Subgraph& subgraph = *change.replacement;
  const int head = HeadOf(subgraph);
  std::vector<pb::NodeDef> added;
  const auto add = [&](pb::NodeDef def, const Values& inputs) {
    for (const Value& input : inputs) {
      def.add_input(
          input.source != nullptr
              ? TextOf(*input.source)
              : OutputOf(added[input.node].name(), subgraph.nodes[input.node].node, input.index));
    }
    if (!change.drops_pin) def.set_device(node.form->node.device());
    added.push_back(std::move(def));
  };
  for (const NewNode& planned : subgraph.nodes) {
    pb::NodeDef def;
    def.set_op(planned.node.op->name());
    def.set_name(std::ssize(added) == head ? std::string(node.name) : NewName(node, def.op()));
    SetNodeAttrs(def, planned.node.attrs);
    add(std::move(def), planned.inputs);
  }
  std::vector<pb::DataType> dtypes;
  if (head == kNowhere) {
    for (const Value& output : subgraph.outputs) dtypes.push_back(output.dtype);
    add(CopyingNode(std::string(node.name), dtypes), subgraph.outputs);
  } else {
    dtypes = subgraph.nodes[head].node.OutputDtypes();
  }
  PassOnOtherFields(node, change, static_cast<int>(dtypes.size()), added.back());
  AddControls(node, change, added);
  return added;
}

}  // namespace opcompat
