#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/progress.h"
#include "source/git/commit_range.h"
#include "source/sources.h"

namespace opcompat {

// Compares each commit that it is given with the last one that it could read.
class CommitWalk {
 public:
  CommitWalk(Changelog& changelog, const Sources& sources, std::size_t commit_count)
      : changelog_(changelog), sources_(sources), progress_("Reading commits", commit_count) {}

  // One git process streams the file of every commit, while we parse the one before.
  void WalkFile(const SharedRepository& repository, const std::vector<Commit>& commits,
                const std::string& path_from_root);

  // Works for any kind of source. Each commit's ops are read from the first of `paths` that it has,
  // or from all that it has if they `are_combined`.
  void WalkTrees(const SharedRepository& repository, const std::vector<Commit>& commits,
                 const std::vector<std::string>& paths, bool are_combined);

  bool has_compared() const { return has_compared_; }

 private:
  // `load` returns nullopt if the commit lacks the ops. For the commit before the range, that
  // counts as an empty list of ops. Any other such commit is skipped.
  void Visit(const Commit& commit, bool is_before_range,
             const std::function<std::optional<Registry>()>& load);

  // For a commit whose ops are known to be those of the last one.
  void Repeat(const Commit& commit);

  // What is said about how C++ was read holds for many commits in a row.
  void ReportOnce(const Findings& findings);

  Changelog& changelog_;
  const Sources& sources_;
  ProgressCounter progress_;
  std::set<std::string> reported_;
  std::optional<Registry> previous_;
  std::string previous_id_;
  bool has_compared_ = false, skipped_last_ = false;
};

}  // namespace opcompat
