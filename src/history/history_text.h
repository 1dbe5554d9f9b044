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

// "\r\n" if that is how the first line of `text` ends, else "\n".
std::string_view LineEndOf(std::string_view text);

// Returns the file's new contents. Each appended op is inserted after its existing entries, or in
// name order if it has none. It is written in TensorFlow's format, without documentation. The rest
// of a text file is preserved byte for byte.
std::string ApplyUpdate(std::string_view bytes, const std::string& path, const FileUpdate& update,
                        std::string_view line_end);

}  // namespace opcompat
