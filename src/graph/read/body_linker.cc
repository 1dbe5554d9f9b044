#include "graph/read/body_linker.h"

#include <algorithm>
#include <utility>

#include "graph/file/wire.h"
#include "graph/node_def.h"
#include "graph/read/node_order.h"
#include "graph/tensor_name.h"

namespace opcompat {
namespace {

constexpr std::string_view kMissingInput = "an input from a missing node";

int PositionIn(const std::unordered_map<std::string_view, int>& positions, std::string_view name) {
  const auto found = positions.find(name);
  return found == positions.end() ? kNowhere : found->second;
}

}  // namespace

BodyLinker::BodyLinker(Body& body) : body_(body) {
  const ArgList& args = body.signature().input_arg();
  for (int arg = 0; arg < args.size(); ++arg) args_.emplace(args[arg].name(), arg);
}

bool BodyLinker::StandsForList(std::string_view input) const {
  if (!body_.is_function()) return false;
  const TensorName name = ParseTensorName(input, true);
  if (name.index || name.overflows) return false;
  if (!name.output.empty()) return true;
  const int arg = PositionIn(args_, name.node);
  return arg != kNowhere && IsListArg(body_.signature().input_arg(arg));
}

void BodyLinker::AddColocation(int node, std::string_view other) {
  colocations_.emplace_back(node, other);
}

int BodyLinker::FindNode(std::string_view name) const { return PositionIn(nodes_, name); }

void BodyLinker::Note(std::string_view kind, std::string_view example, int node) {
  const std::size_t known =
      std::ranges::find(body_.faults, kind, &StructureFault::kind) - body_.faults.begin();
  if (known == body_.faults.size()) {
    body_.faults.push_back({kind, std::string(example), node});
    last_counted_.push_back(kNowhere);
  }
  if (node != kNowhere && std::exchange(last_counted_[known], node) != node) {
    ++body_.faults[known].count;
  }
}

void BodyLinker::IndexNames() {
  nodes_.reserve(body_.nodes.size());
  int position = 0;
  for (const Node& node : body_.nodes) {
    if (!IsValidNodeName(node.name, body_.is_function())) {
      Note("an ill-formed node name", "", position);
    }
    if (args_.contains(node.name) || !nodes_.emplace(node.name, position).second) {
      Note("a repeated node name", "", position);
    }
    ++position;
  }
}

TensorSource BodyLinker::Resolve(std::string_view text, int reader) {
  const TensorName name = ParseTensorName(text, body_.is_function());
  TensorSource source{.text = text,
                      .output = name.output,
                      .index = name.index.value_or(0),
                      .is_list = StandsForList(text)};
  const int arg = name.output.empty() ? PositionIn(args_, name.node) : kNowhere;
  if (name.overflows) {
    Note("an output index that is too large", text, reader);
  } else if (arg != kNowhere && source.index > 0 && !IsListArg(body_.signature().input_arg(arg))) {
    Note("an index into a function's input that is one tensor", text, reader);
  } else if (arg != kNowhere) {
    source.arg = arg;
  } else if (name.is_control || (body_.is_function() && name.output.empty())) {
    Note("a function's tensor that is neither its input nor 'node:output:index'", text, reader);
  } else {
    source.node = FindNode(name.node);
    if (source.node != kNowhere) return source;
    Note(reader == kNowhere ? "a function's result from a missing node" : kMissingInput, name.node,
         reader);
  }
  return source;
}

void BodyLinker::LinkInputs(int position) {
  Node& node = body_.nodes[position];
  node.inputs.reserve(node.form->input_count);
  bool follows_control = false;
  for (WireFields fields(node.bytes); const std::optional<WireField> field = fields.Next();) {
    if (!field->Is(pb::NodeDef::kInputFieldNumber)) continue;
    const TensorName name = ParseTensorName(field->payload, body_.is_function());
    if (!name.is_control) {
      if (follows_control) Note("a control input before a data input", "", position);
      node.inputs.push_back(Resolve(field->payload, position));
      continue;
    }
    follows_control = true;
    if (const int source = FindNode(name.node); source != kNowhere) {
      node.controls.push_back(source);
    } else if (!args_.contains(name.node)) {
      Note(kMissingInput, name.node, position);
    }
  }
}

void BodyLinker::LinkResults() {
  using Entry = pb::FunctionDef::NameEntry;
  std::unordered_map<std::string_view, std::string_view> returned;
  for (WireFields fields(body_.bytes); const std::optional<WireField> field = fields.Next();) {
    if (!field->Is(pb::FunctionDef::kRetFieldNumber)) continue;
    returned[LastPayload(field->payload, Entry::kKeyFieldNumber)] =
        LastPayload(field->payload, Entry::kValueFieldNumber);
  }
  for (const pb::ArgDef& output : body_.signature().output_arg()) {
    const auto text = returned.find(output.name());
    if (text == returned.end()) Note("a function's output with no result", output.name(), kNowhere);
    body_.results.push_back(text == returned.end() ? TensorSource()
                                                   : Resolve(text->second, kNowhere));
  }
}

void BodyLinker::Sort() {
  const NodeOrder order = OrderNodes(body_.nodes);
  if (order.on_cycle != kNowhere) Note("a cycle of nodes", "", order.on_cycle);
  if (std::ranges::is_sorted(order.positions)) return;
  std::vector<int> moved_to(body_.nodes.size());
  int next = 0;
  for (const int position : order.positions) moved_to[position] = next++;
  const auto follow = [&](int& position) {
    if (position != kNowhere) position = moved_to[position];
  };
  for (Node& node : body_.nodes) {
    for (TensorSource& input : node.inputs) follow(input.node);
    for (int& control : node.controls) follow(control);
  }
  for (TensorSource& result : body_.results) follow(result.node);
  for (StructureFault& fault : body_.faults) follow(fault.node);
  for (auto& [name, position] : nodes_) follow(position);
  // Swapping needs no second vector of nodes.
  for (int position = 0; position < next; ++position) {
    while (moved_to[position] != position) {
      const int place = moved_to[position];
      std::swap(body_.nodes[position], body_.nodes[place]);
      std::swap(moved_to[position], moved_to[place]);
    }
  }
}

void BodyLinker::Link() {
  IndexNames();
  for (int position = 0; std::cmp_less(position, body_.nodes.size()); ++position) {
    LinkInputs(position);
  }
  for (const auto& [node, other] : colocations_) {
    if (FindNode(other) == kNowhere) Note("a colocation with a missing node", other, node);
  }
  LinkResults();
  Sort();
}

}  // namespace opcompat
