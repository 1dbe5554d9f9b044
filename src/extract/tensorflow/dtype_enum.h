#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace opcompat {

struct DtypeEnumValue {
  std::string name{};
  int number = 0, line = 0;
};

// Returns each `DT_NAME = 24` in the text of a types.proto, in order. It never fails.
std::vector<DtypeEnumValue> ReadDtypeEnum(std::string_view text);

}  // namespace opcompat
