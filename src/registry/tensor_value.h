#pragma once

#include "proto/values.pb.h"

namespace opcompat {

// Whether two tensors have one dtype, one shape and the same bits in every element, whether they
// are stored as raw content or as a list whose last value repeats. False if either is malformed.
bool HaveEqualElements(const pb::TensorProto& a, const pb::TensorProto& b);

}  // namespace opcompat
