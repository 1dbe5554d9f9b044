#include "pbtxt/text_writer.h"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/text_format.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "pbtxt/stand_ins.h"
#include "pbtxt/unknown_fields.h"
#include "proto/values.pb.h"

namespace opcompat {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;
using google::protobuf::TextFormat;

// Prints a stand-in as its name, and a ForeignField as the field that it holds.
class ForeignNamePrinter : public TextFormat::FastFieldValuePrinter {
  using Base = TextFormat::FastFieldValuePrinter;
  using Generator = TextFormat::BaseTextGenerator;

  static bool IsForeign(const Message& message) {
    return message.GetDescriptor() == pb::ForeignField::descriptor();
  }

 public:
  void PrintEnum(int number, const std::string& name, Generator* out) const override {
    out->PrintString(NameOfStandIn(number).value_or(name));
  }
  void PrintFieldName(const Message& message, const google::protobuf::Reflection* reflection,
                      const FieldDescriptor* field, Generator* out) const override {
    if (field->message_type() == pb::ForeignField::descriptor()) return;
    Base::PrintFieldName(message, reflection, field, out);
  }
  void PrintMessageStart(const Message& message, int index, int count, bool one_line,
                         Generator* out) const override {
    if (!IsForeign(message)) return Base::PrintMessageStart(message, index, count, one_line, out);
    const std::string& text = static_cast<const pb::ForeignField&>(message).text();
    for (const std::string_view line : Split(text, '\n')) {
      out->PrintString(one_line ? fmt::format("{} ", Trim(line)) : fmt::format("{}\n", line));
    }
  }
  bool PrintMessageContent(const Message& message, int /*index*/, int /*count*/, bool /*one_line*/,
                           Generator* /*out*/) const override {
    return IsForeign(message);
  }
  void PrintMessageEnd(const Message& message, int index, int count, bool one_line,
                       Generator* out) const override {
    if (!IsForeign(message)) Base::PrintMessageEnd(message, index, count, one_line, out);
  }
};

std::string Print(const Message& message, bool one_line) {
  TextFormat::Printer printer;
  printer.SetDefaultFieldValuePrinter(new ForeignNamePrinter);
  printer.SetSingleLineMode(one_line);
  std::string text;
  if (!printer.PrintToString(message, &text)) throw Error("cannot print a message as text");
  return text;
}

}  // namespace

std::string ToText(const Message& message) {
  for (const UnknownField& field : FindUnknownFields(message)) {
    if (field.is_numbered) {
      throw Error("field number {} has no name here, so text would lose it; write a .pb file",
                  field.path);
    }
  }
  return Print(message, false);
}

std::string ToBinary(const Message& message) {
  if (const auto name = FindNameWithoutNumber(message)) {
    throw Error("'{}' has no number here, so a binary file would lose it; write text", *name);
  }
  return ComparableBytes(message);
}

std::string OneLineText(const Message& message) { return std::string(Trim(Print(message, true))); }

std::string ComparableBytes(const Message& message) {
  std::string bytes;
  google::protobuf::io::StringOutputStream stream(&bytes);
  google::protobuf::io::CodedOutputStream coded(&stream);
  coded.SetSerializationDeterministic(true);
  if (!message.SerializeToCodedStream(&coded)) throw Error("a message is larger than 2 GiB");
  coded.Trim();
  return bytes;
}

}  // namespace opcompat
