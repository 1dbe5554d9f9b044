#pragma once

#include <string>
#include <vector>

#include "commands/result.h"
#include "commands/workspace.h"

namespace opcompat {

// How the pre-commit program called us. It runs the same hook before a commit and in CI, where
// nothing is staged.
struct HookCall {
  // True under `pre-commit run`, as opposed to `git commit`.
  bool is_run_by_hand = false;
  // Set for --from-ref and --to-ref, and before a push.
  std::string from_ref{}, to_ref{};
};

// With none of `base`, `patch` and `is_staged`, today's ops are checked against today's history.
struct CheckRequest {
  std::string base{}, patch{};
  bool is_staged = false;
  // Matters only with `is_staged`.
  HookCall hook{};
  bool verifies = false;
  // Paths of the models to check. If empty, the config's models are used.
  std::vector<std::string> models{};
};

CommandResult RunCheck(Workspace& workspace, const CheckRequest& request);

}  // namespace opcompat
