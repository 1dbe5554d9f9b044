#pragma once

#include <string>

#include "base/location.h"

namespace opcompat {

// Something in the sources that may be a registration and that cannot be read.
struct Unreadable {
  Location location{};
  // The op that it is for, if that much could be read.
  std::string op{};
  std::string reason{};
  // That of the statement, or "" if the fault is not in one.
  std::string fingerprint{};
};

}  // namespace opcompat
