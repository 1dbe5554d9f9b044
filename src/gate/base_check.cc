#include "gate/base_check.h"

#include <future>
#include <memory>

#include "base/error.h"
#include "base/text.h"
#include "gate/change_check.h"
#include "gate/plain_check.h"
#include "source/git_tree.h"
#include "source/project_files.h"

namespace opcompat {
namespace {

using MaybePath = std::optional<std::string>;

// Finds today's files in the base commit.
class BaseFinder {
 public:
  BaseFinder(const GitTree& tree, const ProjectPaths& today, ProjectPaths configured)
      : tree_(tree), today_(today), configured_(std::move(configured)) {}

  MaybePath Ops() const {
    MaybePath own = Tracked(today_.ops);
    if (Exists(Tracked(configured_.ops))) return configured_.ops;
    if (Exists(own)) return own;
    if (MaybePath then = own ? NameBeforeRename(*own) : std::nullopt) return then;
    // Ops that were named and are new may be another library than the one that a search finds.
    const bool is_named = today_.ops != FindOpsFile(Disk(), today_.folder);
    return own && is_named ? std::nullopt : FindOpsFile(tree_, today_.folder);
  }

  MaybePath History(const MaybePath& ops) const {
    MaybePath own = Tracked(today_.history);
    const bool is_named = today_.history != FindHistory(Disk(), today_.folder, today_.ops.value());
    if (Exists(Tracked(configured_.history))) return configured_.history;
    if (is_named && Exists(own)) return own;
    if (is_named) {
      if (!own) return std::nullopt;
      if (MaybePath then = NameBeforeRename(*own)) return then;
      if (MaybePath beside = FindHistoryIn(tree_, ParentOf(*own))) return beside;
    }
    // With no ops at the base either, a history there is another library's.
    if (is_named && !ops) return std::nullopt;
    const MaybePath found = FindHistory(tree_, today_.folder, ops.value_or("-"));
    return found || !Exists(own) ? found : own;
  }

 private:
  bool Exists(const MaybePath& path) const { return path && tree_.Has(*path); }

  // The path in the repository that a spelling stands for, if it stands for one.
  MaybePath Tracked(const MaybePath& spelling) const {
    if (!spelling || *spelling == "-" || IsReleaseSpelling(*spelling)) return std::nullopt;
    const bool is_on_disk = Disk().Has(*spelling);
    const auto revision = is_on_disk ? std::nullopt : SplitRevision(*spelling);
    const std::string path = revision ? tree_.repository().PathOnDisk(revision->path) : *spelling;
    return tree_.repository().Holds(path) ? MaybePath(path) : std::nullopt;
  }

  // Of a folder, by any one file that moved with it.
  MaybePath NameBeforeRename(const std::string& path) const {
    const GitRepository& repository = tree_.repository();
    if (!Disk().Has(path)) return std::nullopt;
    const std::string now = repository.PathFromRoot(path);
    const std::string renames = repository.Run(
        {"diff-index", "-M", "--diff-filter=R", "--name-status", "-z", tree_.commit(), "--"});
    const std::vector<std::string_view> fields = Split(renames, '\0');
    for (std::size_t at = 0; at + 2 < fields.size(); at += 3) {
      const std::string_view from = fields[at + 1];
      const std::string_view to = fields[at + 2];
      if (to != now && !to.starts_with(now + "/")) continue;
      const std::string_view inner = to.substr(now.size());
      if (!from.ends_with(inner)) continue;
      return JoinPath(repository.root(), from.substr(0, from.size() - inner.size()));
    }
    return std::nullopt;
  }

  const GitTree& tree_;
  const ProjectPaths& today_;
  ProjectPaths configured_;
};

// The repository is that of the project's files, which need not be the working folder's.
std::string FolderInRepository(const ProjectPaths& paths) {
  for (const MaybePath& path : {paths.history, paths.ops}) {
    if (paths.folder != "." || !path || *path == "-") continue;
    const FileTree::Kind kind = Disk().KindOf(*path);
    if (kind != FileTree::Kind::kMissing)
      return kind == FileTree::Kind::kFolder ? *path : ParentOf(*path);
  }
  return paths.folder;
}

}  // namespace

ProjectState LoadBase(const Sources& sources, const FileTree& tree, const MaybePath& ops,
                      const MaybePath& history) {
  const auto exists = [&](const MaybePath& path) { return path && tree.Has(*path); };
  ProjectState base;
  if (exists(history)) base.history = sources.LoadHistory(tree, *history);
  try {
    if (exists(ops)) base.ops = sources.LoadRegistry(tree, *ops, &base.reading_findings);
  } catch (const Error& error) {
    base.ops_error = error.what();
  }
  return base;
}

GateResult CheckSinceBase(Sources& sources, const ProjectPaths& paths, const std::string& revision,
                          const ConfiguredPaths& configured_paths) {
  // These short steps would queue for a core behind the parsing, so they go first.
  const auto repository = std::make_shared<const GitRepository>(FolderInRepository(paths));
  const std::string commit = repository->MergeBaseWith(revision);
  const GitTree tree(repository, commit, commit.substr(0, 10));
  const BaseFinder finder(tree, paths, configured_paths(tree));
  MaybePath old_ops;
  // Git does most of this work, in its own process, while today's files are parsed.
  std::future<ProjectState> base = std::async(std::launch::async, [&] {
    old_ops = finder.Ops();
    return LoadBase(sources, tree, old_ops, finder.History(old_ops));
  });
  ProjectState today = LoadToday(sources, paths);
  GateResult result = CheckChange(base.get(), std::move(today), "the merge base with " + revision);
  // A change can point the config at a copy that nothing builds from.
  const bool is_on_disk = Disk().Has(*paths.ops);
  if (result.base.ops && is_on_disk && NormalPath(*old_ops) != NormalPath(*paths.ops)) {
    result.notes.push_back(
        fmt::format("The ops have moved: they were in {}.", result.base.ops->label()));
  }
  return result;
}

}  // namespace opcompat
