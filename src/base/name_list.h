#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "base/text.h"

namespace opcompat {

// Joins names into a list of at most `most` items, such as "a, b and 40 more".
inline std::string JoinFirstFew(std::vector<std::string> names, std::size_t most) {
  if (names.size() > most) {
    names[most - 1] = std::to_string(names.size() - most + 1) + " more";
    names.resize(most);
  }
  return JoinWithAnd(names);
}

}  // namespace opcompat
