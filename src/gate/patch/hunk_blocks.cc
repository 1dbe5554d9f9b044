#include "gate/patch/hunk_blocks.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace opcompat {
namespace {

std::string NameInTail(std::span<const std::string> tail) {
  if (tail.size() < 2 || !tail[1].starts_with("  name: \"")) return "";
  const std::vector<std::string_view> pieces = Split(tail[1], '"');
  return pieces.size() == 2 ? std::string(pieces[1]) : "";
}

void ShiftLines(OpEntry& entry, int by) {
  entry.location.line += by;
  for (auto* lines : {&entry.lines.inputs, &entry.lines.outputs, &entry.lines.attrs}) {
    for (int& line : *lines) line += by;
  }
  if (entry.lines.deprecation > 0) entry.lines.deprecation += by;
}

}  // namespace

std::optional<HunkBlocks> SplitIntoBlocks(const HunkSide& side, const std::string& path,
                                          const OpListReader& reader) {
  const std::vector<std::string>& lines = side.lines;
  const auto first = std::ranges::find(lines, "op {");
  const auto last = std::find(lines.rbegin(), std::make_reverse_iterator(first), "}").base();
  HunkBlocks blocks{.head = {lines.begin(), first}, .tail = {last, lines.end()}};
  blocks.tail_name = NameInTail(blocks.tail);
  blocks.starts_file = side.offset == 0;
  try {
    blocks.whole = reader.Read(Join({first, last}, "\n") + "\n", path);
  } catch (const Error&) {
    return std::nullopt;
  }
  for (OpEntry& entry : blocks.whole)
    ShiftLines(entry, static_cast<int>(side.offset + blocks.head.size()));
  return blocks;
}

}  // namespace opcompat
