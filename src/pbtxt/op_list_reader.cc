#include "pbtxt/op_list_reader.h"

#include <google/protobuf/unknown_field_set.h>

#include <algorithm>
#include <atomic>
#include <boost/algorithm/string/predicate.hpp>
#include <utility>

#include "base/error.h"
#include "base/file.h"
#include "base/parallel.h"
#include "pbtxt/archives.h"
#include "pbtxt/block_parser.h"
#include "pbtxt/file_kind.h"
#include "pbtxt/outline.h"
#include "pbtxt/text_reader.h"

namespace opcompat {
namespace {

// Copies the block's line numbers and byte range into `entry`. `skipped` is the number of bytes in
// the file before the text that was passed to OutlineOf.
void Place(OpEntry& entry, const OpBlock& block, std::size_t skipped) {
  entry.location.line = block.line;
  if (block.is_standalone) {
    entry.begin = skipped + block.begin;
    entry.end = skipped + block.end;
  }
  entry.lines.inputs.reserve(entry.def->input_arg_size());
  entry.lines.outputs.reserve(entry.def->output_arg_size());
  entry.lines.attrs.reserve(entry.def->attr_size());
  for (const Block& part : block.parts) {
    if (part.field == "attr") entry.lines.attrs.push_back(part.line);
    if (part.field == "input_arg") entry.lines.inputs.push_back(part.line);
    if (part.field == "output_arg") entry.lines.outputs.push_back(part.line);
    if (part.field == "deprecation") entry.lines.deprecation = part.line;
  }
}

std::vector<OpEntry> ReadBinary(std::string_view bytes, const std::string& path) {
  RefuseLfsPointer(bytes, path);
  RefuseArchive(bytes, path);
  RefuseOtherBinaryKind(bytes, path);
  pb::OpList list;
  if (!list.ParseFromArray(bytes.data(), static_cast<int>(bytes.size())) ||
      !pb::OpList::GetReflection()->GetUnknownFields(list).empty()) {
    throw Error("{}: not a binary OpList, or cut off; a text file needs a name other than *.pb",
                path);
  }
  return EntriesOf(std::move(list), path);
}

}  // namespace

bool IsBinaryPath(std::string_view path) { return boost::iends_with(path, ".pb"); }

bool IsTextPath(std::string_view path) { return boost::iends_with(path, ".pbtxt"); }

std::vector<OpEntry> EntriesOf(pb::OpList list, const std::string& path) {
  const auto owner = std::make_shared<const pb::OpList>(std::move(list));
  std::vector<OpEntry> entries;
  entries.reserve(owner->op_size());
  for (const pb::OpDef& op : owner->op())
    entries.push_back({.def = {owner, &op}, .location = {path}});
  return entries;
}

OpListReader::OpListReader() : parser_(std::make_shared<BlockParser>()) {}

std::vector<OpEntry> OpListReader::Read(std::string_view bytes, const std::string& path) const {
  return IsBinaryPath(path) ? ReadBinary(bytes, path) : ReadText(bytes, path);
}

std::vector<OpEntry> OpListReader::ReadText(std::string_view bytes, const std::string& path) const {
  const std::string_view text = TextFormatBody(bytes, path);
  const std::size_t skipped = bytes.size() - text.size();
  const Outline outline = OutlineOf(text);

  std::vector<OpEntry> entries(outline.is_plain ? outline.ops.size() : 0);
  std::atomic<bool> parses_by_blocks = outline.is_plain;
  ParallelFor(entries.size(), [&](std::size_t index) {
    const pb::OpDef* op = parses_by_blocks ? parser_->Parse(outline.ops[index]) : nullptr;
    if (op == nullptr) {
      parses_by_blocks = false;
      return;
    }
    entries[index] = {.def = {parser_, op}, .location = {path}, .may_have_unknown_fields = false};
    Place(entries[index], outline.ops[index], skipped);
  });
  if (parses_by_blocks) return entries;

  // Fall back to parsing the whole text at once, which handles errors, names that our schema lacks
  // and unusual syntax.
  RefuseOtherTextKind(text, path);
  pb::OpList list;
  try {
    ParseText(text, path, list);
  } catch (const Error&) {
    RefuseBinaryAsText(text, path);
    throw;
  }
  entries = EntriesOf(std::move(list), path);
  for (std::size_t index = 0; index < entries.size(); ++index) {
    Place(entries[index], outline.ops.at(index), skipped);
    RefuseApiDef(entries[index]);
  }
  return entries;
}

}  // namespace opcompat
