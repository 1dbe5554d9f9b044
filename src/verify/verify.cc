#include "verify/verify.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <utility>
#include <vector>

#include "base/parallel.h"
#include "base/progress.h"
#include "registry/kernel_rules.h"
#include "verify/generated/fault_findings.h"
#include "verify/generated/job.h"
#include "verify/generated/plan.h"
#include "verify/rules.h"

namespace opcompat {

Verification Verify(const Registry& registry, Backend& backend, const VerifyOptions& options) {
  std::vector<Plan> plans(registry.ops().size());
  ParallelFor(plans.size(),
              [&](std::size_t op) { plans[op] = PlanFor(registry.ops()[op], backend, options); });
  std::erase_if(plans, [](const Plan& plan) { return plan.verification.cells.empty(); });

  std::vector<std::vector<JobResult>> results(plans.size());
  std::vector<std::function<void()>> tasks;
  for (std::size_t n = 0; n < plans.size(); ++n) {
    Plan& plan = plans[n];
    results[n].resize(plan.jobs.size());
    for (std::size_t job = 0; job < plan.jobs.size(); ++job) {
      tasks.emplace_back([&, n, job] {
        results[n][job] = RunJob(plans[n], plans[n].jobs[job], registry, backend, options);
      });
    }
    if (plan.reference.empty() && options.cross_dtype_check) {
      tasks.emplace_back(
          [&, n] { options.cross_dtype_check(*plans[n].op, plans[n].verification); });
    }
  }
  ProgressCounter progress("Verifying kernels", tasks.size());
  ParallelFor(tasks.size(), [&](std::size_t task) {
    tasks[task]();
    progress.Advance();
  });
  ParallelFor(plans.size(),
              [&](std::size_t n) { ReportResults(plans[n], results[n], backend, options); });

  Verification all;
  std::map<std::string, double> sizes_of_change;
  for (Plan& plan : plans) {
    sizes_of_change[plan.op->name()] = plan.verification.size_of_change;
    std::ranges::move(plan.verification.cells, std::back_inserter(all.cells));
    Append(all.findings, std::move(plan.verification.findings));
  }
  const auto changes =
      std::stable_partition(all.findings.begin(), all.findings.end(),
                            [](const Finding& finding) { return finding.rule != &kResultChanged; });
  std::ranges::stable_sort(changes, all.findings.end(), std::greater(),
                           [&](const Finding& finding) {
                             return std::pair(!finding.is_minor, sizes_of_change[finding.op]);
                           });
  // Put the `kernel-missing` findings last: there are many of them, and they matter least.
  std::stable_partition(all.findings.begin(), all.findings.end(),
                        [](const Finding& finding) { return finding.rule != &kKernelMissing; });
  return all;
}

}  // namespace opcompat
