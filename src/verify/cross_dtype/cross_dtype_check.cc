#include "verify/cross_dtype/cross_dtype_check.h"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "registry/dtype.h"
#include "registry/op_def.h"
#include "verify/compare/other_result.h"
#include "verify/cross_dtype/dtype_probe.h"
#include "verify/cross_dtype/eligibility.h"
#include "verify/cross_dtype/stated_calls.h"
#include "verify/generated/fault_findings.h"
#include "verify/rules.h"

namespace opcompat::cross_dtype {
namespace {

// Returns the type attrs of inputs that allow a float; else the first of any arg; else "".
std::vector<std::string> AttrsToVary(const pb::OpDef& op) {
  std::vector<std::string> inexact, all;
  for (const ArgList* args : {&op.input_arg(), &op.output_arg()}) {
    for (const pb::ArgDef& arg : *args) {
      const pb::AttrDef* attr = FindAttr(op, TypeAttrOf(op, arg));
      if (attr == nullptr || std::ranges::count(all, attr->name()) > 0) continue;
      all.push_back(attr->name());
      if (args == &op.input_arg() && std::ranges::any_of(AllowedDtypes(*attr), IsInexact))
        inexact.push_back(attr->name());
    }
  }
  all.resize(1);
  return inexact.empty() ? all : inexact;
}

using ResultsByAttr = std::map<std::string, ResultsByDtype>;

DtypeResult ResultOfCell(const Cell& cell, const ResultsByAttr& results_by_attr) {
  if (!results_by_attr.contains(cell.attr)) return {.skip_reason = "it does not vary this attr"};
  const ResultsByDtype& dtypes = results_by_attr.at(cell.attr);
  if (!dtypes.contains(cell.dtype)) return {.skip_reason = "it tries only plain numbers"};
  return dtypes.at(cell.dtype);
}

void ExplainCell(Cell& cell, const DtypeResult& tested, Mode mode) {
  cell.has_run |= tested.sample.has_value();
  if (cell.status == CellStatus::kUntested) {
    const bool has_faults = !tested.result.faults.empty() && tested.skip_reason.empty();
    cell.reason = "the op has no reference kernel, and the cross-dtype check says nothing: " +
                  (has_faults ? cell.reason : tested.skip_reason);
  } else if (mode != Mode::kGraph) {
    cell.reason = "cross-dtype check: " + (cell.status == CellStatus::kPass
                                               ? "agrees with " + JoinWithAnd(tested.compared_with)
                                               : cell.reason);
  }
}

// Settles the untested cells, or says why it cannot.
void RunCrossDtypeCheck(const OpEntry& op, Verification& verification, Backend& backend,
                        const VerifyOptions& options) {
  const auto is_untested = [](const Cell& cell) { return cell.status == CellStatus::kUntested; };
  if (const std::optional<std::string> reason = options.reason_not_to_run(op)) {
    for (Cell& cell : verification.cells) {
      if (is_untested(cell))
        cell.reason = "the op has no reference kernel, and is not run: " + *reason;
    }
    return;
  }
  ResultsByAttr results_by_attr;
  for (const std::string& attr : AttrsToVary(*op.def)) {
    const auto is_wanted = [&](const Cell& cell) { return is_untested(cell) && cell.attr == attr; };
    if (std::ranges::any_of(verification.cells, is_wanted))
      results_by_attr[attr] = ProbeDtypes(*op.def, attr, backend, options);
  }

  Plan plan{.op = &op, .verification = {.cells = std::move(verification.cells)}};
  std::vector<JobResult> results;
  for (std::size_t index = 0; index < plan.verification.cells.size(); ++index) {
    const Cell& cell = plan.verification.cells[index];
    if (!is_untested(cell)) continue;
    const std::string prefix = results_by_attr.size() > 1 ? cell.attr + " = " : "";
    Job& job = plan.jobs.emplace_back();
    job.cells = {index};
    job.label = prefix + DtypeShortName(cell.dtype);
    job.dtype = cell.dtype;
    results.push_back(ResultOfCell(cell, results_by_attr).result);
  }
  ReportResults(plan, results, backend, options);

  for (const Job& job : plan.jobs) {
    Cell& cell = plan.verification.cells[job.cells.front()];
    ExplainCell(cell, ResultOfCell(cell, results_by_attr), options.mode);
  }
  const auto stated = options.stated_inputs.find(op.name());
  const bool is_stated =
      stated != options.stated_inputs.end() && StatesEveryShape(stated->second, *op.def);
  for (Finding& finding : plan.verification.findings) {
    if (finding.rule == &kShapeFunctionWrong || options.mode == Mode::kGraph) continue;
    // The replay command stays last.
    finding.details.insert(finding.details.end() - 1,
                           {"check", finding.rule == &kKernelCrashes && !is_stated
                                         ? "cross-dtype: the inputs are a guess, and may be invalid"
                                         : "cross-dtype, since the op has no reference kernel"});
  }
  verification.cells = std::move(plan.verification.cells);
  verification.size_of_change = plan.verification.size_of_change;
  Append(verification.findings, std::move(plan.verification.findings));
}

}  // namespace
}  // namespace opcompat::cross_dtype

namespace opcompat {

void CoverUnknownOps(Backend& backend, const Registry& hosted,
                     const std::map<std::string, std::string>& references, VerifyOptions& options,
                     const OpPermission& is_allowed) {
  options.reason_not_to_run = [&hosted,
                               is_allowed](const OpEntry& op) -> std::optional<std::string> {
    const OpEntry* own = hosted.Find(op.name());
    if (own == nullptr) return "the library has no public op of that name";
    if (is_allowed && is_allowed(*own->def)) return std::nullopt;
    std::optional<std::string> reason = cross_dtype::FindReasonNotToRun(*own->def);
    if (!reason) reason = cross_dtype::FindReasonNotToRun(*op.def);
    return reason ? std::optional(*reason + ", so it needs --allow-op") : std::nullopt;
  };
  for (const auto& [name, reference] : references) {
    const OpEntry* op = hosted.Find(name);
    if (op == nullptr) continue;
    if (const auto reason = options.reason_not_to_run(*op))
      throw Error("the config says that {} behaves as {}, but it is not run: {}", name, reference,
                  *reason);
    options.references[name] = reference;
  }
  for (const auto& [name, stated] : options.stated_inputs) {
    if (const OpEntry* op = hosted.Find(name)) cross_dtype::ValidateStatedInputs(stated, *op->def);
  }
  options.cross_dtype_check = [&](const OpEntry& op, Verification& verification) {
    cross_dtype::RunCrossDtypeCheck(op, verification, backend, options);
  };
}

}  // namespace opcompat
