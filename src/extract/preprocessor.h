#pragma once

#include <chrono>
#include <cstddef>
#include <string>
#include <vector>

#include "base/limits.h"
#include "base/temp_folder.h"
#include "extract/source_set.h"
#include "extract/unreadable.h"

namespace opcompat {

// For one file and its headers.
inline constexpr std::chrono::seconds kMaxPreprocessorTime{20};
inline constexpr std::size_t kMaxPreprocessorMemory = 1024 * kMebibyte;
inline constexpr std::size_t kMaxPreprocessedBytes = 32 * kMebibyte;

// An #if that was reached, and whose outcome hangs on macros that are not defined.
struct OpenCondition {
  int file = 0, line = 0;
  std::vector<std::string> macros{};
};

// A file and its headers with their macros expanded.
struct Expansion {
  // Each has the file and line that it came from, and brackets are paired.
  std::vector<Token> tokens{};
  std::vector<OpenCondition> open_conditions{};
  std::vector<Unreadable> errors{};
  LexedText output{};
};

// Runs the preprocessor of $CXX, or of `c++`, on safe copies of source files.
class Preprocessor {
 public:
  // Copies `units` and all that they can include.
  Preprocessor(const SourceSet& sources, const SourceFiles& units);

  // Throws if the compiler cannot be run or passes a limit. Safe to call from many threads.
  Expansion Expand(const SourceFile& unit) const;

 private:
  const SourceSet& sources_;
  TempFolder folder_;
};

}  // namespace opcompat
