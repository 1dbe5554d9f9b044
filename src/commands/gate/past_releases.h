#pragma once

#include <string>
#include <vector>

#include "commands/workspace.h"
#include "history/first_history.h"

namespace opcompat {

// Loads what `init --from` names. A revision stands for the project's ops at that revision, and any
// other word is a source. The order is kept, except that a revision goes before its descendants.
// `today` has the project's ops as they are now.
std::vector<PastRelease> LoadPastReleases(Workspace& workspace,
                                          const std::vector<std::string>& names,
                                          const Registry& today);

}  // namespace opcompat
