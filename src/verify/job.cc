#include "verify/job.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "registry/op_def.h"
#include "verify/agreement.h"
#include "verify/inputs/cases.h"
#include "verify/trial.h"

namespace opcompat {
namespace {

bool StoppedTheBackend(const std::optional<Fault>& fault) {
  return fault && (fault->kind == Fault::Kind::kCrash || fault->kind == Fault::Kind::kHang);
}

std::string FindUntriedValue(const pb::OpDef& op, const Registry* before,
                             const std::vector<inputs::Case>& cases) {
  const OpEntry* old = before == nullptr ? nullptr : before->Find(op.name());
  if (old == nullptr || cases.empty()) return "";
  for (const pb::AttrDef& attr : op.attr()) {
    const pb::AttrDef* earlier = FindAttr(*old->def, attr.name());
    if (earlier == nullptr || !earlier->has_allowed_values()) continue;
    for (const std::string& value : attr.allowed_values().list().s()) {
      const auto has_it = [&](const inputs::Case& given) {
        return given.call.node.Find(attr.name())->s() == value;
      };
      if (std::ranges::count(earlier->allowed_values().list().s(), value) == 0 &&
          std::ranges::none_of(cases, has_it)) {
        return fmt::format("{} = '{}'", attr.name(), value);
      }
    }
  }
  return "";
}

}  // namespace

void Record(JobResult& result, std::optional<Fault> fault) {
  if (!fault) return;
  const auto alike = std::ranges::find_if(result.faults, [&](const Fault& other) {
    return other.kind == fault->kind && other.is_preexisting == fault->is_preexisting;
  });
  if (alike == result.faults.end()) {
    result.faults.push_back(*std::move(fault));
  } else if (fault->IsWorseThan(*alike)) {
    *alike = *std::move(fault);
  }
}

JobResult RunJob(const Plan& plan, const Job& job, const Registry& registry, Backend& backend,
                 const VerifyOptions& options) {
  const std::vector<inputs::Case> cases = inputs::MakeCases(plan.reference, job.node, options.seed);
  JobResult result{.case_count = cases.size(),
                   .untried = FindUntriedValue(*plan.op->def, options.before, cases)};
  for (const inputs::Case& given : cases) {
    Trial trial = RunTrial(plan.reference, given.call, backend, options.baseline);
    if (trial.comparison.compared > 0) ++result.answered;
    if (trial.fault && trial.fault->kind == Fault::Kind::kRefusal) ++result.refused;
    result.max_ulp = std::max(result.max_ulp, trial.comparison.max_ulp);
    result.excuses.merge(trial.comparison.excuses);
    if (!result.no_kernel) result.no_kernel = std::move(trial.no_kernel);
    // Each further crash would cost a restart, and say no more.
    const bool gives_up = StoppedTheBackend(trial.fault);
    Record(result, std::move(trial.fault));
    Record(result, std::move(trial.change));
    if (gives_up) return result;
  }
  if (!result.Works()) return result;
  const Specimen specimen{plan.reference, job.node, backend, options.seed};
  Record(result, FindFalseClaim(specimen, cases));
  Record(result, FindSuccessorFault(specimen, registry));
  if (options.history != nullptr) {
    Record(result, FindChangedOldGraph(specimen, options.history->Find(plan.op->name())));
  }
  return result;
}

}  // namespace opcompat
