#include "convert/plan/node_change.h"

#include <algorithm>

#include "graph/file/wire.h"

namespace opcompat {

int FlatIndexOf(const std::vector<const pb::ArgDef*>& outputs, std::string_view arg, int index) {
  if (arg.empty()) return index;
  const auto is_named = [&](const pb::ArgDef* output) { return output->name() == arg; };
  return static_cast<int>(std::ranges::find_if(outputs, is_named) - outputs.begin()) + index;
}

void FileEdits::Set(std::string_view message, int number, std::string content) {
  const std::vector<std::string_view> present = AllPayloads(message, number);
  for (const std::string_view payload : present) edits.push_back({payload});
  if (present.empty()) {
    additions.push_back({message, WireHeader(number, content.size()) + content});
  } else {
    edits.back().replacements.push_back(std::move(content));
  }
}

}  // namespace opcompat
