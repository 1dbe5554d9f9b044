#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "history/lite_history.h"
#include "registry/finding.h"
#include "registry/registry.h"

namespace opcompat {

// A finding of `diff`, with the extra information that release notes need.
struct Change {
  Finding finding{};
  // The op after the change; for a removal, before it.
  std::shared_ptr<const pb::OpDef> op{};
  // For an op that is deprecated or gone: what to use instead, or "".
  std::string successor{};
  // For a new op that succeeds another, a description of which attrs became inputs or the reverse.
  // Empty if none did.
  std::string moves{};
};

// The details that identify a commit to a reader. The strings are not escaped.
struct CommitSummary {
  std::string short_id{}, date{}, subject{};
};

// The changes between two neighbouring sources, or those of one commit.
struct ChangelogStep {
  std::string from{}, to{};
  std::vector<Change> changes{};
  std::optional<CommitSummary> commit{};
  // Empty unless both sources are releases.
  std::vector<LiteChange> lite_changes{};
};

struct SkippedCommit {
  CommitSummary commit{};
  // Why the commit was skipped, on one line.
  std::string reason{};
  // True if the commit before this one was skipped too.
  bool follows_skipped = false;
};

struct Changelog {
  std::string from{}, to{};
  // Oldest first.
  std::vector<ChangelogStep> steps{};
  std::vector<SkippedCommit> skipped{};
  // Notes for the reader about the inputs, as complete sentences.
  std::vector<std::string> notes{};
};

// One change for each finding of DiffRegistries.
std::vector<Change> ChangesBetween(const Registry& before, const Registry& after);

}  // namespace opcompat
