#pragma once

#include <string>

namespace opcompat {

// What a TensorFlow release does with a graph, besides the ops that it has.
struct Release {
  // "2.19.1".
  std::string version{};
  int graph_def_version = 0;
  int min_consumer = 0;
  int min_producer = 0;
  // Its import passes over an attr that the op does not have, instead of failing.
  bool ignores_unknown_attrs = false;
  bool has_kernel_list = false;

  // As a source is spelt: "tf:2.19.1".
  std::string Label() const { return "tf:" + version; }
};

}  // namespace opcompat
