#include "graph/tensor_name.h"

#include <algorithm>
#include <cctype>

#include "base/text.h"

namespace opcompat {
namespace {

bool StartsNodeName(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '.';
}

bool IsOutputName(std::string_view name) {
  return !name.empty() && std::ranges::all_of(name, [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_';
  });
}

}  // namespace

TensorName ParseTensorName(std::string_view text, bool is_in_function) {
  if (text.starts_with('^')) return {.node = text.substr(1), .is_control = true};
  TensorName name{.node = text};
  const std::size_t last = text.find_last_not_of("0123456789");
  if (last != std::string_view::npos && last + 1 < text.size() && text[last] == ':') {
    name.node = text.substr(0, last);
    name.index = ParseInteger<int>(text.substr(last + 1));
    name.overflows = !name.index;
  }
  const std::size_t colon = is_in_function ? name.node.find(':') : std::string_view::npos;
  if (colon != std::string_view::npos && IsOutputName(name.node.substr(colon + 1))) {
    name.output = name.node.substr(colon + 1);
    name.node = name.node.substr(0, colon);
  }
  return name;
}

bool IsValidNodeName(std::string_view name, bool is_in_function) {
  bool starts_piece = true;
  if (is_in_function && name.starts_with('_')) {
    name.remove_prefix(1);
    starts_piece = false;
  }
  for (const char letter : name) {
    if (!StartsNodeName(letter) &&
        (starts_piece || std::string_view("-/_>").find(letter) == std::string_view::npos)) {
      return false;
    }
    starts_piece = letter == '>';
  }
  return !starts_piece;
}

}  // namespace opcompat
