#include "convert/plan/body_editor.h"

#include <algorithm>

#include "convert/plan/replacement_writer.h"
#include "graph/file/wire.h"
#include "graph/new_node.h"
#include "graph/node_def.h"

namespace opcompat {
namespace {

class BodyEditor {
 public:
  BodyEditor(const Body& body, const BodyPlan& plan, FileEdits& edits, OpsInUse& in_use)
      : body_(body), plan_(plan), edits_(edits), in_use_(in_use), writer_(body, plan) {}

  void Run() {
    for (std::size_t position = 0; position < body_.nodes.size(); ++position) {
      const NodeChange& change = plan_.nodes[position];
      if (change.replacement) {
        Replace(body_.nodes[position], change);
      } else {
        Keep(body_.nodes[position], change);
      }
    }
    for (const TensorSource& result : body_.results) Follow(result);
  }

 private:
  void Keep(const Node& node, const NodeChange& change) {
    constexpr int kAttrs = pb::NodeDef::kAttrFieldNumber;
    std::vector<std::string> dropped;
    if (change.attrs != nullptr) {
      dropped = change.attrs->defaults;
      dropped.insert(dropped.end(), change.attrs->inert.begin(), change.attrs->inert.end());
      pb::NodeDef added;
      SetNodeAttrs(added, change.attrs->spelled_out);
      if (added.attr_size() > 0)
        edits_.additions.push_back({node.bytes, added.SerializeAsString()});
    }
    if (seen_.insert({node.form, change.attrs}).second) {
      std::set<std::string>& attrs = in_use_[node.op()];
      for (const pb::AttrEntry& attr : node.form->node.attr()) {
        if (std::ranges::count(dropped, attr.key()) == 0) attrs.insert(attr.key());
      }
    }
    if (change.drops_demand) dropped.emplace_back(kMustCompileAttr);
    for (const std::string& attr : dropped) DropAttr(node.bytes, kAttrs, attr, edits_);
    if (change.drops_pin) {
      for (const std::string_view device :
           AllPayloads(node.bytes, pb::NodeDef::kDeviceFieldNumber)) {
        edits_.edits.push_back({device});
      }
    }
    for (const TensorSource& input : node.inputs) Follow(input);
  }

  void Replace(const Node& node, const NodeChange& change) {
    ModelEdit& edit = edits_.edits.emplace_back(ModelEdit{node.bytes});
    for (const pb::NodeDef& added : writer_.NodesFor(node, change)) {
      edit.replacements.push_back(added.SerializeAsString());
      std::set<std::string>& attrs = in_use_[added.op()];
      for (const pb::AttrEntry& attr : added.attr()) {
        if (!IsInternalName(attr.key())) attrs.insert(attr.key());
      }
    }
  }

  void Follow(const TensorSource& source) {
    if (source.node == kNowhere || !plan_.nodes[source.node].replacement) return;
    if (std::string text = writer_.TextOf(source); text != source.text) {
      edits_.edits.push_back({source.text, {std::move(text)}});
    }
  }

  const Body& body_;
  const BodyPlan& plan_;
  FileEdits& edits_;
  OpsInUse& in_use_;
  ReplacementWriter writer_;
  std::set<std::pair<const NodeForm*, const AttrChanges*>> seen_;
};

}  // namespace

void EditBody(const Body& body, const BodyPlan& plan, FileEdits& edits, OpsInUse& in_use) {
  BodyEditor(body, plan, edits, in_use).Run();
}

void DropAttr(std::string_view message, int attr_field, std::string_view name, FileEdits& edits) {
  for (const std::string_view entry : AllPayloads(message, attr_field)) {
    if (LastPayload(entry, pb::AttrEntry::kKeyFieldNumber) == name) edits.edits.push_back({entry});
  }
}

}  // namespace opcompat
