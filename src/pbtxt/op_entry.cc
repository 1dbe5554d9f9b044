#include "pbtxt/op_entry.h"

#include <utility>

namespace opcompat {

Location OpEntry::LocationOf(std::string_view subject) const {
  for (int i = 0; i < def->attr_size(); ++i) {
    if (def->attr(i).name() == subject) return AttrLocation(i);
  }
  for (int i = 0; i < def->input_arg_size(); ++i) {
    if (def->input_arg(i).name() == subject) return InputLocation(i);
  }
  for (int i = 0; i < def->output_arg_size(); ++i) {
    if (def->output_arg(i).name() == subject) return OutputLocation(i);
  }
  return location;
}

Location OpEntry::PartLocation(const std::vector<int>& part_lines, std::size_t index) const {
  const bool is_known = index < part_lines.size() && part_lines[index] > 0;
  return is_known ? Location{location.path, part_lines[index]} : location;
}

OpEntry MakeOpEntry(pb::OpDef def, Location location) {
  return {.def = std::make_shared<const pb::OpDef>(std::move(def)),
          .location = std::move(location)};
}

}  // namespace opcompat
