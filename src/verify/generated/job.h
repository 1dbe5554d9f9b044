#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "verify/compare/case_run.h"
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
  // Why the cell cannot pass, such as "no case has the new mode = 'WRAP'"; or empty.
  std::string untested_reason{};
  // Only some of the cases were run.
  bool is_sampled = false;
  // What was left out of a check that may pass all the same.
  std::set<std::string> remarks{};
  // For the finding, besides those of the fault that it shows.
  std::vector<Detail> details{};
  // The op's shape function is no part of a cell, so its fault is kept apart.
  bool has_shape_check = false;
  std::optional<Fault> shape_fault{};

  // Counts one more case.
  void Add(CaseRun run);

  bool Works() const { return compared_cases > 0 && compared_cases >= refused; }
};

// Keeps the fault if it is the worst of its kind.
void KeepWorst(JobResult& result, std::optional<Fault> fault);

JobResult RunJob(const Plan& plan, const Job& job, const Registry& registry, Backend& backend,
                 const VerifyOptions& options);

}  // namespace opcompat
