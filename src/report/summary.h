#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "registry/finding.h"
#include "report/run_outcome.h"

// The counts, order and wording that all formats share.
namespace opcompat {

using FindingRefs = std::vector<const Finding*>;

// Each finding is counted once: as waived, else as pre-existing, else by its severity.
struct FindingCounts {
  explicit FindingCounts(const Findings& findings);

  // Returns, for example, "2 errors, 1 warning, 0 infos, 3 waived".
  std::string Describe() const;

  std::size_t errors = 0, warnings = 0, infos = 0, waived = 0, preexisting = 0;
};

// Returns, for example, "opcompat failed: 1 error, 0 warnings, 2 infos".
std::string DescribeOutcome(const Findings& findings, const RunOutcome& outcome);

// Each finding is in the one list under which FindingCounts counts it.
struct FindingsByStatus {
  explicit FindingsByStatus(const Findings& findings);

  FindingRefs errors, warnings, infos, waived, preexisting;
};

// Puts the findings that count before those that are waived or pre-existing, and within each part
// errors before warnings before infos. The order is otherwise kept.
FindingRefs MostSevereFirst(const Findings& findings);

// Returns "Op: message", or the message alone if the finding has no op.
std::string Headline(const Finding& finding);

// Returns "waived: REASON" or "pre-existing", or "" if the finding counts.
std::string WhyNotCounted(const Finding& finding);

// Returns which graphs the finding breaks, if any, under the label "breaks". Unless the finding is
// an info, its fix follows under "fix".
std::vector<Detail> AdviceOn(const Finding& finding);

// Returns the label with a capital first letter, to start a sentence.
std::string Capitalize(std::string label);

// Truncates a finding's message or detail, so that one finding cannot fill a report of limited
// size.
std::string Clip(std::string_view text);

// Returns the sentence for a report that had no room for its last `count` findings.
std::string DescribeCut(std::size_t count);

}  // namespace opcompat
