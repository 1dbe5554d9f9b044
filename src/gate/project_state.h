#pragma once

#include <optional>
#include <string>

#include "gate/project.h"
#include "registry/history.h"
#include "registry/registry.h"
#include "source/sources.h"

namespace opcompat {

// A project before or after a change. It may lack ops, a history or both.
struct ProjectState {
  ProjectFiles files{};
  std::optional<Registry> ops{};
  // The error from reading the ops, if their files exist but cannot be read.
  std::string ops_error{};
  // The files that the ops depend on and the reader's findings, if the ops were read from C++.
  CppReading reading{};
  // All the entries that ops are checked against.
  std::optional<History> history{};
  // The entries that the history's own files record. It is set only if `history` has more than
  // those: entries from an outranked history, or from just one side of a merge conflict.
  std::optional<History> recorded_history{};

  // The entries that a change must not take away. Null if there is no history.
  const History* Recorded() const;
};

// The project as it is now, or as a change leaves it. Throws if `files` names ops that are not
// there, or if anything cannot be read.
// If `twin` is given, it has the same files as `tree`, and the history is read from it meanwhile.
ProjectState LoadToday(Sources& sources, const FileTree& tree, ProjectFiles files,
                       const FileTree* twin = nullptr);

// Whether both have the same ops, with the same signatures.
bool HaveSameSignatures(const Registry& left, const Registry& right);

// "1563 ops in ops.pbtxt" and "3316 entries in history.pbtxt".
std::string Describe(const Registry& registry);
std::string Describe(const History& history);

}  // namespace opcompat
