#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "pbtxt/op_entry.h"

namespace opcompat {

// The changes to one file of a history.
struct FileUpdate {
  // All that the file holds, in its order.
  std::vector<const OpEntry*> entries{};
  std::vector<const OpEntry*> dropped{};
  // In the order of their names.
  std::vector<const OpEntry*> appended{};
};

// "\r\n" if that is how the first line of `text` ends, else "\n".
std::string_view LineEndOf(std::string_view text);

// The file's new bytes. An op goes after its own entries, or else where its name sorts, without
// prose and in TensorFlow's format. In a text file no other byte changes.
std::string ApplyUpdate(std::string_view bytes, const std::string& path, const FileUpdate& update,
                        std::string_view line_end);

}  // namespace opcompat
