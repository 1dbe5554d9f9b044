#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "extract/extract.h"
#include "release/version.h"

namespace opcompat {

// What the headers of a TensorFlow tree, or of an installed TensorFlow, say about its dtypes.
struct TreeHeaders {
  // True if the sources are inside the tree, and false if an include folder leads to it.
  bool holds_sources = false;
  // Only the classes that the headers define.
  BuildDtypes dtypes{};
  std::optional<VersionNumber> version{};
  // About the classes that could not be read with certainty.
  Findings findings{};
};

// Looks for tensorflow/core in `folder` and above it, and then in the include folders. The result
// is empty if it is in none of them.
TreeHeaders ReadTreeHeaders(const CppSources& sources, const SourceTree::Path& folder);

// Returns the word after `name` on the first line that defines it as a macro or a Bazel variable,
// without its quotes. Returns "" if there is no such line.
std::string DefinedValue(std::string text, std::string_view name);

}  // namespace opcompat
