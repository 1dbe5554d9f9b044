#pragma once

#include <string>
#include <vector>

#include "compat/three_way/merge_lists.h"
#include "pbtxt/op_list_reader.h"
#include "registry/finding.h"
#include "registry/registry.h"

namespace opcompat {

// A list has one entry for each op, which a merge replaces. A history keeps them all.
enum class OpFileKind { kList, kHistory, kUnknown };

struct ConflictedFile {
  // Where findings point. A path that ends in ".pb" makes the file binary.
  std::string path{};
  // A file of unknown kind that repeats an op is a history.
  OpFileKind kind = OpFileKind::kUnknown;
  // Empty where a version lacks the file.
  Versions<std::string> bytes{};
};

struct MergedFile {
  // A `merge-collision` for each fault. If there is any, the other members are of no use.
  Findings collisions{};
  std::string bytes{};
  std::size_t op_count = 0, entry_count = 0;
  // The ops that got a signature with the changes of both sides.
  std::vector<std::string> combined{};
  // The ops that lost entries of the base, because one side deleted them.
  std::vector<std::string> shortened{};
  // Whether knowing today's ops could change the result. It is set even if there are collisions.
  bool has_op_changed_by_both = false;
};

// Merges a history or a list of ops, op by op. The bytes do not depend on which side is ours.
// `today` has the merged ops if they are known, and else none. Throws if a version is no OpList.
MergedFile MergeOpFile(const ConflictedFile& file, const Registry& today,
                       const OpListReader& reader);

}  // namespace opcompat
