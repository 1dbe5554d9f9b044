#include "base/inputs.h"

#include <sys/stat.h>

#include <filesystem>
#include <mutex>
#include <optional>
#include <set>
#include <utility>

namespace opcompat {
namespace {

using Inode = std::pair<dev_t, ino_t>;

struct MarkedInodes {
  std::mutex mutex;
  std::set<Inode> inodes;
};

MarkedInodes& Marked() {
  static MarkedInodes marked;
  return marked;
}

// Returns nullopt if the path does not exist, or is a device or a pipe, which a write cannot
// replace.
std::optional<Inode> InodeOf(const std::string& path) {
  struct stat status {};
  if (::stat(path.c_str(), &status) != 0) return std::nullopt;
  if (!S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode)) return std::nullopt;
  return Inode(status.st_dev, status.st_ino);
}

}  // namespace

void MarkAsInput(const std::string& path) {
  const std::optional<Inode> inode = InodeOf(path);
  const std::scoped_lock lock(Marked().mutex);
  if (inode) Marked().inodes.insert(*inode);
}

bool IsInput(const std::string& path) {
  std::error_code is_special;
  const std::scoped_lock lock(Marked().mutex);
  for (auto place = std::filesystem::weakly_canonical(std::filesystem::absolute(path), is_special);
       place.has_relative_path(); place = place.parent_path()) {
    const std::optional<Inode> inode = InodeOf(place);
    if (inode && Marked().inodes.contains(*inode)) return true;
  }
  return false;
}

}  // namespace opcompat
