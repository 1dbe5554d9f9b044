#include "compat/three_way/merge_fields.h"

#include <memory>

#include "pbtxt/text_writer.h"

namespace opcompat {
namespace {

using google::protobuf::FieldDescriptor;
using MessageCopy = std::shared_ptr<google::protobuf::Message>;

MessageCopy CopyOfMessage(const google::protobuf::Message* message) {
  MessageCopy copy(message->New());
  copy->CopyFrom(*message);
  return copy;
}

// Moves one field out of `from`, into a message of its own.
MessageCopy TakeField(const MessageCopy& from, const FieldDescriptor* field) {
  MessageCopy part(from->New());
  from->GetReflection()->SwapFields(from.get(), part.get(), {field});
  return part;
}

}  // namespace

std::vector<std::string> MergeFields(const Versions<const google::protobuf::Message*>& versions,
                                     google::protobuf::Message& merged) {
  std::vector<std::string> conflicts;
  const auto merge_part = [&](const std::string& name, const Versions<MessageCopy>& parts) {
    const auto bytes =
        MapVersions(parts, [](const MessageCopy& part) { return ComparableBytes(*part); });
    if (const MessageCopy* changed = PickChanged(bytes, parts)) {
      merged.MergeFrom(**changed);
    } else if (name == "summary" || name == "description") {
      merged.MergeFrom(PickEither(*parts.ours, *parts.theirs));
    } else {
      merged.MergeFrom(*parts.ours);
      conflicts.push_back(name);
    }
  };
  const Versions<MessageCopy> rest = MapVersions(versions, CopyOfMessage);
  for (int index = 0; index < merged.GetDescriptor()->field_count(); ++index) {
    const FieldDescriptor* field = merged.GetDescriptor()->field(index);
    merge_part(std::string(field->name()),
               MapVersions(rest, [&](const MessageCopy& from) { return TakeField(from, field); }));
  }
  merge_part("", rest);
  return conflicts;
}

}  // namespace opcompat
