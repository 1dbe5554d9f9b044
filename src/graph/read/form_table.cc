#include "graph/read/form_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "graph/node_def.h"

namespace opcompat {
namespace {

void CollectReferences(const pb::AttrValue& value, std::string_view attr, bool is_call,
                       std::vector<FunctionReference>& references) {
  const auto collect = [&](const pb::NameAttrList& function) {
    // The default of an optional func attr has an empty name.
    if (function.name().empty()) return;
    FunctionReference reference{.name = function.name(), .attr = attr, .is_call = is_call};
    for (const auto& binding : function.attr()) {
      reference.bindings.emplace(binding.first, &binding.second);
      CollectReferences(binding.second, attr, false, references);
    }
    references.push_back(std::move(reference));
  };
  if (value.has_func()) collect(value.func());
  for (const pb::NameAttrList& function : value.list().func()) collect(function);
}

}  // namespace

const NodeForm* FormTable::Intern(pb::NodeDef& node, const BodyLinker& linker) {
  NodeForm form{
      .skips_call_shape_inference = AttrOrEmpty(node, "_disable_call_shape_inference").b(),
      .must_compile = AttrOrEmpty(node, "_XlaMustCompile").b(),
      .asks_for_labelled_kernel = !AttrOrEmpty(node, "_kernel").s().empty()};
  for (const std::string& input : node.input()) {
    if (input.starts_with('^')) continue;
    if (linker.StandsForList(input)) {
      form.has_list_input = true;
    } else {
      ++form.input_count;
    }
  }
  form.node.set_op(node.op());
  form.node.set_device(node.device());
  for (pb::AttrEntry& attr : *node.mutable_attr()) {
    if (IsInternalName(attr.key())) continue;
    pb::AttrEntry& kept = *form.node.add_attr();
    if (attr.value().has_tensor() && node.op() == "Const") {
      kept.set_key(attr.key());
      kept.mutable_value()->mutable_tensor();
    } else {
      kept = std::move(attr);
    }
  }
  const NodeForm*& known =
      forms_[fmt::format("{} {:d}{:d}{:d}{:d}{}", form.input_count, form.has_list_input,
                         form.skips_call_shape_inference, form.must_compile,
                         form.asks_for_labelled_kernel, form.node.SerializeAsString())];
  if (known == nullptr) known = &graph_.forms.emplace_back(std::move(form));
  return known;
}

void FormTable::LinkFunctions() {
  for (NodeForm& form : graph_.forms) {
    const bool is_followed = !form.skips_call_shape_inference;
    for (const pb::AttrEntry& attr : form.node.attr()) {
      const bool is_call = is_followed && IsPartitionedCall(form.node) && attr.key() == "f";
      CollectReferences(attr.value(), attr.key(), is_call, form.references);
    }
    if (graph_.functions.contains(form.node.op())) {
      form.references.push_back({.name = form.node.op(), .is_call = is_followed});
      for (const pb::AttrEntry& attr : form.node.attr()) {
        form.references.back().bindings.emplace(attr.key(), &attr.value());
      }
    }
    for (FunctionReference& reference : form.references) {
      const auto function = graph_.functions.find(reference.name);
      if (function != graph_.functions.end()) reference.body = function->second;
    }
  }
}

}  // namespace opcompat
