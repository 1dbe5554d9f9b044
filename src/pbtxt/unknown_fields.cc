#include "pbtxt/unknown_fields.h"

#include <google/protobuf/text_format.h>
#include <google/protobuf/unknown_field_set.h>

#include <functional>

#include "base/error.h"
#include "base/text.h"
#include "pbtxt/stand_ins.h"
#include "proto/values.pb.h"

namespace opcompat {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

// Receives a message, its populated fields, and the dotted path to put before their names.
using MessageVisitor = std::function<void(
    const Message&, const std::vector<const FieldDescriptor*>&, const std::string&)>;

void VisitMessages(const Message& message, const std::string& path, const MessageVisitor& visit) {
  const auto* reflection = message.GetReflection();
  std::vector<const FieldDescriptor*> fields;
  reflection->ListFields(message, &fields);
  visit(message, fields, path);
  for (const FieldDescriptor* field : fields) {
    if (field->message_type() == nullptr) continue;
    const bool is_wrapper = field->message_type() == pb::ForeignField::descriptor();
    const std::string inner = is_wrapper ? path : path + std::string(field->name()) + ".";
    if (!field->is_repeated()) {
      VisitMessages(reflection->GetMessage(message, field), inner, visit);
      continue;
    }
    for (int i = 0; i < reflection->FieldSize(message, field); ++i) {
      VisitMessages(reflection->GetRepeatedMessage(message, field, i), inner, visit);
    }
  }
}

const pb::ForeignField* AsForeignField(const Message& message) {
  const bool is_foreign = message.GetDescriptor() == pb::ForeignField::descriptor();
  return is_foreign ? static_cast<const pb::ForeignField*>(&message) : nullptr;
}

std::string FoldLines(std::string_view text) {
  std::vector<std::string> lines;
  for (const std::string_view line : Split(text, '\n')) lines.emplace_back(Trim(line));
  return Join(lines, " ");
}

}  // namespace

std::vector<UnknownField> FindUnknownFields(const Message& message) {
  std::vector<UnknownField> found;
  VisitMessages(message, "", [&](const Message& inner, const auto&, const std::string& path) {
    if (const pb::ForeignField* foreign = AsForeignField(inner)) {
      found.push_back({path + foreign->name(), FoldLines(foreign->text()), false});
    }
    const auto& numbered = inner.GetReflection()->GetUnknownFields(inner);
    for (int i = 0; i < numbered.field_count(); ++i) {
      google::protobuf::UnknownFieldSet one;
      one.AddField(numbered.field(i));
      std::string text;
      if (!google::protobuf::TextFormat::PrintUnknownFieldsToString(one, &text)) {
        throw Error("cannot print an unknown field as text");
      }
      found.push_back({path + std::to_string(numbered.field(i).number()), FoldLines(text), true});
    }
  });
  return found;
}

std::optional<std::string> FindNameWithoutNumber(const Message& message) {
  std::optional<std::string> name;
  VisitMessages(message, "", [&](const Message& inner, const auto& fields, const std::string&) {
    if (const pb::ForeignField* foreign = AsForeignField(inner); foreign != nullptr && !name) {
      name = foreign->name();
    }
    const auto* reflection = inner.GetReflection();
    for (const FieldDescriptor* field : fields) {
      if (field->enum_type() == nullptr) continue;
      const int count = field->is_repeated() ? reflection->FieldSize(inner, field) : 1;
      for (int i = 0; i < count && !name; ++i) {
        name =
            NameOfStandIn(field->is_repeated() ? reflection->GetRepeatedEnumValue(inner, field, i)
                                               : reflection->GetEnumValue(inner, field));
      }
    }
  });
  return name;
}

}  // namespace opcompat
