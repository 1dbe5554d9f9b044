#include "graph/file/model_file.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <filesystem>
#include <memory>
#include <utility>

#include "base/error.h"
#include "base/file.h"
#include "graph/file/other_formats.h"
#include "graph/file/wire.h"
#include "pbtxt/text_reader.h"
#include "pbtxt/text_writer.h"
#include "proto/graph.pb.h"

namespace opcompat {
namespace {

using Kind = const google::protobuf::Message*;

std::array<Kind, 3> AllKinds() {
  return {&pb::GraphDef::default_instance(), &pb::MetaGraphDef::default_instance(),
          &pb::SavedModel::default_instance()};
}

Error NotAModel(const std::string& label, bool is_op_list) {
  if (is_op_list) return Error("{}: this is an OpList, not a model; give it to --against", label);
  return Error("{}: not a GraphDef, a MetaGraphDef or a SavedModel, or cut off", label);
}

bool LooksLikeText(std::string_view bytes) {
  constexpr std::size_t kSampleBytes = 4096;
  return std::ranges::none_of(bytes.substr(0, kSampleBytes), [](unsigned char byte) {
    return byte < ' ' && std::isspace(byte) == 0;
  });
}

// Returns the content of the first field with that number. It is empty if there is no such field,
// or if the bytes are not a message.
std::string_view FirstPayload(std::string_view message, int number) try {
  for (WireFields fields(message); const std::optional<WireField> field = fields.Next();) {
    if (field->Is(number)) return field->payload;
  }
  return {};
} catch (const MalformedWire&) {
  return {};
}

bool IsPrintableWord(std::string_view text) {
  return !text.empty() &&
         std::ranges::all_of(text, [](unsigned char byte) { return std::isgraph(byte) != 0; });
}

// The three kinds of model share their field numbers. Only in a GraphDef is the second field of the
// first field a word: the op of a node.
bool HoldsNodes(std::string_view graph) {
  return IsPrintableWord(FirstPayload(FirstPayload(graph, pb::GraphDef::kNodeFieldNumber),
                                      pb::NodeDef::kOpFieldNumber));
}

// A graph without nodes is recognised by its `versions` field, or by the name of a function.
bool IsGraphWithoutNodes(std::string_view bytes) {
  std::string_view name = bytes;
  for (const int number : std::initializer_list<int>{
           pb::GraphDef::kLibraryFieldNumber, pb::FunctionDefLibrary::kFunctionFieldNumber,
           pb::FunctionDef::kSignatureFieldNumber, pb::OpDef::kNameFieldNumber}) {
    name = FirstPayload(name, number);
  }
  return FirstPayload(bytes, pb::GraphDef::kNodeFieldNumber).empty() &&
         (!FirstPayload(bytes, pb::GraphDef::kVersionsFieldNumber).empty() ||
          IsPrintableWord(name));
}

Kind KindOfBinary(std::string_view bytes, const std::string& label) {
  static_assert(int{pb::MetaGraphDef::kGraphDefFieldNumber} ==
                int{pb::SavedModel::kMetaGraphsFieldNumber});
  std::string_view inner = bytes;
  for (const Kind kind : AllKinds()) {
    if (HoldsNodes(inner)) return kind;
    inner = FirstPayload(inner, pb::MetaGraphDef::kGraphDefFieldNumber);
  }
  if (IsGraphWithoutNodes(bytes)) return &pb::GraphDef::default_instance();
  AsText(bytes, label);  // Throws a clearer error for UTF-16 text.
  const std::string_view op = FirstPayload(bytes, pb::OpList::kOpFieldNumber);
  throw NotAModel(label, IsPrintableWord(FirstPayload(op, pb::OpDef::kNameFieldNumber)));
}

Kind KindOfText(const std::string& first_field, const std::string& label) {
  for (const Kind kind : AllKinds()) {
    if (kind->GetDescriptor()->FindFieldByName(first_field) != nullptr) return kind;
  }
  if (first_field.ends_with("_def")) return &pb::MetaGraphDef::default_instance();
  throw NotAModel(label + ":1", first_field == "op");
}

std::string FileInFolder(const std::filesystem::path& folder) {
  for (const char* name : {"saved_model.pb", "saved_model.pbtxt"}) {
    if (std::filesystem::exists(folder / name)) return folder / name;
  }
  RefuseFolder(folder);
}

}  // namespace

ModelFile ParseModelFile(std::string bytes, const std::string& path) {
  const std::string label = DisplayPath(path);
  if (bytes.empty()) throw Error("{}: the file is empty", label);
  RefuseOtherFormatByContent(bytes, label);
  ModelFile file{.path = path, .is_text = LooksLikeText(bytes)};
  if (!file.is_text) {
    file.kind = KindOfBinary(bytes, label);
    file.bytes = std::move(bytes);
    return file;
  }
  if (bytes.size() > kMaxTextBytes) {
    throw Error("{}: larger than the limit of {} MiB for text; save it as a binary file", label,
                kMaxTextBytes / kMebibyte);
  }
  const std::string_view body = TextFormatBody(bytes, label);
  file.outline = OutlineModelText(body);
  file.kind = KindOfText(file.outline.first_field, label);
  const std::unique_ptr<google::protobuf::Message> message(file.kind->New());
  ParseText(body, label, *message);
  file.bytes = ComparableBytes(*message);
  return file;
}

ModelFile ReadModelFile(const std::string& path) {
  std::error_code absent;
  const bool is_folder = path != "-" && std::filesystem::is_directory(path, absent);
  if (!is_folder) RefuseOtherFormatByName(path);
  const std::string file = is_folder ? FileInFolder(path) : path;
  return ParseModelFile(ReadFile(file, kMaxModelBytes), file);
}

}  // namespace opcompat
