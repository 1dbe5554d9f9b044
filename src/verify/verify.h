#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "registry/history.h"
#include "registry/registry.h"
#include "verify/backend.h"
#include "verify/cell.h"
#include "verify/mode.h"
#include "verify/selection.h"
#include "verify/stated_inputs.h"

namespace opcompat {

// What the pointers point to must outlive the run. Each may be null, and each function empty.
struct VerifyOptions {
  // Everything, if it is empty.
  Selection selection{};
  std::uint32_t seed = 0;
  // How the backend runs its ops, and the type of device that it runs them on.
  Mode mode = Mode::kPlain;
  std::string device = "CPU";
  // For kernels that must be flawless, as ours: every fault is an error, however slight.
  bool is_strict = false;
  // Adds the checks that take minutes: sums that are long enough for float, more lone values, and
  // all cases in the modes that otherwise take a sample.
  bool is_thorough = false;
  // Earlier signatures, whose nodes must still compute the same.
  const History* history = nullptr;
  // The ops before the change under check: a meaningless dtype that they lack is an error.
  const Registry* before = nullptr;
  // Its faults are pre-existing.
  Backend* baseline = nullptr;
  // For an op of the user's, the op whose meaning it shares.
  std::map<std::string, std::string> references{};
  // What the config says about the inputs of ops that the judge does not know.
  std::map<std::string, StatedInputs> stated_inputs{};
  // For an op that the judge does not know. It gets the op's cells, each `no-kernel` or `untested`,
  // may settle them and add findings, and is called from several threads.
  std::function<void(const OpEntry&, Verification&)> cross_dtype_check{};
  // For such an op: why running it may do harm, or nothing.
  std::function<std::optional<std::string>(const OpEntry&)> reason_not_to_run{};
  // The arguments that a replay needs besides the op and the dtype, each after a blank.
  std::string replay_arguments{};

  // Returns the op whose meaning `op` has: the one in `references`, or else `op` itself.
  std::string ReferenceOf(const std::string& op) const {
    const auto named = references.find(op);
    return named != references.end() ? named->second : op;
  }
};

// Runs generated cases for each op and dtype of `registry` on `backend`, and judges the results.
// The outcome does not depend on the number of threads.
Verification Verify(const Registry& registry, Backend& backend, const VerifyOptions& options);

}  // namespace opcompat
