#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "pbtxt/op_entry.h"

namespace opcompat {

class BlockParser;

// Reads OpLists. A reader caches the text that it has parsed, so reuse one for similar files. The
// entries remain valid after the reader is destroyed. Thread-safe.
class OpListReader {
 public:
  OpListReader();

  // Returns the ops of a file in file order. The bytes are parsed as binary if `path` ends in
  // ".pb", and otherwise as text. Throws if they are not an OpList.
  std::vector<OpEntry> Read(std::string_view bytes, const std::string& path) const;

 private:
  std::vector<OpEntry> ReadText(std::string_view bytes, const std::string& path) const;

  std::shared_ptr<BlockParser> parser_;
};

// Whether the path ends in ".pb" or in ".pbtxt". Letter case does not matter.
bool IsBinaryPath(std::string_view path);
bool IsTextPath(std::string_view path);

// Returns one entry for each op of `list`. The entries have no line numbers.
std::vector<OpEntry> EntriesOf(pb::OpList list, const std::string& path);

}  // namespace opcompat
