#include "pbtxt/file_kind.h"

#include <google/protobuf/unknown_field_set.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "base/error.h"
#include "base/text.h"

namespace opcompat {
namespace {

constexpr std::string_view kGraphKind = "a GraphDef, not an OpList; try 'opcompat model'";
constexpr std::string_view kMetaGraphKind = "a MetaGraphDef, not an OpList; try 'opcompat model'";
constexpr std::string_view kSavedModelKind = "a SavedModel, not an OpList; try 'opcompat model'";

struct KindByFirstField {
  std::string_view field, kind;
};

constexpr std::array<KindByFirstField, 9> kKindsByFirstField{{
    {"node", kGraphKind},
    {"library", kGraphKind},
    {"versions", kGraphKind},
    {"meta_info_def", kMetaGraphKind},
    {"graph_def", kMetaGraphKind},
    {"saved_model_schema_version", kSavedModelKind},
    {"meta_graphs", kSavedModelKind},
    {"kernel", "a KernelList, not an OpList; try 'opcompat coverage --kernels'"},
    {"name", "a bare OpDef, not an OpList; put it inside 'op { ... }'"},
}};

bool ParseFields(std::string_view bytes, google::protobuf::UnknownFieldSet& fields) {
  return fields.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()));
}

// Field 2 of a NodeDef is the name of its op, whereas field 2 of an OpDef is a message.
bool IsNodeDef(std::string_view bytes) {
  google::protobuf::UnknownFieldSet fields;
  if (!ParseFields(bytes, fields) || fields.field_count() < 2) return false;
  const auto& second = fields.field(1);
  if (second.number() != 2 || second.type() != second.TYPE_LENGTH_DELIMITED) return false;
  const std::string_view op = second.length_delimited();
  return !op.empty() &&
         std::ranges::all_of(op, [](unsigned char byte) { return std::isgraph(byte) != 0; });
}

}  // namespace

void RefuseBinaryAsText(std::string_view text, std::string_view path) {
  const std::string_view start = text.substr(0, 64);
  const auto is_control = [](unsigned char byte) { return byte < ' ' && std::isspace(byte) == 0; };
  if (std::ranges::any_of(start, is_control)) {
    throw Error("{}:1: this is not text; a binary OpList needs a name that ends in .pb", path);
  }
}

void RefuseOtherTextKind(std::string_view text, std::string_view path) {
  for (const std::string_view raw_line : Split(text, '\n')) {
    const std::string_view line = Trim(raw_line);
    if (line.empty() || line.starts_with('#')) continue;
    const std::string_view field = line.substr(0, line.find_first_of(" \t:{<"));
    const auto* known = std::ranges::find(kKindsByFirstField, field, &KindByFirstField::field);
    if (known == kKindsByFirstField.end()) return;
    throw ErrorAt(path, text, line.data() - text.data(), fmt::format("this is {}", known->kind));
  }
}

void RefuseOtherBinaryKind(std::string_view bytes, std::string_view path) {
  google::protobuf::UnknownFieldSet fields;
  if (!ParseFields(bytes, fields) || fields.empty()) return;
  const auto& first = fields.field(0);
  if (first.number() != 1) return;
  if (first.type() == first.TYPE_VARINT) throw Error("{}: this is {}", path, kSavedModelKind);
  if (first.type() == first.TYPE_LENGTH_DELIMITED && IsNodeDef(first.length_delimited())) {
    throw Error("{}: this is {}", path, kGraphKind);
  }
}

void RefuseApiDef(const OpEntry& entry) {
  for (const pb::ForeignField& field : entry.def->opcompat_foreign()) {
    if (field.name() != "graph_op_name") continue;
    throw Error("{}: this is an api_def file, which documents ops; give the OpList (ops.pbtxt)",
                ToString(entry.location));
  }
}

}  // namespace opcompat
