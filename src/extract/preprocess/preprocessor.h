#pragma once

#include <chrono>
#include <cstddef>
#include <mutex>
#include <string>
#include <vector>

#include "base/limits.h"
#include "base/temp_folder.h"
#include "extract/text/source_set.h"
#include "extract/unreadable.h"

namespace opcompat {

// The limits on preprocessing one file together with its headers.
inline constexpr std::chrono::seconds kMaxPreprocessorTime{20};
inline constexpr std::size_t kMaxPreprocessorMemory = 1024 * kMebibyte;
inline constexpr std::size_t kMaxPreprocessedBytes = 32 * kMebibyte;

// An #if that the preprocessor evaluated and whose result depends on undefined macros.
struct OpenCondition {
  int file = 0, line = 0;
  std::vector<std::string> macros{};
  // See DefinesThatInvert.
  std::vector<std::string> defines{};
};

// A file and its headers with their macros expanded.
struct Expansion {
  // Each token has the file and line that it came from, and PairBrackets has been run.
  std::vector<Token> tokens{};
  std::vector<OpenCondition> open_conditions{};
  std::vector<Unreadable> errors{};
  LexedText output{};
};

// Runs the preprocessor of $CXX, or of `c++`, on sanitised copies of source files (see
// safe_copy.h).
class Preprocessor {
 public:
  explicit Preprocessor(const SourceSet& sources)
      : sources_(sources), copied_(sources.all().size()) {}

  // The conditions of `inverted` go the other way. Throws if the compiler cannot be run or exceeds
  // a limit. Safe to call from many threads.
  Expansion Expand(const SourceFile& unit, const std::vector<OpenCondition>& inverted = {}) const;

 private:
  const SourceSet& sources_;
  TempFolder folder_;
  // Each file is copied when a unit first needs it.
  mutable std::vector<std::once_flag> copied_;
};

}  // namespace opcompat
