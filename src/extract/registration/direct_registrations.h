#pragma once

#include <vector>

#include "extract/evaluate/constants.h"
#include "registry/finding.h"
#include "registry/unread_ops.h"

namespace opcompat {

// Finds the code that registers ops through the registry itself or builds them with OpDefBuilder.
// Such ops are not read, so each place also gets a warning in `findings`.
std::vector<DirectRegistration> FindDirectRegistrations(Tokens code, Constants& constants,
                                                        const SourceSet& sources,
                                                        Findings& findings);

}  // namespace opcompat
