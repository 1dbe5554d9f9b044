#include "verify/settlement.h"

#include <algorithm>
#include <map>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "base/text.h"

namespace opcompat {
namespace {

// What all the jobs of one cell came to.
struct Evidence {
  bool has_cases = false, works = false;
  std::optional<double> max_ulp{};
  std::set<judge::Excuse> excuses{};
  std::optional<std::string> no_kernel{};
  std::string untried{};
  const Fault *failure = nullptr, *refusal = nullptr;

  void Add(const JobResult& result, bool is_strict) {
    has_cases = has_cases || result.case_count > 0;
    works = works || result.Works();
    if (result.answered > 0) max_ulp = std::max(max_ulp.value_or(0), result.max_ulp);
    excuses.insert(result.excuses.begin(), result.excuses.end());
    if (!no_kernel) no_kernel = result.no_kernel;
    if (untried.empty()) untried = result.untried;
    for (const Fault& fault : result.faults) {
      if (fault.kind == Fault::Kind::kChangedResult) continue;
      const Fault*& worst = fault.kind == Fault::Kind::kRefusal && !is_strict ? refusal : failure;
      if (worst == nullptr || fault.IsWorseThan(*worst)) worst = &fault;
    }
  }
};

std::string_view RemarkOn(judge::Excuse excuse) {
  if (excuse == judge::Excuse::kSubnormal) return "flushes subnormal numbers";
  return excuse == judge::Excuse::kSignOfZero ? "loses the sign of a zero" : "does not pass NaN on";
}

std::string RemarksOn(const Evidence& evidence) {
  std::vector<std::string> remarks;
  for (const judge::Excuse excuse : evidence.excuses) remarks.emplace_back(RemarkOn(excuse));
  if (evidence.refusal != nullptr) remarks.push_back("some valid input " + evidence.refusal->what);
  if (evidence.no_kernel) remarks.push_back("some cases were not run: " + *evidence.no_kernel);
  return Join(remarks, "; ");
}

std::pair<CellStatus, std::string> StatusOf(const Evidence& evidence, bool may_be_retired) {
  if (evidence.failure != nullptr) return {CellStatus::kFail, evidence.failure->what};
  if (!evidence.untried.empty())
    return {CellStatus::kUntested, "no case has the new " + evidence.untried};
  if (evidence.works) return {CellStatus::kPass, RemarksOn(evidence)};
  if (evidence.refusal != nullptr) {
    if (!may_be_retired) return {CellStatus::kFail, evidence.refusal->what};
    return {CellStatus::kUntested, "the op is deprecated, and " + evidence.refusal->what};
  }
  if (evidence.no_kernel) return {CellStatus::kNoKernel, *evidence.no_kernel};
  return {CellStatus::kUntested, evidence.has_cases
                                     ? "no generated case has a specified result"
                                     : "its inputs and attrs are not those of the reference"};
}

}  // namespace

void SettleCells(Plan& plan, std::span<const JobResult> results, const VerifyOptions& options) {
  std::map<std::size_t, Evidence> by_cell;
  for (std::size_t job = 0; job < plan.jobs.size(); ++job) {
    for (const std::size_t cell : plan.jobs[job].cells)
      by_cell[cell].Add(results[job], options.is_strict);
  }
  for (const auto& [index, evidence] : by_cell) {
    Cell& cell = plan.verification.cells[index];
    std::tie(cell.status, cell.reason) = StatusOf(evidence, MayBeRetired(plan, options));
    cell.max_ulp = evidence.max_ulp;
  }
}

bool MayBeRetired(const Plan& plan, const VerifyOptions& options) {
  return !options.is_strict && plan.op->def->has_deprecation();
}

}  // namespace opcompat
