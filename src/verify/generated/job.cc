#include "verify/generated/job.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "kernels/inputs/cases.h"
#include "registry/op_def.h"
#include "verify/compare/shape_function.h"
#include "verify/generated/consistency.h"
#include "verify/generated/huge_sums.h"
#include "verify/generated/lone_values.h"
#include "verify/modes/compiled_cases.h"
#include "verify/modes/optimizer_check.h"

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
        return fmt::format("no case has the new {} = '{}'", attr.name(), value);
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

// Drops the invalid cases, which XLA need not refuse, and joins what can share a compilation. Every
// other case runs in the op's usual dtype. The other dtypes take a sample, unless the run is
// thorough.
void ArrangeForXla(std::string_view reference, const Job& job, const VerifyOptions& options,
                   std::vector<inputs::Case>& cases, JobResult& result) {
  constexpr std::size_t kCompilationsOfDtype = 5, kCompilationsOfLesserAttr = 2;
  cases = JoinElementwiseCases(std::move(cases));
  std::erase_if(cases, [&](const inputs::Case& given) {
    return !given.is_elementwise && !given.is_sweep &&
           judge::Judge(reference, given.call).kind != judge::Expectation::Kind::kOutputs;
  });
  if (options.is_thorough || job.is_base || job.node.attrs.empty()) return;
  const std::size_t limit = job.is_secondary ? kCompilationsOfLesserAttr : kCompilationsOfDtype;
  result.is_sampled = LimitCompilations(cases, limit, options.seed) > 0;
}

// One dtype of each kind is tried behind other ops, since the optimizer's rewrites depend on no
// more.
bool TriesFeeders(const Job& job, const VerifyOptions& options) {
  if (job.is_secondary) return false;
  const bool is_sampled = job.dtype == pb::DT_INT32 || job.dtype == pb::DT_COMPLEX64;
  return options.is_thorough || job.is_base || job.node.attrs.empty() || is_sampled ||
         job.dtype == pb::DT_FLOAT;
}

// These checks are about the op's signature, which is the same in every mode.
void KeepFaultsOfSignature(JobResult& result, const OpUnderTest& tested,
                           std::span<const inputs::Case> cases, const Registry& registry,
                           const VerifyOptions& options) {
  KeepWorst(result, FindFalseClaim(tested, cases));
  KeepWorst(result, FindSuccessorFault(tested, registry));
  if (options.history != nullptr)
    KeepWorst(result, FindChangedOldGraph(tested, options.history->Find(tested.node.op->name())));
}

}  // namespace

void JobResult::Add(CaseRun run) {
  ++case_count;
  if (run.comparison.compared > 0) ++compared_cases;
  if (run.fault && run.fault->kind == Fault::Kind::kRefusal) ++refused;
  max_ulp = std::max(max_ulp, run.comparison.max_ulp);
  deviations.merge(run.comparison.deviations);
  if (!no_kernel) no_kernel = std::move(run.no_kernel);
  KeepWorst(*this, std::move(run.fault));
  KeepWorst(*this, std::move(run.change));
}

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
  std::vector<inputs::Case> cases = inputs::MakeCases(plan.reference, job.node, options.seed);
  if (options.mode == Mode::kGraph)
    return CheckOptimizer(plan.reference, cases, TriesFeeders(job, options), backend, options);
  JobResult result{.untested_reason = FindUntestedValue(*plan.op->def, options.before, cases)};
  if (options.mode == Mode::kXla) ArrangeForXla(plan.reference, job, options, cases, result);

  // A shape function is the same for all dtypes, so only the first job asks it.
  const bool asks_shapes = &job == plan.jobs.data() && options.mode != Mode::kXla;
  ShapeFunctionCheck shapes(backend, options.baseline);
  for (const inputs::Case& given : cases) {
    CaseRun run = RunCase(plan.reference, given.call, backend, options.baseline);
    if (asks_shapes && !run.outputs.empty()) shapes.Add(given.call, run.outputs);
    // Each further crash would cost a restart, and say no more.
    const bool gives_up = run.fault && run.fault->StoppedTheBackend();
    result.Add(std::move(run));
    result.has_shape_check = shapes.has_compared();
    if (gives_up) break;
  }
  result.shape_fault = shapes.worst_fault();
  if (!result.Works() || std::ranges::any_of(result.faults, &Fault::StoppedTheBackend))
    return result;

  const OpUnderTest tested{plan.reference, job.node, backend, options.seed};
  KeepFaultsOfLoneValues(result, tested, cases, options);
  if (options.is_thorough && !job.is_secondary)
    KeepWorst(result, FindHugeSumFault(tested, options.baseline, result.remarks));
  if (options.mode != Mode::kXla) KeepFaultsOfSignature(result, tested, cases, registry, options);
  return result;
}

}  // namespace opcompat
