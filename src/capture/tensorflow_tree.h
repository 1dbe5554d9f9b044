#pragma once

#include "proto/release.pb.h"
#include "source/sources.h"

namespace opcompat {

// Returns true for the top of a checkout of TensorFlow, and for its folder tensorflow/.
bool IsTensorFlowTree(const TreePath& place);

// Reads the ops, kernels and versions from the C++, without running anything. The behaviour is
// copied from the nearest measured release.
pb::ReleaseRecord ReadTensorFlowTree(const TreePath& place, Sources& sources);

}  // namespace opcompat
