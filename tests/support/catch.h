#pragma once

// Debian 12 has Catch2 2 and conda-forge has 3; tests use what the two have in common.
#if __has_include(<catch2/catch_all.hpp>)
#include <catch2/catch_all.hpp>
#else
#include <catch2/catch.hpp>
#endif

#include <cstdio>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "base/error.h"
#include "support/files.h"

// Ends the test, which CTest then lists as skipped. It must come before the first assertion.
#define SKIP_UNLESS(condition, reason)      \
  if (!(condition)) {                       \
    std::printf("SKIPPED: %s\n", (reason)); \
    return;                                 \
  }

#define SKIP_WITHOUT_SHARED()                                            \
  SKIP_UNLESS(std::filesystem::exists(SharedPath("registry/ops.pbtxt")), \
              "TensorFlow's data is not at ../shared")

// These show both strings when they fail.
#define CHECK_CONTAINS(text, part) CHECK_THAT(std::string(text), ContainsText(part))
#define CHECK_LACKS(text, part) CHECK_THAT(std::string(text), !ContainsText(part))

namespace opcompat {

inline auto ContainsText(std::string_view part) {
#if __has_include(<catch2/catch_all.hpp>)
  return Catch::Matchers::ContainsSubstring(std::string(part));
#else
  return Catch::Matchers::Contains(std::string(part));
#endif
}

// The message of the Error that `action` throws.
inline std::string ErrorOf(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "(no error)";
}

}  // namespace opcompat
