#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace opcompat {

// A field whose value is a message: `field { body }`, `field: < body >`, or one in a `[...]` list.
struct Block {
  std::string_view field{};
  std::string_view body{};
  // The block's byte range. It starts at the field name, or at the opening brace for a list
  // element, and ends just after the closing brace.
  std::size_t begin = 0, end = 0;
  int line = 0;
  // True if the block directly follows its field name, and so is not an element of a list.
  bool is_standalone = false;
  // True if only whitespace and comments separate the block from the previous block, or from the
  // start of its parent.
  bool follows_directly = false;
};

struct OpBlock : Block {
  std::vector<Block> parts{};
};

// The top two levels of blocks in text format, found from its brackets, strings and comments
// alone. For text that protobuf accepts as an OpList, there is one block for each message.
struct Outline {
  std::vector<OpBlock> ops{};
  // True if the text consists only of standalone `op` blocks with matching brackets. Such text is
  // valid exactly when the body of each block is valid.
  bool is_plain = true;
};

Outline OutlineOf(std::string_view text);

}  // namespace opcompat
