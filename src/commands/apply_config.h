#pragma once

#include "commands/result.h"
#include "commands/workspace.h"
#include "policy/policy.h"

// The last step of a command: the user's severities and waivers.
namespace opcompat {

// Applies the workspace's config.
CommandResult ApplyConfig(const Workspace& workspace, Report report, const WaiverScope& scope = {});

// Applies another version of the config, such as the staged one.
CommandResult ApplyConfig(const Workspace& workspace, const Config& config, Report report,
                          const WaiverScope& scope);

// Whether any finding is still an error under `config`, and is not waived.
bool KeepsErrors(const Config& config, Findings findings);

}  // namespace opcompat
