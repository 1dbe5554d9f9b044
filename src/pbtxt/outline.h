#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace opcompat {

// A field whose value is a message: `field { body }`, `field: < body >`, or one in a `[...]` list.
struct Block {
  std::string_view field{};
  std::string_view body{};
  // From the field's name, or in a list from the opening brace, to just past the closing one.
  std::size_t begin = 0, end = 0;
  int line = 0;
  // It stands directly after its field's name, and so is not in a list.
  bool is_standalone = false;
  // Only blanks and comments lie between it and the block before it, or the start of its parent.
  bool follows_directly = false;
};

struct OpBlock : Block {
  std::vector<Block> parts{};
};

// The top two levels of blocks in text format, found from its brackets, strings and comments
// alone. For text that protobuf accepts as an OpList, there is one block for each message.
struct Outline {
  std::vector<OpBlock> ops{};
  // The text is nothing but well-closed standalone `op` blocks, so it is valid exactly when the
  // body of each is.
  bool is_plain = true;
};

Outline OutlineOf(std::string_view text);

}  // namespace opcompat
