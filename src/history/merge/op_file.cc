#include "history/merge/op_file.h"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <utility>

#include "history/history_text.h"
#include "pbtxt/text_writer.h"
#include "registry/op_def.h"

namespace opcompat {
namespace {

// The text between two entries. If a comment parts an entry from its separator, the separator is
// here, and is dropped: it would be a syntax error after another entry or none.
std::string CommentsIn(std::string_view gap) {
  std::string text = WithLineEnds(std::string(gap), "\n");
  for (std::size_t at = text.find_first_of("#,;"); at != std::string::npos;
       at = text.find_first_of("#,;", text.find('\n', at))) {
    if (text[at] != '#') return text.erase(at, 1);
  }
  return text;
}

}  // namespace

WrittenEntry MakeWrittenEntry(OpEntry entry) {
  std::string signature = ComparableBytes(WithoutDocs(*entry.def));
  return {.entry = std::move(entry), .signature = std::move(signature)};
}

const std::vector<WrittenEntry>& OpFile::EntriesOf(const std::string& name) const {
  static const std::vector<WrittenEntry> kNone;
  const auto found = ops.find(name);
  return found == ops.end() ? kNone : found->second;
}

bool OpFile::RepeatsAnOp() const {
  return std::ranges::any_of(ops, [](const auto& op) { return op.second.size() > 1; });
}

OpFile ReadOpFile(std::string_view bytes, const std::string& label, const OpListReader& reader) {
  const bool is_text = !IsBinaryPath(label);
  OpFile file{.has_crlf = is_text && LineEndOf(bytes) == "\r\n"};
  std::size_t done = 0;
  for (OpEntry& entry : reader.Read(bytes, label)) {
    WrittenEntry written = MakeWrittenEntry(std::move(entry));
    if (is_text) {
      const EntryExtent extent = ExtentOf(bytes, written.entry, done);
      (file.names.empty() ? file.head : written.comments) =
          CommentsIn(bytes.substr(done, extent.begin - done));
      written.text =
          WithLineEnds(std::string(bytes.substr(extent.begin, extent.next - extent.begin)), "\n");
      if (!written.text.ends_with('\n')) written.text += '\n';
      done = extent.next;
    }
    std::vector<WrittenEntry>& entries = file.ops[written.entry.name()];
    if (entries.empty()) file.names.push_back(written.entry.name());
    entries.push_back(std::move(written));
  }
  if (is_text) (file.names.empty() ? file.head : file.tail) = CommentsIn(bytes.substr(done));
  // An entry may follow, which must not end up inside a comment.
  if (file.names.empty() && !file.head.empty() && !file.head.ends_with('\n')) file.head += '\n';
  return file;
}

std::string WriteOpFile(const OpFile& file, bool is_binary) {
  std::string bytes = file.head;
  for (const std::string& name : file.names) {
    for (const WrittenEntry& written : file.EntriesOf(name)) {
      pb::OpList list;
      if (written.text.empty()) *list.add_op() = *written.entry.def;
      // Binary lists that follow each other are one list.
      bytes += is_binary ? ToBinary(list) : written.comments + written.text + ToText(list);
    }
  }
  bytes += file.tail;
  return file.has_crlf && !is_binary ? boost::replace_all_copy(bytes, "\n", "\r\n") : bytes;
}

}  // namespace opcompat
