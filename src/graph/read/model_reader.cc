#include <algorithm>
#include <span>
#include <utility>

#include "base/file.h"
#include "graph/file/wire.h"
#include "graph/graph.h"
#include "graph/node_def.h"
#include "graph/read/body_linker.h"
#include "graph/read/form_table.h"
#include "graph/read/meta_graph.h"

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

// Returns the content of every field with that number, in all of `messages`. Protobuf merges a
// message that is given several times.
std::vector<std::string_view> PayloadsOf(const std::vector<std::string_view>& messages,
                                         int number) {
  std::vector<std::string_view> payloads;
  for (const std::string_view message : messages)
    std::ranges::copy(AllPayloads(message, number), back_inserter(payloads));
  return payloads;
}

class GraphReader {
 public:
  GraphReader(Graph& graph, PendingLines& lines) : graph_(graph), forms_(graph), lines_(lines) {}

  void Read(bool is_meta_graph) {
    std::vector<std::string_view> defs{graph_.bytes};
    if (is_meta_graph) defs = PayloadsOf(defs, pb::MetaGraphDef::kGraphDefFieldNumber);
    const std::vector<std::string_view> functions =
        PayloadsOf(PayloadsOf(defs, pb::GraphDef::kLibraryFieldNumber),
                   pb::FunctionDefLibrary::kFunctionFieldNumber);
    graph_.bodies.resize(functions.size() + 1);
    BodyLinker main(graph_.bodies.front());
    ReadNodes(PayloadsOf(defs, pb::GraphDef::kNodeFieldNumber), lines_.nodes, main,
              graph_.bodies.front());
    int position = 0;
    for (const std::string_view function : functions) ReadFunction(function, ++position);
    forms_.LinkFunctions();
    for (const std::string_view def : defs) ReadOtherFields(def);
    NoteForeign(graph_.versions.opcompat_foreign(), {});
    if (is_meta_graph) ReadMetaGraph(main, graph_);
  }

 private:
  void ReadOtherFields(std::string_view def) {
    for (WireFields fields(def); const std::optional<WireField> field = fields.Next();) {
      if (field->Is(pb::GraphDef::kVersionsFieldNumber)) {
        MergeWire(field->payload, graph_.versions);
      } else if (field->Is(pb::GraphDef::kOpcompatForeignFieldNumber)) {
        pb::GraphDef holder;
        MergeWire(field->whole, holder);
        NoteForeign(holder.opcompat_foreign(), {});
      }
    }
  }

  void ReadFunction(std::string_view bytes, int position) {
    Body& body = graph_.bodies[position];
    body.bytes = bytes;
    for (WireFields fields(bytes); const std::optional<WireField> field = fields.Next();) {
      if (!field->Is(pb::FunctionDef::kNodeDefFieldNumber)) MergeWire(field->whole, body.def);
    }
    graph_.functions.emplace(body.name(), position);
    BodyLinker linker(body);
    ReadNodes(PayloadsOf({bytes}, pb::FunctionDef::kNodeDefFieldNumber), lines_.body_nodes, linker,
              body);
  }

  void ReadNodes(const std::vector<std::string_view>& nodes, std::span<const int>& lines,
                 BodyLinker& linker, Body& body) {
    body.nodes.reserve(nodes.size());
    for (const std::string_view bytes : nodes) {
      ParseNode(bytes, node_);
      const int line = TakeLine(lines);
      if (!node_.opcompat_foreign().empty()) {
        NoteForeign(node_.opcompat_foreign(), {node_.name(), body.name(), line, 1});
      }
      // The import does not check colocations inside functions.
      if (!body.is_function()) ReadColocations(static_cast<int>(body.nodes.size()), linker);
      body.nodes.push_back({.name = LastPayload(bytes, pb::NodeDef::kNameFieldNumber),
                            .bytes = bytes,
                            .form = forms_.Intern(node_, linker),
                            .line = line});
    }
    linker.Link();
  }

  void ReadColocations(int position, BodyLinker& linker) const {
    constexpr std::string_view kPrefix = "loc:@";
    const pb::AttrValue* groups = FindNodeAttr(node_, "_class");
    if (groups == nullptr) return;
    for (const std::string_view group : groups->list().s()) {
      if (group.starts_with(kPrefix)) linker.AddColocation(position, group.substr(kPrefix.size()));
    }
  }

  void NoteForeign(const google::protobuf::RepeatedPtrField<pb::ForeignField>& fields,
                   const Graph::ForeignUse& use) {
    for (const pb::ForeignField& field : fields) {
      Graph::ForeignUse& known = graph_.foreign_fields[field.name()];
      if (known.count == 0) {
        known = use;
      } else {
        known.count += use.count;
      }
    }
  }

  Graph& graph_;
  FormTable forms_;
  PendingLines& lines_;
  pb::NodeDef node_;
};

bool HasNodes(const Graph& graph) {
  return std::ranges::any_of(graph.bodies, [](const Body& body) { return !body.nodes.empty(); });
}

}  // namespace

Model ReadModel(ModelFile file) {
  const std::string kind(file.kind->GetDescriptor()->name());
  const bool has_meta_graphs = file.kind != &pb::GraphDef::default_instance();
  Model model{.label = DisplayPath(file.path)};
  model.file = std::make_unique<ModelFile>(std::move(file));
  PendingLines lines{model.file->outline.node_lines, model.file->outline.body_node_lines};
  try {
    std::vector<std::string_view> graphs{model.file->bytes};
    if (model.IsSavedModel()) graphs = PayloadsOf(graphs, pb::SavedModel::kMetaGraphsFieldNumber);
    model.graphs.reserve(graphs.size());
    for (const std::string_view bytes : graphs) {
      Graph& graph = model.graphs.emplace_back();
      graph.bytes = bytes;
      GraphReader(graph, lines).Read(has_meta_graphs);
    }
  } catch (const MalformedWire& error) {
    throw Error("{}: this {} is {}", model.label, kind, error.what());
  }
  if (has_meta_graphs && std::ranges::none_of(model.graphs, HasNodes)) {
    throw Error("{}: this {} holds no graph", model.label, kind);
  }
  return model;
}

}  // namespace opcompat
