#pragma once

#include <string>

namespace opcompat {

// A place in the user's input. Lines count from 1; 0 means that the source has no lines.
struct Location {
  std::string path{};
  int line = 0;

  bool operator==(const Location&) const = default;
};

// "path:line", or the path alone where there is no line.
inline std::string ToString(const Location& location) {
  return location.line > 0 ? location.path + ":" + std::to_string(location.line) : location.path;
}

}  // namespace opcompat
