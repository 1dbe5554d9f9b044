#pragma once

#include <string>

namespace opcompat {

// The properties of a TensorFlow release, other than its ops, that decide whether it loads a graph.
struct Release {
  // "2.19.1".
  std::string version{};
  int graph_def_version = 0;
  int min_consumer = 0;
  int min_producer = 0;
  // True if graph import ignores an attr that the op does not declare, instead of failing.
  bool ignores_unknown_attrs = false;
  bool has_kernel_list = false;

  // Returns the name that selects this release on the command line, such as "tf:2.19.1".
  std::string Label() const { return "tf:" + version; }
};

}  // namespace opcompat
