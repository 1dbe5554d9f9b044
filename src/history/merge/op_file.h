#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "pbtxt/op_list_reader.h"

namespace opcompat {

// An entry, with the text that stands for it in its file. Lines end in "\n".
struct WrittenEntry {
  OpEntry entry{};
  // Equal for entries with the same signature.
  std::string signature{};
  // The comments and blank lines above the entry, and then its own lines. Both are empty if the
  // file is binary, or if the entry is new.
  std::string comments{}, text{};
};

WrittenEntry MakeWrittenEntry(OpEntry entry);

// A list of ops or a history, taken apart so that it can be put together from several versions.
struct OpFile {
  // The ops in the order of their first entries.
  std::vector<std::string> names{};
  std::map<std::string, std::vector<WrittenEntry>> ops{};
  // The text before the first entry and after the last.
  std::string head{}, tail{};
  bool has_crlf = false;

  // Empty if the file lacks the op.
  const std::vector<WrittenEntry>& EntriesOf(const std::string& name) const;
  bool RepeatsAnOp() const;
};

// `label` names the file in messages, and makes it binary if it ends in ".pb". Throws if the bytes
// are not an OpList.
OpFile ReadOpFile(std::string_view bytes, const std::string& label, const OpListReader& reader);

// An entry with no text is written in TensorFlow's format.
std::string WriteOpFile(const OpFile& file, bool is_binary);

}  // namespace opcompat
