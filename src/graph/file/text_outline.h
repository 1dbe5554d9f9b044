#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace opcompat {

// Facts about a model in text format that protobuf's parser does not provide.
struct TextOutline {
  std::string first_field{};
  // In the order of the file: the line of each node of a graph, and of each node of a function.
  std::vector<int> node_lines{}, body_node_lines{};
};

// For malformed text, the outline covers what comes before the mistake.
TextOutline OutlineModelText(std::string_view text);

}  // namespace opcompat
