#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace opcompat {

// What protobuf's parser does not tell about a model in text format.
struct TextOutline {
  std::string first_field{};
  // In the order of the file: the line of each node of a graph, and of each node of a function.
  std::vector<int> node_lines{}, body_node_lines{};
};

// Of malformed text, as much as comes before the mistake.
TextOutline OutlineModelText(std::string_view text);

}  // namespace opcompat
