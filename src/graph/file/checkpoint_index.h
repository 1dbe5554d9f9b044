#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string_view>

#include "proto/graph.pb.h"

namespace opcompat {

// What the .index file of a checkpoint says about the .data files beside it.
struct CheckpointIndex {
  int shard_count = 0;
  // The least size in bytes of each shard that holds a tensor.
  std::map<int, std::uint64_t> shard_sizes{};
};

using OnSavedTensor = std::function<void(std::string_view name, const pb::BundleEntryProto& entry)>;

// Reads the bytes of such a file, and calls `on_tensor` for each tensor. Returns
// nullopt if the file is compressed, which TensorFlow does not do. Throws MalformedWire. Checksums
// are not verified.
std::optional<CheckpointIndex> ReadCheckpointIndex(std::string_view bytes,
                                                   const OnSavedTensor& on_tensor);

}  // namespace opcompat
