#pragma once

#include <string>
#include <tuple>

#include "gate/sides.h"

// A fault is pre-existing only if the base's own files in git show it.
namespace opcompat {

// Findings with the same key are about the same part of the same op.
using FindingKey = std::tuple<const Rule*, std::string, std::string>;
inline FindingKey KeyOf(const Finding& finding) {
  return {finding.rule, finding.op, finding.subject};
}

// Marks each finding that is the same fault as one of `earlier`, or a part of that fault.
void MarkAsPreexisting(Findings& findings, const Findings& earlier);

// Marks the findings that the base's ops also have against `history`. Where the base shows a fault
// only with the help of something that is not in git, the finding gets a detail that says so.
void MarkFaultsOfBase(const Sources& sources, const ProposedChange& change, const Sides& sides,
                      const History& history, Findings& findings);

// A file that today's ops or the base's were read from, and that git does not have; "" if there is
// none. The headers of an installed TensorFlow do not count, since they register no ops.
std::string FindFileOutsideGit(const ProposedChange& change, const Sides& sides);

// Whether the base's ops are the same when they are read without the files that are not in git.
bool AreBaseOpsAllInGit(const Sources& sources, const ProposedChange& change,
                        const ProjectState& base);

}  // namespace opcompat
