#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "registry/finding.h"

// What every format says about findings in the same way.
namespace opcompat {

// Each finding counts once: by its severity only if it is neither waived nor pre-existing.
struct Tally {
  explicit Tally(const Findings& findings);

  // "2 errors, 1 warning, 3 waived".
  std::string Describe() const;

  std::size_t errors = 0, warnings = 0, infos = 0, waived = 0, preexisting = 0;
};

// Live findings first, errors before warnings before infos; otherwise in their own order.
std::vector<const Finding*> MostSevereFirst(const Findings& findings);

// Whose graphs the finding breaks, or "".
std::string_view WhomItBreaks(const Finding& finding);

// Findings of one rule with one message, in the order of the first of each group.
std::vector<std::vector<const Finding*>> GroupAlike(const std::vector<const Finding*>& findings);

}  // namespace opcompat
