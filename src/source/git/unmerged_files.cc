#include "source/git/unmerged_files.h"

#include <set>
#include <utility>

#include "base/file.h"
#include "base/temp_folder.h"
#include "source/file_tree.h"
#include "source/git/index.h"
#include "source/git/lfs.h"

namespace opcompat {

std::map<std::string, Versions<std::string>> ListUnmergedFiles(const GitRepository& repository) {
  std::map<std::string, Versions<std::string>> files;
  std::set<std::string> irregular;
  for (const IndexEntry& entry : ReadIndex(repository)) {
    if (entry.stage == 0) continue;
    const std::string path = JoinPath(repository.root(), entry.path);
    Versions<std::string>& ids = files[path];
    (entry.stage == 1 ? ids.base : (entry.stage == 2 ? ids.ours : ids.theirs)) = entry.id;
    if (entry.mode != GitMode::kFile) irregular.insert(path);
  }
  std::erase_if(files, [&](const auto& file) { return irregular.contains(file.first); });
  return files;
}

Versions<std::string> ReadUnmergedFile(const GitRepository& repository, const std::string& path,
                                       const Versions<std::string>& ids) {
  return MapVersions(ids, [&](const std::string& id) {
    std::string bytes;
    if (id.empty()) return bytes;
    repository.ReadObjects({id}, [&](std::size_t /*index*/, GitObject object) {
      if (object.type != "blob")
        throw MissingGitData("git has lost a version of {}", ShortPath(path));
      bytes = std::move(object.bytes);
    });
    return IsLfsPointer(bytes) ? LfsStore(repository).Read(bytes, ShortPath(path), "") : bytes;
  });
}

std::vector<std::string> ConflictedTextsOf(const GitRepository& repository, const std::string& path,
                                           const Versions<std::string>& bytes) {
  const TempFolder folder;
  return {
      repository.TryRun({"cat-file", "blob", "AUTO_MERGE:" + repository.PathFromRoot(path)}).output,
      repository
          .TryRun({"merge-file", "--stdout", folder.Write("ours", bytes.ours),
                   folder.Write("base", bytes.base), folder.Write("theirs", bytes.theirs)})
          .output};
}

}  // namespace opcompat
