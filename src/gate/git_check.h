#pragma once

#include <string>

#include "gate/gate_result.h"
#include "source/sources.h"

// Judges a change between two states of a git repository.
namespace opcompat {

// Checks the work tree against its merge base with `revision`.
GateResult CheckSinceBase(Sources& sources, const ProjectSpec& spec, const std::string& revision);

// Checks the commit `to` against its merge base with `from`.
GateResult CheckCommits(Sources& sources, const ProjectSpec& spec, const std::string& from,
                        const std::string& to);

// Checks the index against HEAD, and during a merge against each parent. Throws if a conflict is
// unresolved.
GateResult CheckStaged(Sources& sources, const ProjectSpec& spec);

// Whether a commit now would differ from HEAD, or would finish a merge.
bool IsAnythingStaged(const ProjectSpec& spec);

}  // namespace opcompat
