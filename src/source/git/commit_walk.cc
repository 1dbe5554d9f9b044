#include "source/git/commit_walk.h"

#include <fmt/format.h>

#include <utility>

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "extract/reading_cache.h"
#include "source/git/commit_changes.h"
#include "source/git/lfs.h"
#include "source/git/tree.h"

namespace opcompat {

void CommitWalk::WalkFile(const SharedRepository& repository, const std::vector<Commit>& commits,
                          const std::string& path_from_root) {
  std::vector<std::string> names;
  names.reserve(commits.size());
  for (const Commit& commit : commits) names.push_back(commit.id + ":" + path_from_root);
  LfsStore lfs(*repository);
  std::vector<const Commit*> without_file;
  repository->ReadObjects(names, [&](std::size_t index, GitObject object) {
    if (object.type != "blob") without_file.push_back(&commits[index]);
    Visit(commits[index], index == 0, [&]() -> std::optional<Registry> {
      if (object.type != "blob") return std::nullopt;
      const std::string label = commits[index].summary.short_id + ":" + path_from_root;
      if (IsLfsPointer(object.bytes))
        object.bytes = lfs.Read(object.bytes, label, commits[index].id);
      Registry registry(label, sources_.reader().Read(object.bytes, label));
      if (registry.ops().empty()) throw Error("{}: empty: it holds no ops", label);
      return registry;
    });
  });
  // Git reports "missing" both for a file that a commit lacks and for an object that is lost from
  // its store. Reading the file through GitTree throws in the second case.
  const std::string path = repository->PathOnDisk(path_from_root);
  for (const Commit* commit : without_file) {
    const GitTree tree(repository, commit->id, commit->summary.short_id);
    if (tree.KindOf(path) == FileTree::Kind::kFile) tree.Read({path});
  }
}

void CommitWalk::WalkTrees(const SharedRepository& repository, const std::vector<Commit>& commits,
                           const std::vector<std::string>& paths, bool are_combined) {
  ReadingCache cache;
  CppOptions options = sources_.options().cpp;
  options.cache = &cache;
  CommitChanges changes(*repository, commits);
  CppReading reading;
  std::vector<std::string> real_paths;
  for (std::size_t index = 0; index < commits.size(); ++index) {
    const Commit& commit = commits[index];
    if (changes.LeavesAlone(index, real_paths, reading)) {
      Repeat(commit);
      continue;
    }
    reading = {};
    real_paths.clear();
    Visit(commit, index == 0, [&]() -> std::optional<Registry> {
      const GitTree tree(repository, commit.id, commit.summary.short_id);
      for (const std::string& path : paths) real_paths.push_back(tree.Resolve(path));
      for (const std::string& path : paths) {
        if (tree.Has(path))
          return sources_.LoadRegistry(tree, are_combined ? paths : SourceList{path}, options,
                                       reading);
      }
      return std::nullopt;
    });
    if (!skipped_last_) ReportOnce(reading.findings);
  }
}

void CommitWalk::Visit(const Commit& commit, bool is_before_range,
                       const std::function<std::optional<Registry>()>& load) {
  progress_.Advance();
  std::optional<Registry> registry;
  try {
    registry = load();
    if (!registry && is_before_range) registry.emplace();
    if (!registry) throw Error("the ops are not there");
  } catch (const Error& error) {
    const std::string_view message = error.what();
    changelog_.skipped.push_back({commit.summary,
                                  std::string(message.substr(0, message.find('\n'))),
                                  std::exchange(skipped_last_, true)});
    return;
  }
  skipped_last_ = false;
  if (previous_) {
    has_compared_ = true;
    ChangelogStep step{previous_id_, commit.summary.short_id, ChangesBetween(*previous_, *registry),
                       commit.summary};
    if (!step.changes.empty()) changelog_.steps.push_back(std::move(step));
  } else if (!is_before_range) {
    changelog_.notes.push_back(
        fmt::format("What changed up to and in {}, the first readable commit, is not known.",
                    commit.summary.short_id));
  }
  previous_ = std::move(registry);
  previous_id_ = commit.summary.short_id;
}

void CommitWalk::Repeat(const Commit& commit) {
  progress_.Advance();
  if (skipped_last_) {
    changelog_.skipped.push_back({commit.summary, changelog_.skipped.back().reason, true});
  } else {
    has_compared_ = true;
    previous_id_ = commit.summary.short_id;
  }
}

void CommitWalk::ReportOnce(const Findings& findings) {
  for (const Finding& finding : findings) {
    const std::string& path = finding.location.path;
    const std::string key =
        Join({path.substr(path.find(':') + 1), finding.op, finding.message}, "\n");
    if (reported_.insert(key).second) sources_.options().on_finding(finding);
  }
}

}  // namespace opcompat
