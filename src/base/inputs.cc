#include "base/inputs.h"

#include <algorithm>
#include <filesystem>
#include <mutex>
#include <utility>
#include <vector>

namespace opcompat {
namespace {

using Inode = std::pair<dev_t, ino_t>;

struct MarkedInodes {
  std::mutex mutex;
  // A run marks thousands of files, and asks about only a few.
  std::vector<Inode> inodes;
};

MarkedInodes& Marked() {
  static MarkedInodes marked;
  return marked;
}

}  // namespace

void MarkAsInput(const struct stat& status) {
  // A write cannot replace a device or a pipe.
  if (!S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode)) return;
  const std::scoped_lock lock(Marked().mutex);
  Marked().inodes.emplace_back(status.st_dev, status.st_ino);
}

void MarkAsInput(const std::string& path) {
  struct stat status {};
  if (::stat(path.c_str(), &status) == 0) MarkAsInput(status);
}

bool IsInput(const std::string& path) {
  std::error_code is_special;
  const std::scoped_lock lock(Marked().mutex);
  for (auto place = std::filesystem::weakly_canonical(std::filesystem::absolute(path), is_special);
       place.has_relative_path(); place = place.parent_path()) {
    struct stat status {};
    if (::stat(place.c_str(), &status) == 0 &&
        std::ranges::count(Marked().inodes, Inode(status.st_dev, status.st_ino)) > 0)
      return true;
  }
  return false;
}

}  // namespace opcompat
