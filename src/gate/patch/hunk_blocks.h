#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "pbtxt/op_list_reader.h"
#include "pbtxt/patch/unified_diff.h"

namespace opcompat {

// One side of a hunk of an OpList in TensorFlow's layout, where only `op {` and its `}` start a
// line.
struct HunkBlocks {
  // The end of an op that starts above the hunk.
  std::span<const std::string> head{};
  // The ops that the hunk shows in full, with their line numbers in the file.
  std::vector<OpEntry> whole{};
  // The start of an op that ends below the hunk, and that op's name if the hunk includes it.
  std::span<const std::string> tail{};
  std::string tail_name{};
  bool starts_file = false;
};

// The result points into `side`. Returns nullopt if the lines have another layout or do not parse.
std::optional<HunkBlocks> SplitIntoBlocks(const HunkSide& side, const std::string& path,
                                          const OpListReader& reader);

}  // namespace opcompat
