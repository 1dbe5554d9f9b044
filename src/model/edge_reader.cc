#include "model/edge_reader.h"

#include <string_view>
#include <utility>

#include "base/text.h"
#include "model/node.h"

namespace opcompat {

EdgeReader::EdgeReader(const pb::OpDef& signature) : function_(signature.name()) {
  for (const pb::ArgDef& arg : signature.input_arg()) {
    if (IsListArg(arg)) list_args_.insert(arg.name());
    if (IsFixedTensor(arg)) args_.emplace(arg.name(), arg.type());
  }
  for (const pb::ArgDef& arg : signature.output_arg()) {
    if (IsFixedTensor(arg)) results_.emplace(arg.name(), arg.type());
  }
}

bool EdgeReader::StandsForList(const std::string& input) const {
  if (function_.empty()) return false;
  if (input.find(':') == std::string::npos) return list_args_.contains(input);
  return input.find_last_not_of("0123456789") != input.rfind(':');
}

void EdgeReader::AddNode(const pb::NodeDef& node, const std::shared_ptr<const NodeForm>& form,
                         const NodeTally& tally) {
  // An empty op name is how a port refers to the enclosing function, so such a node gets no edges.
  if (form->node.op().empty()) return;
  nodes_.try_emplace(node.name(), Source{form, tally.line});
  if (form->has_list_input) return;
  int position = 0;
  for (const std::string& input : node.input()) {
    if (IsControlInput(input)) continue;
    inputs_.push_back({input, {.to = {.form = form, .index = position++}, .nodes = tally}});
  }
}

void EdgeReader::AddResult(const std::string& output, const std::string& input) {
  const auto result = results_.find(output);
  if (result == results_.end()) return;
  inputs_.push_back({input, {.to = {.dtype = result->second, .arg = output}}});
}

bool EdgeReader::Connect(Input& input) const {
  const std::vector<std::string_view> parts = Split(input.name, ':');
  Port& from = input.edge.from;
  from.index = parts.size() > 1 ? ParseInteger<int>(parts.back()).value_or(-1) : 0;
  if (parts.empty() || from.index < 0) return false;
  const std::string name(parts.front());
  if (const auto arg = args_.find(name); arg != args_.end() && parts.size() < 3) {
    from = {.dtype = arg->second, .arg = name};
    return input.edge.to.form != nullptr;
  }
  const auto node = nodes_.find(name);
  if (node == nodes_.end() || (function_.empty() ? parts.size() > 2 : parts.size() != 3)) {
    return false;
  }
  from.form = node->second.form;
  if (!function_.empty()) from.arg = parts[1];
  if (input.edge.to.form == nullptr) input.edge.nodes = {1, name, function_, node->second.line};
  return true;
}

std::vector<Edge> EdgeReader::Finish() && {
  std::vector<Edge> edges;
  edges.reserve(inputs_.size());
  for (Input& input : inputs_) {
    if (Connect(input)) edges.push_back(std::move(input.edge));
  }
  return edges;
}

}  // namespace opcompat
