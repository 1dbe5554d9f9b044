#include "source/git/changelog.h"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "base/error.h"
#include "base/text.h"
#include "source/git/commit_range.h"
#include "source/git/commit_walk.h"
#include "source/git/tree.h"
#include "source/project_files.h"

namespace opcompat {
namespace {

// The paths that hold the ops at either end of the range, the preferred one first.
std::vector<std::string> FindOpsPaths(const SharedRepository& repository, const CommitRange& range,
                                      const OpsInCommits& ops) {
  std::vector<std::string> paths;
  const GitTree last(repository, range.to_id, range.to);
  const GitTree first(repository, range.from_id, range.from);
  if (!ops.paths.empty()) paths = ops.paths;
  for (const GitTree* tree : {&last, &first}) {
    const auto found =
        ops.may_search && ops.paths.size() < 2 ? FindOpsFile(*tree, ".") : std::nullopt;
    if (found && std::ranges::count(paths, *found) == 0) paths.push_back(*found);
  }
  const auto is_absent = [&](const std::string& path) {
    return !last.Has(path) && !first.Has(path);
  };
  const auto absent = std::ranges::find_if(ops.paths, is_absent);
  std::erase_if(paths, is_absent);
  if (!paths.empty() && (ops.paths.size() < 2 || absent == ops.paths.end())) return paths;
  throw Error("found no {} at {} or at {}; name the path of the ops with --ops",
              absent == ops.paths.end() ? "ops.pbtxt" : *absent, range.from, range.to);
}

// Links matter because a commit can change a link's target file without touching the link.
bool HoldsLinks(const GitRepository& repository, const CommitRange& range,
                const std::vector<std::string>& paths_from_root) {
  return std::ranges::any_of(paths_from_root, [&](const std::string& path) {
    const std::string listing =
        "\n" + repository.Run({"ls-tree", "-r", range.to_id, "--", path.empty() ? "." : path});
    return listing.find("\n120000 ") != std::string::npos;
  });
}

bool IsOneOpList(const std::vector<std::string>& paths) {
  return paths.size() == 1 && !IsNamedLikeHistory(paths[0]) &&
         (paths[0].ends_with(".pbtxt") || IsBinaryPath(paths[0]));
}

}  // namespace

Changelog ChangelogOfCommits(const std::string& range_spelling, const OpsInCommits& ops,
                             const Sources& sources) {
  const auto repository = std::make_shared<const GitRepository>(".");
  const CommitRange range(*repository, range_spelling);
  const std::vector<std::string> paths = FindOpsPaths(repository, range, ops);
  std::vector<std::string> from_root;
  from_root.reserve(paths.size());
  for (const std::string& path : paths) from_root.push_back(repository->PathFromRoot(path));
  // C++ changes with the headers that it includes, wherever they are.
  const GitTree last(repository, range.to_id, range.to);
  const bool depends_on_other_paths =
      HoldsLinks(*repository, range, from_root) ||
      (!IsOneOpList(paths) &&
       std::ranges::any_of(paths, [&](const std::string& path) { return HoldsCpp(last, path); }));
  std::vector<Commit> commits = ListCommits(
      *repository, range, depends_on_other_paths ? std::vector<std::string>() : from_root);

  Changelog changelog{.from = range.from, .to = range.to};
  if (commits.empty()) {
    const bool is_backwards =
        range.from_id != range.to_id && ListCommits(*repository, range, {}).empty();
    changelog.notes = {
        is_backwards
            ? fmt::format("{} already holds every commit of {}; the older one comes first in A..B.",
                          range.from, range.to)
            : fmt::format("No commit of the range touches {}.", JoinWithAnd(from_root))};
    return changelog;
  }
  if (commits.front().parent_id.empty()) {
    throw Error(
        "the first parents of {} never meet the history of {}; if this clone is shallow, run "
        "'git fetch --unshallow'",
        range.to, range.from);
  }
  changelog.notes = {fmt::format("Looked at {} in {}, along first parents.", JoinWithAnd(from_root),
                                 Count(commits.size(), "commit"))};
  commits.insert(commits.begin(), DescribeCommit(*repository, commits.front().parent_id));

  CommitWalk walk(changelog, sources, commits.size());
  if (IsOneOpList(paths)) {
    walk.WalkFile(repository, commits, from_root[0]);
  } else {
    walk.WalkTrees(repository, commits, paths, ops.paths.size() > 1);
  }
  if (!walk.has_compared()) {
    const SkippedCommit& last = changelog.skipped.back();
    throw Error("{} has no two readable commits to compare; at {}: {}", range_spelling,
                last.commit.short_id, last.reason);
  }
  return changelog;
}

}  // namespace opcompat
