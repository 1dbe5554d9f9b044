// The block splitter and the line index, against protobuf's parse of the whole text.

#include <google/protobuf/text_format.h>

#include "fuzz_target.h"
#include "pbtxt/op_list_reader.h"
#include "pbtxt/syntax_errors.h"
#include "pbtxt/text_reader.h"
#include "pbtxt/text_writer.h"

namespace opcompat {
namespace {

using google::protobuf::TextFormat;

// Protobuf has one place for a whole `[...]` list, so only text without one can be compared.
void RequireSameLines(const std::vector<OpEntry>& entries, const TextFormat::ParseInfoTree& tree) {
  const auto* op_field = pb::OpList::descriptor()->FindFieldByName("op");
  for (int index = 0; index < static_cast<int>(entries.size()); ++index) {
    const OpEntry& entry = entries[index];
    Require(entry.location.line == tree.GetLocation(op_field, index).line + 1, "an op's line");
    const auto require_part_lines = [&](const char* name, const std::vector<int>& lines) {
      const auto* field = pb::OpDef::descriptor()->FindFieldByName(name);
      Require(static_cast<int>(lines.size()) ==
                  pb::OpDef::GetReflection()->FieldSize(*entry.def, field),
              "a line for each part");
      for (int part = 0; part < static_cast<int>(lines.size()); ++part) {
        Require(lines[part] ==
                    tree.GetTreeForNested(op_field, index)->GetLocation(field, part).line + 1,
                "a part's line");
      }
    };
    require_part_lines("input_arg", entry.lines.inputs);
    require_part_lines("output_arg", entry.lines.outputs);
    require_part_lines("attr", entry.lines.attrs);
  }
}

}  // namespace

void FuzzOpList(std::string_view bytes) {
  std::string_view text;
  if (!Accepts([&] { text = TextFormatBody(bytes, "f"); })) return;
  std::vector<OpEntry> entries;
  const bool is_read = Accepts([&] { entries = OpListReader().Read(bytes, "f"); });
  pb::OpList ours;
  for (const OpEntry& entry : entries) *ours.add_op() = *entry.def;

  TextFormat::Parser parser;
  TextFormat::ParseInfoTree tree;
  FirstSyntaxError error;
  parser.RecordErrorsTo(&error);
  parser.WriteLocationsTo(&tree);
  parser.SetRecursionLimit(kMaxNesting);
  pb::OpList whole;
  if (parser.ParseFromString(std::string(text), &whole)) {
    if (text.find("opcompat_foreign") != std::string_view::npos) return;
    Require(is_read, "what protobuf accepts is read");
    Require(ComparableBytes(ours) == ComparableBytes(whole), "the same ops");
    if (text.find('[') == std::string_view::npos) RequireSameLines(entries, tree);
  } else if (is_read) {
    Require(error.message.find("nknown enum") != std::string::npos ||
                error.message.find("no field named") != std::string::npos,
            "only foreign names make us accept more than protobuf");
    pb::OpList again;
    ParseText(ToText(ours), "f", again);
    Require(ToText(again) == ToText(ours), "foreign names survive writing");
  }
}

}  // namespace opcompat
