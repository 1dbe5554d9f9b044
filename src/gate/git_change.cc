#include "gate/git_change.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "source/git/tree.h"
#include "source/git/work_tree.h"
#include "source/with_unversioned_files.h"

namespace opcompat {
namespace {

constexpr std::size_t kShortIdLength = 10;

std::vector<std::string> ListChanged(const GitRepository& repository, const std::string& before,
                                     const GitSide& after) {
  const bool is_commit = after.kind == GitSide::Kind::kCommit;
  std::vector<std::string> arguments;
  if (before.empty()) {
    arguments = is_commit
                    ? std::vector<std::string>{"ls-tree", "-r", "-z", "--name-only", after.commit}
                    : std::vector<std::string>{"ls-files", "-z"};
  } else {
    arguments = {is_commit ? "diff-tree" : "diff-index",
                 "-r",
                 "-z",
                 "--name-only",
                 "--no-renames",
                 "--ignore-submodules=none",
                 before};
    if (after.kind == GitSide::Kind::kIndex) arguments.insert(arguments.begin() + 1, "--cached");
    if (is_commit) arguments.push_back(after.commit);
    arguments.emplace_back("--");
  }
  std::vector<std::string> paths = repository.ListPaths(arguments);
  if (after.kind == GitSide::Kind::kWorkTree) {
    std::ranges::move(repository.ListPaths({"ls-files", "-z", "--others", "--exclude-standard"}),
                      std::back_inserter(paths));
  }
  return paths;
}

std::shared_ptr<const FileTree> TreeInGit(const SharedRepository& repository, const GitSide& side) {
  if (side.kind == GitSide::Kind::kIndex)
    return std::make_shared<GitTree>(repository, ReadIndex(*repository));
  const bool is_head = repository->FindCommit("HEAD") == side.commit;
  return std::make_shared<GitTree>(repository, side.commit,
                                   is_head ? "" : side.commit.substr(0, kShortIdLength));
}

}  // namespace

std::optional<std::string> FindProjectCheckout(const ProjectSpec& spec) {
  const ProjectFiles files = LocateProject(spec, Disk(), spec.config);
  std::optional<std::string> of_files;
  for (const std::string& path : files.HistoryAndOps()) {
    if (!IsPathInTree(Disk(), path)) continue;
    // Of several sources, one may be in a submodule of the checkout that has the others.
    std::optional<std::string> checkout = FindWorkTree(path);
    const bool is_outer =
        files.ops.size() > 1 && of_files && checkout && IsWithin(*of_files, *checkout);
    if (!of_files || is_outer) of_files = std::move(checkout);
  }
  if (!of_files) of_files = FindWorkTree(spec.folder);
  if (!of_files) return std::nullopt;
  for (const std::string& place : {spec.config ? spec.config_path : ".", std::string(".")}) {
    std::optional<std::string> outer = FindWorkTree(place);
    if (outer && IsWithin(*of_files, *outer) &&
        (outer == of_files || WorkTree(*outer).IsInIndex(*of_files)))
      return outer;
  }
  return of_files;
}

std::vector<HiddenPlace> FindHiddenSubmodules(
    const GitRepository& repository, const std::string& before, const GitSide& after,
    const std::function<bool(const std::string&)>& matters) {
  std::vector<HiddenPlace> places;
  for (const UnseenSubmodule& submodule :
       FindUnseenSubmodules(repository, before, after, matters)) {
    places.push_back({.path = submodule.path,
                      .problem = submodule.problem,
                      .is_changed = submodule.before != submodule.after,
                      .is_removed = submodule.after.empty()});
  }
  return places;
}

ProposedChange ChangeInGit(const SharedRepository& repository, const std::string& before,
                           const GitSide& named_after, std::string base_name) {
  ProposedChange change{
      .before = std::make_shared<GitTree>(repository, before, before.substr(0, kShortIdLength)),
      .base_name = std::move(base_name),
      .root = repository->root(),
      .repository = repository};
  GitSide after = named_after;
  if (after.kind != GitSide::Kind::kWorkTree) {
    change.after = std::make_shared<WithUnversionedFiles>(TreeInGit(repository, after));
  } else if (FindWorkTree(change.root) == change.root || std::getenv("GIT_WORK_TREE") != nullptr) {
    const auto checkout = std::make_shared<const WorkTree>(change.root, repository);
    change.after = checkout;
    change.is_tracked = [checkout](const std::string& path) { return checkout->IsInIndex(path); };
  } else {
    // In a bare repository, today's files are named as REV:PATH.
    change.after = {std::shared_ptr<void>(), &Disk()};
    after = {.commit = repository->ResolveCommit("HEAD")};
  }
  const auto changed = std::make_shared<std::optional<std::vector<std::string>>>();
  change.list_changed = [=] {
    if (!*changed) *changed = ListChanged(*repository, before, after);
    return **changed;
  };
  change.find_hidden = [=](const auto& matters) {
    return FindHiddenSubmodules(*repository, before, after, matters);
  };
  return change;
}

}  // namespace opcompat
