#include "source/git/lfs.h"

#include <filesystem>

#include "base/file.h"
#include "base/text.h"
#include "source/file_tree.h"

namespace opcompat {
namespace {

// The value on the pointer's line that starts with `key`, or "".
std::string_view PointerField(std::string_view pointer, std::string_view key) {
  for (const std::string_view line : Split(pointer, '\n')) {
    if (line.starts_with(key)) return Trim(line.substr(key.size()));
  }
  return "";
}

std::string FindLfsFolder(const GitRepository& repository) {
  const std::string setting = repository.TryRun({"config", "--get", "lfs.storage"}).output;
  return std::filesystem::path(repository.root()) /
         Trim(repository.Run({"rev-parse", "--git-common-dir"})) /
         (setting.empty() ? "lfs" : Trim(setting)) / "objects";
}

}  // namespace

std::string LfsStore::Read(std::string_view pointer, const std::string& label,
                           const std::string& revision) {
  if (folder_.empty()) folder_ = FindLfsFolder(repository_);
  constexpr std::size_t kHashDigits = 64;
  const std::string_view hash = PointerField(pointer, "oid sha256:");
  if (hash.size() == kHashDigits &&
      hash.find_first_not_of("0123456789abcdef") == std::string::npos) {
    const std::string path =
        fmt::format("{}/{}/{}/{}", folder_, hash.substr(0, 2), hash.substr(2, 2), hash);
    std::error_code absent;
    const std::uintmax_t size = std::filesystem::file_size(path, absent);
    if (!absent && size == ParseInteger<std::uintmax_t>(PointerField(pointer, "size ")))
      return ReadFile(path);
  }
  throw MissingGitData("{}:1: this is a Git LFS pointer, not the file itself; run '{}'", label,
                       revision.empty() ? "git lfs pull" : "git lfs fetch origin " + revision);
}

}  // namespace opcompat
