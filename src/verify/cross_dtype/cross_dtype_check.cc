#include "verify/cross_dtype/cross_dtype_check.h"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "registry/dtype.h"
#include "registry/op_def.h"
#include "verify/cross_dtype/dtype_probe.h"
#include "verify/cross_dtype/eligibility.h"
#include "verify/cross_dtype/guessed_nodes.h"
#include "verify/generated/fault_findings.h"
#include "verify/rules.h"

namespace opcompat::cross_dtype {
namespace {

// The type attrs of inputs that allow a float; else the first of any input; else "".
std::vector<std::string> AttrsToVary(const pb::OpDef& op) {
  std::vector<std::string> inexact, all;
  for (const pb::ArgDef& arg : op.input_arg()) {
    const pb::AttrDef* attr = FindAttr(op, TypeAttrOf(arg));
    if (attr == nullptr || std::ranges::count(all, attr->name()) > 0) continue;
    all.push_back(attr->name());
    if (std::ranges::any_of(AllowedDtypes(*attr), IsInexact)) inexact.push_back(attr->name());
  }
  all.resize(1);
  return inexact.empty() ? all : inexact;
}

// Returns why a cell stays untested, or nullopt if the probe has a result for it.
std::optional<std::string> FindSkipReason(
    const Cell& cell, const std::map<std::string, ResultsByDtype>& results_by_attr) {
  if (!results_by_attr.contains(cell.attr)) return "it does not vary this attr";
  const auto& dtypes = results_by_attr.at(cell.attr);
  if (!dtypes.contains(cell.dtype)) return "it tries only plain numbers";
  const DtypeResult& dtype_result = dtypes.at(cell.dtype);
  if (dtype_result.result.compared_cases > 0 || !dtype_result.result.faults.empty())
    return std::nullopt;
  return dtype_result.skip_reason.empty()
             ? "it has no wider dtype, and does not prove to be elementwise"
             : dtype_result.skip_reason;
}

// Settles the untested cells, or says why it cannot.
void RunCrossDtypeCheck(const OpEntry& op, Verification& verification, Backend& backend,
                        const VerifyOptions& options) {
  const std::optional<std::string> reason = options.reason_not_to_run(op);
  const auto is_untested = [](const Cell& cell) { return cell.status == CellStatus::kUntested; };
  std::map<std::string, ResultsByDtype> results_by_attr;
  for (const std::string& attr : reason ? std::vector<std::string>() : AttrsToVary(*op.def)) {
    const auto is_wanted = [&](const Cell& cell) { return is_untested(cell) && cell.attr == attr; };
    if (std::ranges::any_of(verification.cells, is_wanted)) {
      results_by_attr[attr] = ProbeDtypes(*op.def, attr, backend, options);
    }
  }

  Plan plan{.op = &op, .verification = {.cells = std::move(verification.cells)}};
  std::vector<JobResult> results;
  for (std::size_t index = 0; index < plan.verification.cells.size(); ++index) {
    Cell& cell = plan.verification.cells[index];
    if (!is_untested(cell)) continue;
    if (reason) {
      cell.reason = "the op has no reference kernel, and is not run: " + *reason;
    } else if (const auto skip_reason = FindSkipReason(cell, results_by_attr)) {
      cell.reason =
          "the op has no reference kernel, and the cross-dtype check says nothing: " + *skip_reason;
    } else {
      const std::string prefix = results_by_attr.size() > 1 ? cell.attr + " = " : "";
      Job& job = plan.jobs.emplace_back();
      job.cells = {index};
      job.label = prefix + DtypeShortName(cell.dtype);
      job.dtype = cell.dtype;
      results.push_back(results_by_attr[cell.attr][cell.dtype].result);
    }
  }
  ReportResults(plan, results, backend, options);

  for (const Job& job : plan.jobs) {
    Cell& cell = plan.verification.cells[job.cells.front()];
    const auto& compared_with = results_by_attr[cell.attr][cell.dtype].compared_with;
    cell.reason = "cross-dtype check: " + (cell.status == CellStatus::kPass
                                               ? "agrees with " + JoinWithAnd(compared_with)
                                               : cell.reason);
  }
  for (Finding& finding : plan.verification.findings) {
    // The replay command stays last.
    finding.details.insert(finding.details.end() - 1,
                           {"check", finding.rule == &kKernelCrashes
                                         ? "cross-dtype: the inputs are a guess, and may be invalid"
                                         : "cross-dtype, since the op has no reference kernel"});
  }
  verification.cells = std::move(plan.verification.cells);
  Append(verification.findings, std::move(plan.verification.findings));
}

}  // namespace
}  // namespace opcompat::cross_dtype

namespace opcompat {

void CoverUnknownOps(Backend& backend, const Registry& hosted,
                     const std::map<std::string, std::string>& references, VerifyOptions& options) {
  for (const auto& [name, reference] : references) {
    const OpEntry* op = hosted.Find(name);
    if (op == nullptr) continue;
    if (const auto reason = cross_dtype::FindReasonNotToRun(*op->def)) {
      throw Error("the config says that {} behaves as {}, but it is not run: {}", name, reference,
                  *reason);
    }
    options.references[name] = reference;
  }
  options.reason_not_to_run = [&hosted](const OpEntry& op) -> std::optional<std::string> {
    const OpEntry* own = hosted.Find(op.name());
    if (own == nullptr) return "the library has no public op of that name";
    const std::optional<std::string> reason = cross_dtype::FindReasonNotToRun(*own->def);
    return reason ? reason : cross_dtype::FindReasonNotToRun(*op.def);
  };
  options.cross_dtype_check = [&](const OpEntry& op, Verification& verification) {
    cross_dtype::RunCrossDtypeCheck(op, verification, backend, options);
  };
}

}  // namespace opcompat
