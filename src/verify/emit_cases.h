#pragma once

#include <string>

#include "verify/verify.h"

namespace opcompat {

// The text of a case file with the selected cases and the judge's results. It has only what the
// rule for recorded cases can fairly ask of any backend, and no sweeps.
std::string EmitCases(const Registry& registry, const VerifyOptions& options);

}  // namespace opcompat
