#pragma once

#include <optional>
#include <string>

#include "commands/workspace.h"
#include "compat/three_way/dtype_numbers.h"

namespace opcompat {

// The fork, its base or its upstream.
struct ForkSide {
  SourceList sources{};
  Registry ops{};
  // Set if a source is a whole TensorFlow tree, whose tensorflow/core/ops was read as C++.
  std::optional<TreePath> top{};
  // The first of the sources that is a release, or null.
  const NamedRelease* release = nullptr;
  // True if a source is a release or a library, and so has all the ops of a build.
  bool has_build = false;
  // The ops.pbtxt that lies in a folder of C++ that was read. It may lag behind the C++.
  std::optional<Registry> list_beside_cpp{};
  // The folder of C++ from which a source that is an ops.pbtxt was generated, or "".
  std::string cpp_beside_list{};
  // From the tree's types.proto, or from the release.
  std::optional<DtypeNumbers> dtypes{};
};

// Loads a source as other commands do. It also takes a revision, or the top folder of a tree, and
// finds the ops there. Of a TensorFlow tree, it reads the C++ unless it `prefers_list`.
ForkSide LoadForkSide(Workspace& workspace, const std::string& spelling, bool prefers_list);

}  // namespace opcompat
