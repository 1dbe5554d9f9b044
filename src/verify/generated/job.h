#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "verify/compare/fault.h"
#include "verify/generated/plan.h"

namespace opcompat {

struct JobResult {
  std::size_t case_count = 0;
  // The valid cases that gave elements to compare, and those that were refused.
  std::size_t compared_cases = 0, refused = 0;
  double max_ulp = 0;
  std::set<judge::ToleratedDeviation> deviations{};
  // The worst of each kind, and apart from it the worst that is pre-existing.
  std::vector<Fault> faults{};
  std::optional<std::string> no_kernel{};
  // A value that an attr newly allows and that no case has, as "mode = 'WRAP'"; or empty.
  std::string untested_value{};

  bool Works() const { return compared_cases > 0 && compared_cases >= refused; }
};

// Keeps the fault if it is the worst of its kind.
void KeepWorst(JobResult& result, std::optional<Fault> fault);

JobResult RunJob(const Plan& plan, const Job& job, const Registry& registry, Backend& backend,
                 const VerifyOptions& options);

}  // namespace opcompat
