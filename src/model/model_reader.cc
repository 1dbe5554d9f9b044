#include <algorithm>
#include <span>
#include <unordered_map>
#include <utility>

#include "base/file.h"
#include "model/call_graph.h"
#include "model/edge_reader.h"
#include "model/model.h"
#include "model/node.h"
#include "model/structure_reader.h"
#include "model/wire.h"

namespace opcompat {
namespace {

// The line numbers of the nodes that are still to be read. Empty for a binary file.
struct PendingLines {
  std::span<const int> nodes{}, body_nodes{};
};

int TakeLine(std::span<const int>& lines) {
  if (lines.empty()) return 0;
  return std::exchange(lines, lines.subspan(1)).front();
}

// Reads one node at a time and keeps each distinct form once.
class GraphReader {
 public:
  explicit GraphReader(PendingLines& lines) : lines_(lines) {}

  void ReadMetaGraph(std::string_view bytes) {
    for (WireFields fields(bytes); const std::optional<WireField> field = fields.Next();) {
      if (field->Is(pb::MetaGraphDef::kMetaInfoDefFieldNumber)) MergeWire(field->payload, info_);
      if (field->Is(pb::MetaGraphDef::kGraphDefFieldNumber)) ReadGraph(field->payload);
      if (field->Is(pb::MetaGraphDef::kObjectGraphDefFieldNumber)) ReadObjects(field->payload);
    }
  }

  void ReadGraph(std::string_view bytes) {
    for (WireFields fields(bytes); const std::optional<WireField> field = fields.Next();) {
      if (field->Is(pb::GraphDef::kNodeFieldNumber)) {
        ReadNode(field->payload, TakeLine(lines_.nodes), graph_scope_);
      } else if (field->Is(pb::GraphDef::kLibraryFieldNumber)) {
        ReadLibrary(field->payload);
      } else if (field->Is(pb::GraphDef::kVersionsFieldNumber)) {
        MergeWire(field->payload, graph_.versions);
        NoteForeign(graph_.versions.opcompat_foreign(), {});
      } else if (field->Is(pb::GraphDef::kOpcompatForeignFieldNumber)) {
        pb::GraphDef holder;
        MergeWire(field->whole, holder);
        NoteForeign(holder.opcompat_foreign(), {});
      }
    }
  }

  Graph Finish() && {
    bodies_.front() = std::move(graph_scope_).Close();
    LinkBodies(bodies_, entry_points_, graph_);
    graph_.tensorflow_version = info_.tensorflow_version();
    std::vector<OpEntry> ops;
    for (const pb::OpDef& op : info_.stripped_op_list().op()) ops.push_back(MakeOpEntry(op, {}));
    graph_.own_ops = Registry("", std::move(ops));
    return std::move(graph_);
  }

 private:
  struct Scope {
    Body body{};
    EdgeReader edges{};
    StructureReader structure{};
    std::unordered_map<const NodeForm*, std::size_t> positions{};

    Body Close() && {
      body.edges = std::move(edges).Finish();
      body.structure_faults = std::move(structure).Finish();
      return std::move(body);
    }
  };

  // The functions of a SavedModel's objects can be called without a node that refers to them.
  void ReadObjects(std::string_view bytes) {
    pb::SavedObjectGraph objects;
    MergeWire(bytes, objects);
    for (const auto& function : objects.concrete_functions())
      entry_points_.push_back(function.key());
  }

  void ReadLibrary(std::string_view bytes) {
    for (WireFields fields(bytes); const std::optional<WireField> field = fields.Next();) {
      if (field->Is(pb::FunctionDefLibrary::kFunctionFieldNumber)) ReadFunction(field->payload);
    }
  }

  void ReadFunction(std::string_view bytes) {
    pb::OpDef signature;
    for (WireFields fields(bytes); const std::optional<WireField> field = fields.Next();) {
      if (field->Is(pb::FunctionDef::kSignatureFieldNumber)) MergeWire(field->payload, signature);
    }
    Scope scope{.body = {.function = signature.name()},
                .edges = EdgeReader(signature),
                .structure = StructureReader(signature)};
    for (WireFields fields(bytes); const std::optional<WireField> field = fields.Next();) {
      if (field->Is(pb::FunctionDef::kNodeDefFieldNumber)) {
        ReadNode(field->payload, TakeLine(lines_.body_nodes), scope);
      } else if (field->Is(pb::FunctionDef::kRetFieldNumber)) {
        pb::FunctionDef::NameEntry result;
        MergeWire(field->payload, result);
        scope.edges.AddResult(result.key(), result.value());
        scope.structure.AddResult(result.key(), result.value());
      }
    }
    graph_.functions.emplace(scope.body.function, std::move(signature));
    bodies_.push_back(std::move(scope).Close());
  }

  void ReadNode(std::string_view bytes, int line, Scope& scope) {
    ParseNode(bytes, node_);
    ++graph_.node_count;
    const NodeTally one{1, node_.name(), scope.body.function, line};
    NoteForeign(node_.opcompat_foreign(), one);
    scope.structure.AddNode(node_, line);
    const std::shared_ptr<const NodeForm>& form = FormOfNode(scope);
    std::vector<Use>& uses = scope.body.uses;
    const auto [position, is_new] = scope.positions.try_emplace(form.get(), uses.size());
    if (is_new) uses.push_back({.form = form});
    uses[position->second].nodes.Add(one);
    scope.edges.AddNode(node_, form, one);
  }

  const std::shared_ptr<const NodeForm>& FormOfNode(const Scope& scope) {
    NodeForm form;
    for (const std::string& input : node_.input()) {
      if (IsControlInput(input)) continue;
      if (scope.edges.StandsForList(input)) {
        form.has_list_input = true;
      } else {
        ++form.input_count;
      }
    }
    const pb::AttrValue* skips = FindNodeAttr(node_, "_disable_call_shape_inference");
    form.skips_call_shape_inference = skips != nullptr && skips->b();
    form.node.set_op(node_.op());
    for (pb::AttrEntry& attr : *node_.mutable_attr()) {
      if (IsInternalName(attr.key())) continue;
      const bool is_weight = attr.value().has_tensor() && node_.op() == "Const";
      if (is_weight) attr.mutable_value()->mutable_tensor()->Clear();
      *form.node.add_attr() = std::move(attr);
    }
    std::shared_ptr<const NodeForm>& shared =
        forms_[fmt::format("{} {:d}{:d}{}", form.input_count, form.has_list_input,
                           form.skips_call_shape_inference, form.node.SerializeAsString())];
    if (shared == nullptr) shared = std::make_shared<NodeForm>(std::move(form));
    return shared;
  }

  void NoteForeign(const google::protobuf::RepeatedPtrField<pb::ForeignField>& fields,
                   const NodeTally& nodes) {
    for (const pb::ForeignField& field : fields) graph_.foreign_fields[field.name()].Add(nodes);
  }

  PendingLines& lines_;
  Graph graph_;
  pb::MetaInfoDef info_;
  Scope graph_scope_;
  // The first body is reserved for the main graph.
  std::vector<Body> bodies_{1};
  std::vector<std::string> entry_points_;
  std::unordered_map<std::string, std::shared_ptr<const NodeForm>> forms_;
  pb::NodeDef node_;
};

}  // namespace

Model ReadModel(const ModelFile& file) {
  const google::protobuf::Descriptor* kind = file.kind->GetDescriptor();
  Model model{.label = DisplayPath(file.path), .kind = std::string(kind->name())};
  PendingLines lines{file.outline.node_lines, file.outline.body_node_lines};
  const auto add_graph = [&](std::string_view bytes) {
    GraphReader reader(lines);
    kind == pb::GraphDef::descriptor() ? reader.ReadGraph(bytes) : reader.ReadMetaGraph(bytes);
    model.graphs.push_back(std::move(reader).Finish());
  };
  try {
    if (kind != pb::SavedModel::descriptor()) {
      add_graph(file.bytes);
    } else {
      for (WireFields fields(file.bytes); const std::optional<WireField> field = fields.Next();) {
        if (field->Is(pb::SavedModel::kMetaGraphsFieldNumber)) add_graph(field->payload);
      }
    }
  } catch (const MalformedWire& error) {
    throw Error("{}: this {} is {}", model.label, model.kind, error.what());
  }
  const bool has_nodes =
      std::ranges::any_of(model.graphs, [](const Graph& graph) { return graph.node_count > 0; });
  if (!has_nodes && kind != pb::GraphDef::descriptor()) {
    throw Error("{}: this {} holds no graph", model.label, model.kind);
  }
  return model;
}

}  // namespace opcompat
