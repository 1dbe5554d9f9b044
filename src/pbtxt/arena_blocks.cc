#include "pbtxt/arena_blocks.h"

#include <sys/mman.h>

#include <cstddef>
#include <mutex>
#include <new>
#include <vector>

namespace opcompat {
namespace {

constexpr std::size_t kHugePageBytes = std::size_t{2} << 20;
constexpr std::size_t kArenaBlockBytes = std::size_t{64} << 10;

// Pages are never given back, but the blocks of one arena serve the next.
struct BlockPool {
  std::mutex mutex;
  std::vector<void*> pages, unused;
};

// Never destroyed, since an arena may outlive the program's statics.
BlockPool& Pool() {
  static auto* const pool = new BlockPool;
  return *pool;
}

void* TakeArenaBlock(std::size_t size) {
  if (size != kArenaBlockBytes) return ::operator new(size);
  BlockPool& pool = Pool();
  const std::scoped_lock lock(pool.mutex);
  if (pool.unused.empty()) {
    void* page =
        pool.pages.emplace_back(::operator new (kHugePageBytes, std::align_val_t{kHugePageBytes}));
    ::madvise(page, kHugePageBytes, MADV_HUGEPAGE);
    for (std::size_t offset = 0; offset < kHugePageBytes; offset += size)
      pool.unused.push_back(static_cast<char*>(page) + offset);
  }
  void* block = pool.unused.back();
  pool.unused.pop_back();
  return block;
}

void ReturnArenaBlock(void* block, std::size_t size) {
  if (size != kArenaBlockBytes) return ::operator delete(block);
  const std::scoped_lock lock(Pool().mutex);
  Pool().unused.push_back(block);
}

}  // namespace

google::protobuf::ArenaOptions HugePageArenaOptions() {
  google::protobuf::ArenaOptions options;
  options.start_block_size = options.max_block_size = kArenaBlockBytes;
  options.block_alloc = TakeArenaBlock;
  options.block_dealloc = ReturnArenaBlock;
  return options;
}

}  // namespace opcompat
