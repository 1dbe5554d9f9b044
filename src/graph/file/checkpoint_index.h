#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string_view>

namespace opcompat {

// What the .index file of a checkpoint says about the .data files beside it.
struct CheckpointIndex {
  int shard_count = 0;
  // The least size in bytes of each shard that holds a tensor.
  std::map<int, std::uint64_t> shard_sizes{};
};

// Reads the bytes of such a file, and calls `on_tensor` with the name of each tensor. Returns
// nullopt if the file is compressed, which TensorFlow does not do. Throws MalformedWire. Checksums
// are not verified.
std::optional<CheckpointIndex> ReadCheckpointIndex(
    std::string_view bytes, const std::function<void(std::string_view)>& on_tensor);

}  // namespace opcompat
