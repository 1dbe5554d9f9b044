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

// Shows both strings when it fails.
#define CHECK_CONTAINS(text, part)                            \
  do {                                                        \
    const std::string whole_text(text);                       \
    const std::string wanted_part(part);                      \
    CAPTURE(whole_text, wanted_part);                         \
    CHECK(whole_text.find(wanted_part) != std::string::npos); \
  } while (false)

#define CHECK_LACKS(text, part)                                 \
  do {                                                          \
    const std::string whole_text(text);                         \
    const std::string unwanted_part(part);                      \
    CAPTURE(whole_text, unwanted_part);                         \
    CHECK(whole_text.find(unwanted_part) == std::string::npos); \
  } while (false)

namespace opcompat {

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
