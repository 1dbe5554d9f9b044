#include "verify/generated/job.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "kernels/inputs/cases.h"
#include "registry/op_def.h"
#include "verify/compare/case_run.h"
#include "verify/generated/consistency.h"
#include "verify/generated/huge_sums.h"
#include "verify/generated/lone_values.h"

namespace opcompat {
namespace {

// How many places of an elementwise op are also run alone, without and with `--thorough`.
constexpr int kLoneValues = 64, kThoroughLoneValues = 2048;

std::string FindUntestedValue(const pb::OpDef& op, const Registry* before,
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

void KeepFaultsOfLoneValues(JobResult& result, const OpUnderTest& tested,
                            std::span<const inputs::Case> cases, const VerifyOptions& options) {
  const auto is_wrong = [](const Fault& fault) { return fault.kind == Fault::Kind::kWrongResult; };
  // If some result is already wrong, a difference would only report that fault a second time.
  if (std::ranges::any_of(result.faults, is_wrong)) return;
  const int count = options.is_thorough ? kThoroughLoneValues : kLoneValues;
  std::vector<Fault> faults = FindFaultsOfLoneValues(tested, cases, count);
  std::vector<Fault> before;
  if (options.baseline != nullptr && !faults.empty()) {
    before = FindFaultsOfLoneValues({tested.reference, tested.node, *options.baseline, tested.seed},
                                    cases, count);
  }
  for (Fault& fault : faults) {
    fault.is_preexisting = std::ranges::any_of(before, [&](const Fault& old) {
      return old.kind == fault.kind && old.call.inputs == fault.call.inputs;
    });
    KeepWorst(result, std::move(fault));
  }
}

}  // namespace

void KeepWorst(JobResult& result, std::optional<Fault> fault) {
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
                   .untested_value = FindUntestedValue(*plan.op->def, options.before, cases)};
  for (const inputs::Case& given : cases) {
    CaseRun run = RunCase(plan.reference, given.call, backend, options.baseline);
    if (run.comparison.compared > 0) ++result.compared_cases;
    if (run.fault && run.fault->kind == Fault::Kind::kRefusal) ++result.refused;
    result.max_ulp = std::max(result.max_ulp, run.comparison.max_ulp);
    result.deviations.merge(run.comparison.deviations);
    if (!result.no_kernel) result.no_kernel = std::move(run.no_kernel);
    // Each further crash would cost a restart, and say no more.
    const bool gives_up = run.fault && run.fault->StoppedTheBackend();
    KeepWorst(result, std::move(run.fault));
    KeepWorst(result, std::move(run.change));
    if (gives_up) return result;
  }
  if (!result.Works()) return result;
  const OpUnderTest tested{plan.reference, job.node, backend, options.seed};
  KeepFaultsOfLoneValues(result, tested, cases, options);
  if (options.is_thorough && !job.is_secondary)
    KeepWorst(result, FindHugeSumFault(tested, options.baseline));
  KeepWorst(result, FindFalseClaim(tested, cases));
  KeepWorst(result, FindSuccessorFault(tested, registry));
  if (options.history != nullptr) {
    KeepWorst(result, FindChangedOldGraph(tested, options.history->Find(plan.op->name())));
  }
  return result;
}

}  // namespace opcompat
