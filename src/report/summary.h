#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "registry/finding.h"
#include "report/run_outcome.h"

// What every format says about findings in the same way.
namespace opcompat {

// Each finding counts once: by its severity only if it is neither waived nor pre-existing.
struct Tally {
  explicit Tally(const Findings& findings);

  // "2 errors, 1 warning, 3 waived".
  std::string Describe() const;

  std::size_t errors = 0, warnings = 0, infos = 0, waived = 0, preexisting = 0;
};

// "opcompat failed: 1 error, 0 warnings, 2 infos".
std::string DescribeOutcome(const Findings& findings, const RunOutcome& outcome);

// Each finding is in one list, as for Tally.
struct FindingsByStanding {
  explicit FindingsByStanding(const Findings& findings);

  std::vector<const Finding*> errors, warnings, infos, waived, preexisting;
};

// Live findings first, errors before warnings before infos; otherwise in their own order.
std::vector<const Finding*> MostSevereFirst(const Findings& findings);

// Whose graphs the finding breaks, or "".
std::string_view WhomItBreaks(const Finding& finding);

// "Op: message", or the message alone.
std::string Headline(const Finding& finding);

// "waived: REASON", "pre-existing", or "" for a live finding.
std::string DescribeExcuse(const Finding& finding);

// Whom it breaks, the fix and the excuse, where it has them: "Fix: Restore the default."
std::vector<std::string> DetailsOf(const Finding& finding);

// One of a finding's texts, cut so that it cannot fill a report whose size is limited.
std::string Clip(std::string_view text);

// The sentence for a report that had no room for its last `count` findings.
std::string DescribeCut(std::size_t count);

// Findings of one rule with one message, in the order of the first of each group.
std::vector<std::vector<const Finding*>> GroupAlike(const std::vector<const Finding*>& findings);

}  // namespace opcompat
