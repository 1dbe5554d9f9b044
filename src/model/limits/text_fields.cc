#include "model/limits/newer_fields.h"

#include <algorithm>

#include "graph/file/wire.h"

namespace opcompat {
namespace {

std::vector<NewerField> AllNewerFields() {
  return {
      {"experimental_debug_info", {1, 10}, {1, 14}},
      {"arg_attr", {1, 10}, {1, 14}},
      {"control_output", {1, 10}, {1, 14}, false},
      {"control_ret", {1, 10}, {1, 14}, false},
      {"original_func_names", {1, 14}, {2, 4}},
      {"experimental_full_type", {2, 4}, {2, 6}},
      {"handle_data", {2, 4}, {2, 6}},
      {"registered_gradients", {2, 4}, {2, 6}},
      {"experimental_type", {2, 6}, {2, 7}},
      {"debug_info", {2, 12}, {2, 13}},
  };
}

// Text spells a type by its name, so the field is no older than the newest name in it.
void DateByTypeNames(const pb::FullTypeDef& type, NewerField& field) {
  int minor = 0;
  if (type.type_id() == pb::TFT_FOR_EACH || type.type_id() == pb::TFT_LEGACY_VARIANT ||
      type.type_id() == pb::TFT_RAGGED) {
    minor = 8;
  }
  if (type.type_id() == pb::TFT_ENCODED || type.type_id() == pb::TFT_ITERATOR) minor = 10;
  if (type.type_id() == pb::TFT_SHAPE_TENSOR) minor = 12;
  if (minor > field.first_with[1]) {
    field.last_without = {2, minor - 1};
    field.first_with = {2, minor};
  }
  for (const pb::FullTypeDef& arg : type.args()) DateByTypeNames(arg, field);
}

// Attr values and types hold none of the fields, and are the only messages that can nest.
void CollectFields(std::string_view message, const google::protobuf::Descriptor& type,
                   std::vector<NewerField>& all) {
  if (&type == pb::AttrValue::descriptor() || &type == pb::FullTypeDef::descriptor()) return;
  for (WireFields fields(message); const std::optional<WireField> field = fields.Next();) {
    const google::protobuf::FieldDescriptor* known = type.FindFieldByNumber(field->number);
    if (known == nullptr || !field->is_delimited) continue;
    const auto newer = std::ranges::find(all, known->name(), &NewerField::name);
    if (newer != all.end()) newer->payloads.push_back(field->payload);
    if (newer != all.end() && known->message_type() == pb::FullTypeDef::descriptor()) {
      pb::FullTypeDef full_type;
      MergeWire(field->payload, full_type);
      DateByTypeNames(full_type, *newer);
    }
    if (known->message_type() != nullptr)
      CollectFields(field->payload, *known->message_type(), all);
  }
}

}  // namespace

Support NewerField::IsKnownTo(VersionNumber release) const {
  release[2] = 0;
  if (release >= first_with) return Support::kYes;
  return release <= last_without ? Support::kNo : Support::kUnknown;
}

std::vector<NewerField> FindNewerTextFields(const Model& model, const Graph& graph) {
  if (!model.file->is_written_as_text.value_or(model.file->is_text)) return {};
  std::vector<NewerField> fields = AllNewerFields();
  const bool is_bare = model.file->kind == &pb::GraphDef::default_instance();
  CollectFields(graph.bytes,
                is_bare ? *pb::GraphDef::descriptor() : *pb::MetaGraphDef::descriptor(), fields);
  std::erase_if(fields, [](const NewerField& field) { return field.payloads.empty(); });
  return fields;
}

}  // namespace opcompat
