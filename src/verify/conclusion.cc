#include "verify/conclusion.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "base/text.h"
#include "registry/dtype.h"
#include "verify/describe.h"
#include "verify/rules.h"
#include "verify/shrink.h"
#include "verify/trial.h"

namespace opcompat {
namespace {

using FaultKind = Fault::Kind;

// A fault, and the job that showed it.
struct Sighting {
  const Job* job;
  const Fault* fault;
};
using Sightings = std::vector<Sighting>;

struct Wording {
  const Rule* rule;
  // Completed by the dtypes.
  std::string_view lead;
};

Wording WordingOf(FaultKind kind) {
  // clang-format off
  switch (kind) {
    case FaultKind::kWrongResult: return {&kKernelWrong, "wrong in"};
    case FaultKind::kCrash: return {&kKernelCrashes, "crashes in"};
    case FaultKind::kHang: return {&kKernelCrashes, "hangs in"};
    case FaultKind::kOutputMismatch: return {&kOutputMismatch, "outputs are not as declared in"};
    case FaultKind::kFalseClaim: return {&kClaimFalse, "does not hold in"};
    case FaultKind::kOldGraphDiffers: return {&kOldGraphDiffers, "changes what old graphs compute in"};
    case FaultKind::kSuccessorDiffers: return {&kSuccessorDiffers, "differs from its predecessor in"};
    case FaultKind::kAcceptsInvalid: return {&kKernelAcceptsInvalid, "accepts invalid input in"};
    case FaultKind::kRefusal: return {&kKernelRefuses, "refuses valid input in"};
    case FaultKind::kChangedResult: break;
  }
  // clang-format on
  return {&kResultChanged, "results changed in"};
}

std::string_view RemarkOn(judge::Excuse excuse) {
  if (excuse == judge::Excuse::kSubnormal) return "flushes subnormal numbers";
  return excuse == judge::Excuse::kSignOfZero ? "loses the sign of a zero" : "does not pass NaN on";
}

std::string ListJobs(const Sightings& sightings, bool are_gross) {
  constexpr std::size_t kMostNamed = 14;
  std::vector<std::string> labels;
  for (const Sighting& sighting : sightings) {
    if (sighting.fault->miss.is_gross == are_gross) labels.push_back(sighting.job->label);
  }
  if (labels.size() > kMostNamed) {
    labels[kMostNamed - 1] = fmt::format("{} more", labels.size() - kMostNamed + 1);
    labels.resize(kMostNamed);
  }
  return JoinWithAnd(labels);
}

class Concluder {
 public:
  Concluder(Plan& plan, std::span<const JobResult> results, Backend& backend,
            const VerifyOptions& options)
      : plan_(plan), results_(results), backend_(backend), options_(options) {}

  void Run() {
    std::map<std::size_t, std::vector<std::size_t>> jobs_by_cell;
    for (std::size_t job = 0; job < plan_.jobs.size(); ++job) {
      for (const std::size_t cell : plan_.jobs[job].cells) jobs_by_cell[cell].push_back(job);
    }
    for (const auto& [cell, jobs] : jobs_by_cell) Settle(plan_.verification.cells[cell], jobs);

    // By kind, by whether they are pre-existing, and by whether a refusal is of some inputs only.
    std::map<std::tuple<FaultKind, bool, bool>, Sightings> groups;
    for (std::size_t n = 0; n < plan_.jobs.size(); ++n) {
      const Job& job = plan_.jobs[n];
      for (const Fault& fault : results_[n].faults) {
        if (fault.kind == FaultKind::kRefusal && IsRetired()) continue;
        const bool is_partial = fault.kind == FaultKind::kRefusal && !options_.is_strict &&
                                std::ranges::all_of(job.cells, [&](std::size_t cell) {
                                  return plan_.verification.cells[cell].max_ulp.has_value();
                                });
        Sightings& group = groups[{fault.kind, fault.is_preexisting, is_partial}];
        const bool repeats_base = job.is_secondary && !group.empty() && group.front().job->is_base;
        if (!repeats_base) group.push_back({&job, &fault});
      }
    }
    for (const auto& [key, sightings] : groups) Report(sightings, std::get<2>(key));
  }

 private:
  // A runtime refuses an op that was deprecated before its own graph version.
  bool IsRetired() const { return !options_.is_strict && plan_.op->def->has_deprecation(); }

  void Settle(Cell& cell, const std::vector<std::size_t>& jobs) const {
    JobResult all;
    const Fault *failure = nullptr, *refusal = nullptr;
    for (const std::size_t job : jobs) {
      const JobResult& result = results_[job];
      all.case_count += result.case_count;
      all.compared += result.compared;
      all.max_ulp = std::max(all.max_ulp, result.max_ulp);
      all.excuses.insert(result.excuses.begin(), result.excuses.end());
      if (!all.no_kernel) all.no_kernel = result.no_kernel;
      for (const Fault& fault : result.faults) {
        if (fault.kind == FaultKind::kChangedResult) continue;
        const Fault*& worst =
            fault.kind == FaultKind::kRefusal && !options_.is_strict ? refusal : failure;
        if (worst == nullptr || fault.IsWorseThan(*worst)) worst = &fault;
      }
    }
    if (all.compared > 0) cell.max_ulp = all.max_ulp;
    if (failure == nullptr && all.compared == 0 && !IsRetired()) failure = refusal;
    if (failure != nullptr) {
      cell.status = CellStatus::kFail;
      cell.reason = failure->what;
    } else if (all.compared > 0) {
      std::vector<std::string> remarks;
      for (const judge::Excuse excuse : all.excuses) remarks.emplace_back(RemarkOn(excuse));
      if (refusal != nullptr) remarks.push_back("some valid input " + refusal->what);
      cell.status = CellStatus::kPass;
      cell.reason = Join(remarks, "; ");
    } else if (refusal != nullptr) {
      cell.reason = "the op is deprecated, and " + refusal->what;
    } else if (all.no_kernel) {
      cell.status = CellStatus::kNoKernel;
      cell.reason = *all.no_kernel;
    } else {
      cell.reason = all.case_count == 0 ? "its inputs and attrs are not those of the reference"
                                        : "no generated case has a specified result";
    }
  }

  Fault Smallest(const Fault& fault) const {
    // A crash costs a restart, and the other kinds are the smallest of their cases already.
    const bool compares =
        fault.kind == FaultKind::kWrongResult || fault.kind == FaultKind::kChangedResult;
    const int budget = compares ? 400 : fault.kind == FaultKind::kCrash ? 8 : 0;
    const auto retry = [&](const OpCall& call) {
      Trial trial = RunTrial(plan_.reference, call, backend_, options_.baseline);
      return fault.kind == FaultKind::kChangedResult ? std::move(trial.change)
                                                     : std::move(trial.fault);
    };
    return Shrink(fault, retry, budget);
  }

  void Report(const Sightings& sightings, bool is_partial) {
    // The enum of dtypes starts with the best known.
    const Sighting example = std::ranges::min(sightings, {}, [](const Sighting& sighting) {
      return std::pair(!sighting.fault->miss.is_gross, sighting.job->dtype);
    });
    const Fault fault = Smallest(*example.fault);
    const Wording wording = WordingOf(fault.kind);

    std::vector<std::string> parts;
    const std::string gross = ListJobs(sightings, true), slight = ListJobs(sightings, false);
    if (!gross.empty())
      parts.push_back(
          fmt::format("{} {}", is_partial ? "refuses some valid input in" : wording.lead, gross));
    if (!slight.empty()) parts.push_back("inaccurate in " + slight);
    const std::string message = fmt::format(
        "{}{}: {}{} {}", fault.subject.empty() ? "" : fault.subject + " ", Join(parts, "; "),
        sightings.size() > 1 ? fmt::format("in {}, ", example.job->label) : "",
        DescribeCall(fault.call), fault.what);

    const Cell& cell = plan_.verification.cells[example.job->cells.front()];
    const std::string& subject = fault.subject.empty() ? cell.attr : fault.subject;
    Finding finding =
        MakeFinding(*wording.rule, cell.op, subject, message, plan_.op->LocationOf(subject));
    if (gross.empty()) finding.severity = Severity::kWarning;
    if (is_partial) finding.severity = Severity::kInfo;
    if (options_.is_strict) finding.severity = Severity::kError;
    finding.preexisting = fault.is_preexisting;
    finding.backward = fault.kind != FaultKind::kOldGraphDiffers;
    finding.fix = fmt::format("{} Replay: opcompat verify --op {} --dtype {}{}", wording.rule->fix,
                              ShellQuote(cell.op), ShellQuote(DtypeShortName(example.job->dtype)),
                              options_.replay_arguments);
    for (const Sighting& sighting : sightings) {
      const std::string name = DtypeName(sighting.job->dtype);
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

void Conclude(Plan& plan, std::span<const JobResult> results, Backend& backend,
              const VerifyOptions& options) {
  Concluder(plan, results, backend, options).Run();
}

}  // namespace opcompat
