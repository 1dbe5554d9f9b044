#pragma once

#include <cstdlib>
#include <string>

#include "support/catch.h"

#define SKIP_WITHOUT_RUNTIME() \
  SKIP_UNLESS(!RealRuntime().empty(), "OPCOMPAT_TEST_RUNTIME does not name libtensorflow_cc.so.2")

namespace opcompat {

// The path of TensorFlow 2.19.1's library, or "": see SKIP_WITHOUT_RUNTIME.
inline std::string RealRuntime() {
  const char* path = std::getenv("OPCOMPAT_TEST_RUNTIME");
  return path != nullptr ? path : "";
}

}  // namespace opcompat
