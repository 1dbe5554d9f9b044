#include "commands/gate/past_releases.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "compat/unknown_parts.h"
#include "gate/git_change.h"
#include "source/git/tree.h"
#include "source/internal_ops.h"

namespace opcompat {
namespace {

struct NamedPast {
  std::string name{};
  // Empty for a source.
  std::string commit{};
};

// Sorts the commits by where they leave the current branch, and leaves each source in its place. A
// fix of 1.9 that is tagged after 1.10 must not count as the last release.
void SortByBranchPoint(std::vector<NamedPast>& given, const GitRepository* repository) {
  std::vector<std::pair<long, NamedPast>> commits;
  for (const NamedPast& past : given) {
    if (past.commit.empty()) continue;
    const std::vector<std::string> bases = repository->FindMergeBases(past.commit, {"HEAD"});
    const std::string depth =
        bases.empty() ? "0" : repository->Run({"rev-list", "--count", bases.front()});
    commits.emplace_back(ParseInteger<long>(Trim(depth)).value(), past);
  }
  std::ranges::sort(commits, [](const auto& one, const auto& other) {
    if (one.first != other.first) return one.first < other.first;
    return ::strverscmp(one.second.name.c_str(), other.second.name.c_str()) < 0;
  });
  auto next = commits.begin();
  for (NamedPast& past : given) {
    if (!past.commit.empty()) past = (next++)->second;
  }
}

// `git tag` lists v1.10 before v1.2, and in that order each new attr would seem to be removed.
std::vector<NamedPast> AncestorsFirst(const std::vector<NamedPast>& given,
                                      const GitRepository* repository) {
  std::vector<NamedPast> sorted;
  for (const NamedPast& past : given) {
    const auto descends = [&](const NamedPast& other) {
      return !past.commit.empty() && !other.commit.empty() && other.commit != past.commit &&
             repository->TryRun({"merge-base", "--is-ancestor", past.commit, other.commit})
                     .status == 0;
    };
    sorted.insert(std::ranges::find_if(sorted, descends), past);
  }
  return sorted;
}

Registry LoadOpsAtCommit(Workspace& workspace, const SharedRepository& repository,
                         const NamedPast& past) {
  const GitTree tree(repository, past.commit, past.name);
  SourceList paths = workspace.Ops();
  const auto is_there = [&](const std::string& path) {
    return IsPathInTree(tree, path) && repository->Holds(path) && tree.Has(path);
  };
  const SourceList absent(std::stable_partition(paths.begin(), paths.end(), is_there), paths.end());
  paths.resize(paths.size() - absent.size());
  if (paths.empty()) {
    throw Error("{0} has no {1}; if its ops were elsewhere, name them as {0}:PATH", past.name,
                JoinSources(workspace.Ops()));
  }
  if (!absent.empty()) {
    workspace.Warn(fmt::format("{} has no {}, so only {} was read there", past.name,
                               JoinSources(absent), JoinSources(paths)));
  }
  return workspace.sources().LoadRegistry(tree, paths);
}

// A history must not get a guess, or an op that today's source could never show.
Registry RecordableOps(const Registry& ops, const Registry& today) {
  const OmittedInternalOps omitted(today);
  std::vector<OpEntry> entries;
  for (const OpEntry& op : ops.ops()) {
    if (op.unknown != nullptr && !IsExcludedOp(op))
      throw Error("cannot record {} in a history, since it knows {} only in part", ops.label(),
                  op.name());
    if (!omitted.Contains(op)) entries.push_back(op);
  }
  return {ops.label(), std::move(entries), ops.unread()};
}

}  // namespace

std::vector<PastRelease> LoadPastReleases(Workspace& workspace,
                                          const std::vector<std::string>& names,
                                          const Registry& today) {
  SharedRepository repository;
  std::vector<NamedPast> given;
  for (const std::string& name : names) {
    NamedPast& past = given.emplace_back(NamedPast{name});
    if (SplitRevision(name) || name == "-") continue;
    const std::optional<std::string> checkout = FindProjectCheckout(workspace.Project());
    if (!checkout && Disk().Has(name)) continue;
    if (repository == nullptr)
      repository = std::make_shared<GitRepository>(checkout.value_or(workspace.Project().folder));
    past.commit = Disk().Has(name) ? repository->FindCommit(name).value_or("")
                                   : repository->ResolveCommit(name);
  }
  SortByBranchPoint(given, repository.get());
  std::vector<PastRelease> releases;
  for (const NamedPast& past : AncestorsFirst(given, repository.get())) {
    const Registry ops = past.commit.empty() ? workspace.sources().LoadRegistry(past.name)
                                             : LoadOpsAtCommit(workspace, repository, past);
    releases.push_back({past.name, RecordableOps(ops, today)});
  }
  return releases;
}

}  // namespace opcompat
