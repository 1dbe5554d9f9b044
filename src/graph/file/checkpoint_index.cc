#include "graph/file/checkpoint_index.h"

#include <google/protobuf/io/coded_stream.h>

#include <algorithm>
#include <boost/endian/conversion.hpp>
#include <string>

#include "graph/file/wire.h"

// The file is a sorted table in LevelDB's format: blocks of keys and values, a block that lists
// those blocks, and a footer that points to that list.
namespace opcompat {
namespace {

constexpr std::size_t kTableFooterBytes = 48;
constexpr std::string_view kTableMagic = "\x57\xfb\x80\x8b\x24\x75\x47\xdb";

std::uint64_t TakeVarint(std::string_view& bytes) {
  google::protobuf::io::CodedInputStream input(reinterpret_cast<const std::uint8_t*>(bytes.data()),
                                               static_cast<int>(bytes.size()));
  std::uint64_t value = 0;
  if (!input.ReadVarint64(&value)) throw MalformedWire();
  bytes.remove_prefix(input.CurrentPosition());
  return value;
}

std::string_view TakeBytes(std::string_view& bytes, std::uint64_t count) {
  if (count > bytes.size()) throw MalformedWire();
  const std::string_view taken = bytes.substr(0, count);
  bytes.remove_prefix(count);
  return taken;
}

struct TableBlock {
  std::string_view bytes{};
  bool is_compressed = false;
};

// A handle is the offset and the size of a block. The byte after the block names its compression.
TableBlock TakeBlockHandle(std::string_view& handle, std::string_view file) {
  TakeBytes(file, TakeVarint(handle));
  const std::string_view bytes = TakeBytes(file, TakeVarint(handle));
  return {bytes, TakeBytes(file, 1).front() != 0};
}

// Each key is stored as the length that it shares with the key before it, and its rest. The block
// ends with a list of offsets, and their count.
template <typename OnEntry>
void ForEachTableEntry(std::string_view block, const OnEntry& on_entry) {
  constexpr std::size_t kWord = sizeof(std::uint32_t);
  if (block.size() < kWord) throw MalformedWire();
  const std::size_t offsets = boost::endian::load_little_u32(
      reinterpret_cast<const unsigned char*>(block.substr(block.size() - kWord).data()));
  if (offsets >= block.size() / kWord) throw MalformedWire();
  block.remove_suffix((offsets + 1) * kWord);
  for (std::string key; !block.empty();) {
    const std::uint64_t shared = TakeVarint(block);
    const std::uint64_t rest = TakeVarint(block);
    const std::uint64_t value_size = TakeVarint(block);
    if (shared > key.size()) throw MalformedWire();
    key.erase(shared).append(TakeBytes(block, rest));
    on_entry(key, TakeBytes(block, value_size));
  }
}

void AddToIndex(std::string_view key, std::string_view value, const OnSavedTensor& on_tensor,
                CheckpointIndex& index) {
  if (key.empty()) {
    pb::BundleHeaderProto header;
    MergeWire(value, header);
    index.shard_count = header.num_shards();
    return;
  }
  pb::BundleEntryProto entry;
  MergeWire(value, entry);
  if (entry.offset() < 0 || entry.size() < 0) throw MalformedWire();
  on_tensor(key, entry);
  if (entry.size() == 0) return;
  std::uint64_t& size = index.shard_sizes[entry.shard_id()];
  size = std::max(size, static_cast<std::uint64_t>(entry.offset()) + entry.size());
}

}  // namespace

std::optional<CheckpointIndex> ReadCheckpointIndex(std::string_view bytes,
                                                   const OnSavedTensor& on_tensor) {
  if (bytes.size() < kTableFooterBytes || !bytes.ends_with(kTableMagic)) throw MalformedWire();
  std::string_view footer = bytes.substr(bytes.size() - kTableFooterBytes);
  TakeBlockHandle(footer, bytes);
  const TableBlock list = TakeBlockHandle(footer, bytes);
  if (list.is_compressed) return std::nullopt;
  CheckpointIndex index;
  bool is_compressed = false;
  const char* read_up_to = bytes.data();
  ForEachTableEntry(list.bytes, [&](std::string_view /*last_key*/, std::string_view handle) {
    const TableBlock block = TakeBlockHandle(handle, bytes);
    // Blocks that overlap could make a small file take long to read.
    if (block.bytes.data() < read_up_to) throw MalformedWire();
    read_up_to = block.bytes.data() + block.bytes.size();
    is_compressed = is_compressed || block.is_compressed;
    if (is_compressed) return;
    ForEachTableEntry(block.bytes, [&](std::string_view key, std::string_view value) {
      AddToIndex(key, value, on_tensor, index);
    });
  });
  return is_compressed ? std::nullopt : std::optional(index);
}

}  // namespace opcompat
