#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "proto/values.pb.h"

namespace opcompat {

// Returns true if two tensors have the same dtype, the same shape and the same bits in every
// element. Each may be stored as raw content or as a list whose last value repeats. Returns false
// if either is malformed.
bool HaveEqualElements(const pb::TensorProto& a, const pb::TensorProto& b);

// Returns the bytes of a numeric tensor that has `count` elements, however it stores them. Returns
// nullopt if they cannot be decoded.
std::optional<std::string> ElementBytes(const pb::TensorProto& tensor, std::size_t count);

}  // namespace opcompat
