#include "model/strip.h"

#include <algorithm>
#include <cstring>
#include <set>
#include <string_view>

#include "model/node.h"
#include "model/wire.h"
#include "registry/attr_value.h"
#include "registry/op_def.h"

namespace opcompat {
namespace {

// A range of the file, and a replacement that is no longer than it.
struct WireEdit {
  std::string_view bytes{};
  std::string replacement{};
};

bool LeadsToNodes(const google::protobuf::Descriptor* type) {
  return type == pb::MetaGraphDef::descriptor() || type == pb::GraphDef::descriptor() ||
         type == pb::FunctionDefLibrary::descriptor() || type == pb::FunctionDef::descriptor() ||
         type == pb::NodeDef::descriptor();
}

// The file only shrinks, so the edits need no second buffer.
void ApplyInPlace(std::vector<WireEdit> edits, std::string& bytes) {
  std::ranges::sort(edits, {}, [](const WireEdit& edit) { return edit.bytes.data(); });
  edits.push_back({std::string_view(bytes).substr(bytes.size())});
  char* out = bytes.data();
  const char* in = bytes.data();
  for (const WireEdit& edit : edits) {
    const std::size_t kept = edit.bytes.data() - in;
    std::memmove(out, in, kept);
    out = std::ranges::copy(edit.replacement, out + kept).out;
    in = edit.bytes.data() + edit.bytes.size();
  }
  bytes.resize(out - bytes.data());
}

class Stripper {
 public:
  Stripper(ModelJudge& judge, const std::vector<Target>& targets)
      : judge_(judge), targets_(targets) {}

  StrippedAttrs Strip(ModelFile& file) && {
    Visit(file.bytes, *file.kind->GetDescriptor());
    ApplyInPlace(std::move(edits_), file.bytes);
    return std::move(stripped_);
  }

 private:
  // Collects the edits inside a message, and returns its size after them.
  std::size_t Visit(std::string_view message, const google::protobuf::Descriptor& type) {
    if (&type == pb::NodeDef::descriptor()) return VisitNode(message);
    std::size_t size = message.size();
    for (WireFields fields(message); const std::optional<WireField> field = fields.Next();) {
      const auto* known = type.FindFieldByNumber(field->number);
      if (!field->is_delimited || known == nullptr || !LeadsToNodes(known->message_type()))
        continue;
      const std::size_t inner_size = Visit(field->payload, *known->message_type());
      if (inner_size == field->payload.size()) continue;
      edits_.push_back({field->whole.substr(0, field->whole.size() - field->payload.size()),
                        WireHeader(field->number, inner_size)});
      size -= field->whole.size() - edits_.back().replacement.size() - inner_size;
    }
    if (&type == pb::MetaGraphDef::descriptor()) {
      ++graph_;
      should_remove_.clear();
    }
    return size;
  }

  std::size_t VisitNode(std::string_view message) {
    ParseNode(message, node_);
    std::set<std::string_view> removed;
    for (const pb::AttrEntry& attr : node_.attr()) {
      if (!ShouldRemove(attr.key()) || !producer().IsDefault(node_.op(), attr)) continue;
      removed.insert(attr.key());
      ++stripped_[{node_.op(), attr.key()}];
    }
    std::size_t size = message.size();
    if (removed.empty()) return size;
    for (WireFields fields(message); const std::optional<WireField> field = fields.Next();) {
      if (!field->Is(pb::NodeDef::kAttrFieldNumber) || !removed.contains(KeyOf(field->payload)))
        continue;
      edits_.push_back({field->whole});
      size -= field->whole.size();
    }
    return size;
  }

  static std::string_view KeyOf(std::string_view entry) {
    std::string_view key;
    for (WireFields fields(entry); const std::optional<WireField> field = fields.Next();) {
      if (field->Is(pb::AttrEntry::kKeyFieldNumber)) key = field->payload;
    }
    return key;
  }

  bool ShouldRemove(const std::string& attr) {
    const auto [slot, is_new] = should_remove_.try_emplace({node_.op(), attr}, false);
    if (!is_new || IsInternalName(attr)) return slot->second;
    const pb::AttrValue* producer_default = producer().DefaultOf(node_.op(), attr);
    if (producer_default == nullptr) return false;
    bool is_unknown_somewhere = false;
    for (const Target& target : targets_) {
      const OpEntry* op = target.FindOp(node_.op());
      if (op == nullptr) continue;
      const pb::AttrDef* known = finder_.Find(*op->def, attr);
      if (known != nullptr && !AttrValuesEqual(known->default_value(), *producer_default))
        return false;
      is_unknown_somewhere = is_unknown_somewhere || known == nullptr;
    }
    return slot->second = is_unknown_somewhere;
  }

  Producer& producer() { return judge_.producer_of(graph_); }

  ModelJudge& judge_;
  const std::vector<Target>& targets_;
  std::size_t graph_ = 0;
  pb::NodeDef node_;
  AttrFinder finder_;
  std::map<std::pair<std::string, std::string>, bool> should_remove_;
  std::vector<WireEdit> edits_;
  StrippedAttrs stripped_;
};

}  // namespace

StrippedAttrs StripDefaults(ModelFile& file, ModelJudge& judge,
                            const std::vector<Target>& targets) {
  return Stripper(judge, targets).Strip(file);
}

}  // namespace opcompat
