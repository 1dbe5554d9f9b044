#pragma once

#include <optional>
#include <string_view>

namespace opcompat {

// The parts of a tensor's name. That is "node", "node:1" or "^node" and, in a function, also
// "node:output" or "node:output:1". The name of a function's arg stands where a node's does.
struct TensorName {
  std::string_view node{}, output{};
  std::optional<int> index{};
  bool is_control = false;
  // True if the index does not fit in an int. `index` is then empty.
  bool overflows = false;
};

// Every text can be parsed: what fits no other part is left in `node`, where it will match no node.
TensorName ParseTensorName(std::string_view text, bool is_in_function);

// A name is one or more pieces joined by '>'. Only a node in a function may start with an
// underscore.
bool IsValidNodeName(std::string_view name, bool is_in_function);

}  // namespace opcompat
