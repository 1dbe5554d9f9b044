#include "verify/generated/fault_findings.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "base/name_list.h"
#include "base/text.h"
#include "registry/dtype.h"
#include "verify/compare/baseline_change.h"
#include "verify/compare/case_run.h"
#include "verify/compare/describe.h"
#include "verify/compare/shape_function.h"
#include "verify/compare/shrink.h"
#include "verify/generated/cell_status.h"
#include "verify/rules.h"

namespace opcompat {
namespace {

using FaultKind = Fault::Kind;

// A fault, and the job that showed it.
struct JobFault {
  const Job* job;
  const Fault* fault;
  const JobResult* result;
};
using JobFaults = std::vector<JobFault>;

struct Wording {
  const Rule* rule;
  // The dtypes follow these words. The second is for the dtypes whose fault is not gross.
  std::string_view lead, slight_lead = lead;
  // It replaces the rule's own.
  std::string_view fix{};
};

Wording WordingOf(FaultKind kind) {
  constexpr std::string_view kOptimizerFix =
      "Narrow the rewrite, or turn off the optimizer pass that makes it.";
  // clang-format off
  switch (kind) {
    case FaultKind::kWrongResult: return {&kKernelWrong, "wrong in", "inaccurate in"};
    case FaultKind::kDtypesDisagree: return {&kKernelWrong, "results disagree between", "results disagree slightly between",
        "At least one of these kernels is wrong. [behaves_as] or a case file can tell which."};
    case FaultKind::kOptimizerChangesResult: return {&kKernelWrong, "the graph optimizer changes the result in",
        "the graph optimizer changes the result slightly, or for extreme values, in",
        kOptimizerFix};
    case FaultKind::kOptimizerBreaksGraph: return {&kKernelRefuses, "the graph optimizer makes a valid graph fail in", "", kOptimizerFix};
    case FaultKind::kCrash: return {&kKernelCrashes, "crashes in", "aborts on a guessed input in"};
    case FaultKind::kHang: return {&kKernelCrashes, "hangs in"};
    case FaultKind::kOutputMismatch: return {&kOutputMismatch, "outputs are not as declared in"};
    case FaultKind::kFalseClaim: return {&kClaimFalse, "does not hold in"};
    case FaultKind::kOldGraphDiffers: return {&kOldGraphDiffers, "changes what old graphs compute in"};
    case FaultKind::kSuccessorDiffers: return {&kSuccessorDiffers, "differs from its predecessor in"};
    case FaultKind::kAcceptsInvalid: return {&kKernelAcceptsInvalid, "accepts invalid input in"};
    case FaultKind::kDependsOnLength: return {&kKernelWrong, "results depend on the tensor's length in"};
    case FaultKind::kHasOnlyFloatPrecision: return {&kKernelWrong, "", "results have only float's precision in",
        "Look for a float variable, literal or function in the kernel's template."};
    case FaultKind::kRefusal: return {&kKernelRefuses, "refuses valid input in"};
    case FaultKind::kChangedResult: break;
  }
  // clang-format on
  return {&kResultChanged, "results changed in", "results changed within their bound in"};
}

// In runs. A crash costs a restart, and with XLA most runs cost a compilation. The kinds with no
// budget are the smallest of their cases already.
int ShrinkingBudget(FaultKind kind, Mode mode) {
  if (kind == FaultKind::kWrongResult || kind == FaultKind::kChangedResult)
    return mode == Mode::kXla ? 40 : 400;
  if (kind == FaultKind::kOptimizerChangesResult || kind == FaultKind::kOptimizerBreaksGraph)
    return 40;
  return kind == FaultKind::kRefusal ? 100 : kind == FaultKind::kCrash ? 8 : 0;
}

std::string ListJobs(const JobFaults& faults, bool are_gross) {
  constexpr std::size_t kMostNamed = 14;
  std::vector<std::string> labels;
  for (const JobFault& found : faults) {
    if (found.fault->worst.is_gross == are_gross) labels.push_back(found.job->label);
  }
  return JoinFirstFew(labels, kMostNamed);
}

class FaultReporter {
 public:
  FaultReporter(Plan& plan, std::span<const JobResult> results, Backend& backend,
                const VerifyOptions& options)
      : plan_(plan), results_(results), backend_(backend), options_(options) {}

  void Run() {
    std::set<std::size_t> working_cells;
    for (std::size_t n = 0; n < plan_.jobs.size(); ++n) {
      if (results_[n].Works())
        working_cells.insert(plan_.jobs[n].cells.begin(), plan_.jobs[n].cells.end());
    }
    const auto works = [&](std::size_t cell) { return working_cells.contains(cell); };
    // By kind, by whether they are pre-existing, and by whether a refusal is of some inputs only.
    std::map<std::tuple<FaultKind, bool, bool>, JobFaults> groups;
    for (std::size_t n = 0; n < plan_.jobs.size(); ++n) {
      const Job& job = plan_.jobs[n];
      for (const Fault& fault : results_[n].faults) {
        if (fault.kind == FaultKind::kRefusal && MayRefuseAsDeprecated(plan_, options_)) continue;
        const bool is_partial = fault.kind == FaultKind::kRefusal && !options_.is_strict &&
                                std::ranges::all_of(job.cells, works);
        JobFaults& group = groups[{fault.kind, fault.is_preexisting, is_partial}];
        if (!job.is_secondary || !RepeatsBaseJob(fault, group))
          group.push_back({&job, &fault, &results_[n]});
      }
      if (const std::optional<Fault>& fault = results_[n].shape_fault) {
        plan_.verification.findings.push_back(
            ShapeFunctionFinding(*fault, plan_.op->LocationOf(""), ReplayOf(job)));
      }
    }
    for (const auto& [key, faults] : groups) {
      if (!faults.empty()) Report(faults, std::get<2>(key));
    }
  }

 private:
  // The baseline cannot run a call that sets an attr which it lacks. A fault there is not new if
  // the base job has one of its kind already.
  bool RepeatsBaseJob(const Fault& fault, const JobFaults& group) const {
    if (!group.empty()) return group.front().job->is_base;
    if (options_.baseline == nullptr || !plan_.jobs.front().is_base) return false;
    return std::ranges::count(results_.front().faults, fault.kind, &Fault::kind) > 0 &&
           options_.baseline->Run(fault.call).kind == Outcome::Kind::kNoKernel;
  }

  std::string ReplayOf(const Job& job) const {
    const bool has_dtype = job.dtype != pb::DT_INVALID;
    return fmt::format("opcompat verify --op {}{}{}", ShellQuote(plan_.op->name()),
                       has_dtype ? " --dtype " + ShellQuote(DtypeShortName(job.dtype)) : "",
                       options_.replay_arguments);
  }

  Fault Smallest(const Fault& fault) const {
    const int budget = ShrinkingBudget(fault.kind, options_.mode);
    if (fault.retry) return Shrink(fault, fault.retry, budget);
    if (plan_.reference.empty() || !fault.described_call.empty()) return fault;
    const auto retry = [&](const OpCall& call) {
      CaseRun run = RunCase(plan_.reference, call, backend_, options_.baseline);
      return fault.kind == FaultKind::kChangedResult ? std::move(run.change) : std::move(run.fault);
    };
    return Shrink(fault, retry, budget);
  }

  static JobFault BestExample(const JobFaults& faults) {
    if (faults.front().fault->kind == FaultKind::kChangedResult) {
      return std::ranges::min(faults, [](const JobFault& a, const JobFault& b) {
        return a.fault->IsWorseThan(*b.fault);
      });
    }
    // The enum of dtypes starts with the best known.
    return std::ranges::min(faults, {}, [](const JobFault& found) {
      return std::tuple(!found.fault->worst.is_gross, found.fault->worst.has_extreme_input,
                        found.job->dtype);
    });
  }

  // A change is never more than an info, and its size decides its place in the report.
  void RankAsChange(Finding& finding, const Fault& largest) {
    const double size = SizeOfChange(largest.worst);
    finding.severity = Severity::kInfo;
    finding.is_minor = !largest.worst.is_gross;
    if (std::isfinite(size)) finding.message += fmt::format(", by up to {:.3g} ULP", size);
    plan_.verification.size_of_change = size;
  }

  void Report(const JobFaults& faults, bool is_partial) {
    const JobFault example = BestExample(faults);
    const Fault fault = Smallest(*example.fault);
    Wording wording = WordingOf(fault.kind);
    // The other dtype was not selected.
    if (fault.kind == FaultKind::kDtypesDisagree && faults.size() == 1)
      wording.lead = wording.slight_lead = "disagrees with another dtype in";

    std::vector<std::string> parts;
    const std::string gross = ListJobs(faults, true), slight = ListJobs(faults, false);
    const std::string_view lead = is_partial ? "refuses some valid input in" : wording.lead;
    if (!gross.empty()) parts.push_back(fmt::format("{} {}", lead, gross));
    if (!slight.empty()) parts.push_back(fmt::format("{} {}", wording.slight_lead, slight));
    const std::string message =
        (fault.subject.empty() ? "" : fault.subject + " ") + Join(parts, "; ");

    const Cell& cell = plan_.verification.cells[example.job->cells.front()];
    const std::string& subject = fault.subject.empty() ? cell.attr : fault.subject;
    Finding finding =
        MakeFinding(*wording.rule, cell.op, subject, message, plan_.op->LocationOf(subject));
    if (gross.empty()) finding.severity = Severity::kWarning;
    if (is_partial) finding.severity = Severity::kInfo;
    if (options_.is_strict) finding.severity = Severity::kError;
    if (fault.kind == FaultKind::kChangedResult) RankAsChange(finding, fault);
    finding.fix = wording.fix;
    if (fault.kind == FaultKind::kDependsOnLength)
      finding.cause = "results depend on the tensor's length, within their bound";
    finding.preexisting = fault.is_preexisting;
    finding.backward = fault.kind != FaultKind::kOldGraphDiffers;
    if (faults.size() > 1 && fault.kind != FaultKind::kDtypesDisagree)
      finding.details.push_back({"dtype", example.job->label});
    finding.details.push_back(
        {"input", fault.described_call.empty() ? DescribeCall(fault.call) : fault.described_call});
    finding.details.insert(finding.details.end(), fault.details.begin(), fault.details.end());
    finding.details.insert(finding.details.end(), example.result->details.begin(),
                           example.result->details.end());
    finding.details.push_back({"replay", ReplayOf(*example.job)});
    for (const JobFault& found : faults) {
      const std::string name = DtypeName(found.job->dtype);
      if (std::ranges::count(finding.values, name) == 0) finding.values.push_back(name);
    }
    plan_.verification.findings.push_back(std::move(finding));
  }

  Plan& plan_;
  std::span<const JobResult> results_;
  Backend& backend_;
  const VerifyOptions& options_;
};

}  // namespace

void ReportResults(Plan& plan, std::span<const JobResult> results, Backend& backend,
                   const VerifyOptions& options) {
  SetCellStatuses(plan, results, options);
  FaultReporter(plan, results, backend, options).Run();
}

}  // namespace opcompat
