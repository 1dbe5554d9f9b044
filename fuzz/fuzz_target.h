#pragma once

#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "base/error.h"

namespace opcompat {

inline void Require(bool condition, const char* claim) {
  if (condition) return;
  std::fprintf(stderr, "does not hold: %s\n", claim);
  std::abort();
}

// False if `action` refuses its input. Any exception but Error is a find.
template <typename Action>
bool Accepts(const Action& action) {
  try {
    action();
    return true;
  } catch (const Error&) {
    return false;
  }
}

// The targets, each in the file of its name.
void FuzzOpList(std::string_view bytes);
void FuzzConflict(std::string_view bytes);
void FuzzPatch(std::string_view bytes);
void FuzzRegistration(std::string_view bytes);
void FuzzNameList(std::string_view bytes);
void FuzzCaseFile(std::string_view bytes);
void FuzzRelease(std::string_view bytes);
void FuzzModel(std::string_view bytes);
void FuzzTfLite(std::string_view bytes);

}  // namespace opcompat
