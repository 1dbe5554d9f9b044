#include "verify/generated/cell_status.h"

#include <algorithm>
#include <map>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "base/text.h"
#include "kernels/op_table.h"

namespace opcompat {
namespace {

// What all the jobs of one cell came to.
struct CellResults {
  bool has_cases = false, works = false, has_shape_check = false, is_sampled = false;
  std::optional<double> max_ulp{};
  std::set<judge::ToleratedDeviation> deviations{};
  std::optional<std::string> no_kernel{};
  std::string untested_reason{};
  std::set<std::string> remarks{};
  const Fault *failure = nullptr, *refusal = nullptr;

  void Add(const JobResult& result, bool is_strict) {
    has_cases = has_cases || result.case_count > 0;
    works = works || result.Works();
    if (result.compared_cases > 0) max_ulp = std::max(max_ulp.value_or(0), result.max_ulp);
    deviations.insert(result.deviations.begin(), result.deviations.end());
    if (!no_kernel) no_kernel = result.no_kernel;
    if (untested_reason.empty()) untested_reason = result.untested_reason;
    remarks.insert(result.remarks.begin(), result.remarks.end());
    is_sampled = is_sampled || result.is_sampled;
    has_shape_check = has_shape_check || result.has_shape_check;
    for (const Fault& fault : result.faults) {
      if (fault.kind == Fault::Kind::kChangedResult) continue;
      const Fault*& worst = fault.kind == Fault::Kind::kRefusal && !is_strict ? refusal : failure;
      if (worst == nullptr || fault.IsWorseThan(*worst)) worst = &fault;
    }
  }
};

std::string_view RemarkOn(judge::ToleratedDeviation deviation) {
  if (deviation == judge::ToleratedDeviation::kSubnormal) return "flushes subnormal numbers";
  return deviation == judge::ToleratedDeviation::kSignOfZero ? "loses the sign of a zero"
                                                             : "does not pass NaN on";
}

std::string RemarksOn(const CellResults& cell_results) {
  std::vector<std::string> remarks;
  for (const judge::ToleratedDeviation deviation : cell_results.deviations)
    remarks.emplace_back(RemarkOn(deviation));
  if (cell_results.refusal != nullptr)
    remarks.push_back("some valid input " + cell_results.refusal->what);
  if (cell_results.no_kernel)
    remarks.push_back("some cases were not run: " + *cell_results.no_kernel);
  if (cell_results.is_sampled) remarks.emplace_back("only a sample of the cases was run");
  remarks.insert(remarks.end(), cell_results.remarks.begin(), cell_results.remarks.end());
  return Join(remarks, "; ");
}

std::pair<CellStatus, std::string> StatusOf(const CellResults& cell_results, bool may_refuse) {
  if (cell_results.failure != nullptr) return {CellStatus::kFail, cell_results.failure->what};
  if (!cell_results.untested_reason.empty())
    return {CellStatus::kUntested, cell_results.untested_reason};
  if (cell_results.works) return {CellStatus::kPass, RemarksOn(cell_results)};
  if (cell_results.refusal != nullptr) {
    if (!may_refuse) return {CellStatus::kFail, cell_results.refusal->what};
    return {CellStatus::kUntested, "the op is deprecated, and " + cell_results.refusal->what};
  }
  if (cell_results.no_kernel) return {CellStatus::kNoKernel, *cell_results.no_kernel};
  return {CellStatus::kUntested, cell_results.has_cases
                                     ? "no generated case has a specified result"
                                     : "its inputs and attrs are not those of the reference"};
}

CellBasis BasisOf(const Plan& plan, Mode mode) {
  if (mode == Mode::kGraph) return CellBasis::kUnoptimized;
  if (plan.reference.empty()) return CellBasis::kCrossDtype;
  return kernels::GetOp(plan.reference).check.basis == kernels::Basis::kLaw ? CellBasis::kLaw
                                                                            : CellBasis::kJudge;
}

}  // namespace

void SetCellStatuses(Plan& plan, std::span<const JobResult> results, const VerifyOptions& options) {
  std::map<std::size_t, CellResults> by_cell;
  for (std::size_t job = 0; job < plan.jobs.size(); ++job) {
    for (const std::size_t cell : plan.jobs[job].cells)
      by_cell[cell].Add(results[job], options.is_strict);
  }
  for (const auto& [index, cell_results] : by_cell) {
    Cell& cell = plan.verification.cells[index];
    std::tie(cell.status, cell.reason) =
        StatusOf(cell_results, MayRefuseAsDeprecated(plan, options));
    cell.max_ulp = cell_results.max_ulp;
    cell.has_run = cell.status == CellStatus::kPass || cell.status == CellStatus::kFail;
    cell.is_sampled = cell_results.is_sampled;
    cell.has_shape_check = cell_results.has_shape_check;
    if (cell.has_run) cell.basis = BasisOf(plan, options.mode);
  }
}

bool MayRefuseAsDeprecated(const Plan& plan, const VerifyOptions& options) {
  return !options.is_strict && plan.op->def->has_deprecation();
}

}  // namespace opcompat
