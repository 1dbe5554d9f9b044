#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "verify/fault.h"
#include "verify/plan.h"

namespace opcompat {

struct JobResult {
  std::size_t case_count = 0;
  // The count of elements that were held against the judge.
  std::size_t compared = 0;
  double max_ulp = 0;
  std::set<judge::Excuse> excuses{};
  // The worst of each kind, and apart from it the worst that is pre-existing.
  std::vector<Fault> faults{};
  std::optional<std::string> no_kernel{};
};

JobResult RunJob(const Plan& plan, const Job& job, const Registry& registry, Backend& backend,
                 const VerifyOptions& options);

}  // namespace opcompat
