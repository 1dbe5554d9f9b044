#pragma once

#include <string>
#include <string_view>

namespace opcompat {

// How a real TensorFlow runs the ops under test.
enum class Mode {
  kPlain,   // One op at a time, with TensorFlow's own kernels.
  kOneDnn,  // The same, with oneDNN's kernels where it has them.
  kXla,     // Each op is compiled by XLA.
  kGraph,   // In a session, with the graph optimizer on and off.
};

// "plain", "onednn", "xla" or "graph".
std::string_view ModeName(Mode mode);

// Accepts those names in any letter case. Throws Error, listing them, for any other.
Mode ParseMode(const std::string& name);

}  // namespace opcompat
