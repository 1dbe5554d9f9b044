#pragma once

#include <string>

#include "gate/gate_result.h"
#include "source/sources.h"

// Judges a change that git knows of.
namespace opcompat {

// The work tree, against the last commit that it shares with `revision`.
GateResult CheckSinceBase(Sources& sources, const ProjectSpec& spec, const std::string& revision);

// The commit `to`, against the last commit that it shares with `from`.
GateResult CheckCommits(Sources& sources, const ProjectSpec& spec, const std::string& from,
                        const std::string& to);

// The index against HEAD, and during a merge against each parent. Throws if a conflict is left.
GateResult CheckStaged(Sources& sources, const ProjectSpec& spec);

// Whether a commit now would differ from HEAD, or would finish a merge.
bool IsAnythingStaged(const ProjectSpec& spec);

}  // namespace opcompat
