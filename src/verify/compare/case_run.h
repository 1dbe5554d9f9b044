#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "verify/compare/fault.h"

namespace opcompat {

// One call, run and judged.
struct CaseRun : OutcomeCheck {
  // What the kernel gave, if that has the right shapes.
  std::vector<Tensor> outputs{};
  // Set if the backend had no kernel for it.
  std::optional<std::string> no_kernel{};
  // How the result differs from the baseline's, if it does and is no new fault.
  std::optional<Fault> change{};
};

// Judges `call` as a call of the op `reference`. It is not run if nothing about it is specified.
// `baseline` may be null.
CaseRun RunCase(std::string_view reference, const OpCall& call, Backend& backend,
                Backend* baseline);

// The same, but with an expectation that does not come from the judge. `origin` is as for
// CheckOutcome.
CaseRun RunCase(const judge::Expectation& expectation, std::string_view origin, const OpCall& call,
                Backend& backend, Backend* baseline);

}  // namespace opcompat
