#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "registry/finding.h"
#include "registry/registry.h"

namespace opcompat {

// A finding of `diff`, with what release notes need to know besides.
struct Change {
  Finding finding{};
  // The op after the change; for a removal, before it.
  std::shared_ptr<const pb::OpDef> op{};
  // For an op that is deprecated or gone: what to use instead, or "".
  std::string successor{};
  // For a new op that succeeds another: which attrs became inputs or the reverse, in words, or "".
  std::string moves{};
};

// A commit as people name it. Its strings are raw.
struct CommitSummary {
  std::string short_id{}, date{}, subject{};
};

// The changes between two neighbouring sources, or those of one commit.
struct ChangelogStep {
  std::string from{}, to{};
  std::vector<Change> changes{};
  std::optional<CommitSummary> commit{};
};

struct SkippedCommit {
  CommitSummary commit{};
  // On one line.
  std::string reason{};
  // True if the commit before this one was skipped too.
  bool follows_skipped = false;
};

struct Changelog {
  std::string from{}, to{};
  // Oldest first.
  std::vector<ChangelogStep> steps{};
  std::vector<SkippedCommit> skipped{};
  // Sentences on what was read.
  std::vector<std::string> notes{};
};

// One change for each finding of DiffRegistries.
std::vector<Change> ChangesBetween(const Registry& before, const Registry& after);

}  // namespace opcompat
