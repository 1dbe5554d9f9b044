#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "pbtxt/op_list_reader.h"
#include "pbtxt/unified_diff.h"

namespace opcompat {

// One side of a hunk of an OpList in TensorFlow's layout, where only `op {` and its `}` start a
// line.
struct HunkBlocks {
  // The end of an op that starts above the hunk.
  std::span<const std::string> head{};
  // The ops that it shows whole, with their lines in the file.
  std::vector<OpEntry> whole{};
  // The start of an op that ends below it, and that op's name if it shows.
  std::span<const std::string> tail{};
  std::string tail_name{};
  bool starts_file = false;
};

// The result points into `side`. Nothing, if the lines are in another layout or do not parse.
std::optional<HunkBlocks> SplitIntoBlocks(const HunkSide& side, const std::string& path,
                                          const OpListReader& reader);

}  // namespace opcompat
