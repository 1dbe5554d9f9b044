#pragma once

#include <optional>

#include "proto/release.pb.h"

namespace opcompat {

// Makes the record of a build that registers `ops` and `kernels`. The record is the same whatever
// their order, and has no documentation, internal ops or ops of TensorFlow's own unit tests.
pb::ReleaseRecord MakeRecord(const pb::ReleaseFacts& facts, pb::OpList ops,
                             const std::optional<pb::KernelList>& kernels);

}  // namespace opcompat
