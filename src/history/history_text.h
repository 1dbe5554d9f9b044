#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "pbtxt/op_entry.h"

namespace opcompat {

// The changes to one file of a history.
struct FileUpdate {
  // Every entry of the file, in file order.
  std::vector<const OpEntry*> entries{};
  std::vector<const OpEntry*> dropped{};
  // The ops to add, sorted by name.
  std::vector<const OpEntry*> appended{};
};

// The byte range of an entry, extended over the separator and whitespace that belong to it.
struct EntryExtent {
  std::size_t begin = 0;
  // The end of the range to delete. It includes the entry's separator, and the line ending if
  // nothing else follows on the line.
  std::size_t end = 0;
  // Where to insert a following entry. This is `end`, or the next line if a comment follows.
  std::size_t next = 0;
};

// `not_before` is where the previous entry ends. Throws if the entry is in a `[...]` list.
EntryExtent ExtentOf(std::string_view text, const OpEntry& entry, std::size_t not_before);

// "\r\n" if that is how the first line of `text` ends, else "\n".
std::string_view LineEndOf(std::string_view text);

// Makes every line of `text` end in `line_end`.
std::string WithLineEnds(std::string text, std::string_view line_end);

// Returns the file's new contents. Each appended op is inserted after its existing entries, or in
// name order if it has none. It is written in TensorFlow's format, without documentation. The rest
// of a text file is preserved byte for byte.
std::string ApplyUpdate(std::string_view bytes, const std::string& path, const FileUpdate& update,
                        std::string_view line_end);

}  // namespace opcompat
