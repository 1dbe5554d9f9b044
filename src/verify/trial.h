#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "verify/fault.h"

namespace opcompat {

// One call, run and judged.
struct Trial : Examination {
  // Set if the backend had no kernel for it.
  std::optional<std::string> no_kernel{};
  // How the result differs from the baseline's, if it does and is no new fault.
  std::optional<Fault> change{};
};

// Judges `call` as a call of the op `reference`. It is not run if nothing about it is specified.
// `baseline` may be null.
Trial RunTrial(std::string_view reference, const OpCall& call, Backend& backend, Backend* baseline);

// The same for a verdict that came from elsewhere. `standard` is as for Examine.
Trial RunTrial(const judge::Verdict& verdict, std::string_view standard, const OpCall& call,
               Backend& backend, Backend* baseline);

}  // namespace opcompat
