#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "pbtxt/op_entry.h"

namespace opcompat {

class BlockParser;

// Reads OpLists. One reader remembers the text that it has parsed, so use the same one for files
// that are alike. Entries outlive it. Safe to call from many threads.
class OpListReader {
 public:
  OpListReader();

  // The ops of a file in their order: binary if `path` ends in ".pb", else text. Throws if the
  // bytes are not an OpList.
  std::vector<OpEntry> Read(std::string_view bytes, const std::string& path) const;

 private:
  std::vector<OpEntry> ReadText(std::string_view bytes, const std::string& path) const;

  std::shared_ptr<BlockParser> parser_;
};

// Whether the path ends in ".pb" or in ".pbtxt". Letter case does not matter.
bool IsBinaryPath(std::string_view path);
bool IsTextPath(std::string_view path);

// One entry, with no lines, for each op of `list`.
std::vector<OpEntry> EntriesOf(pb::OpList list, const std::string& path);

}  // namespace opcompat
