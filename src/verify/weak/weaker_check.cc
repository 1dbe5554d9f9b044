#include "verify/weak/weaker_check.h"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "registry/dtype.h"
#include "registry/op_def.h"
#include "verify/conclusion.h"
#include "verify/rules.h"
#include "verify/weak/eligibility.h"
#include "verify/weak/guessed_nodes.h"
#include "verify/weak/inquiry.h"

namespace opcompat::weak {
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

// Why a cell stays untested, or nothing if the evidence settles it.
std::optional<std::string> FindDoubt(
    const Cell& cell, const std::map<std::string, EvidenceByDtype>& evidence_by_attr) {
  if (!evidence_by_attr.contains(cell.attr)) return "it does not vary this attr";
  const auto& dtypes = evidence_by_attr.at(cell.attr);
  if (!dtypes.contains(cell.dtype)) return "it tries only plain numbers";
  const Evidence& evidence = dtypes.at(cell.dtype);
  if (evidence.result.answered > 0 || !evidence.result.faults.empty()) return std::nullopt;
  return evidence.doubt.empty() ? "it has no wider dtype, and does not prove to be elementwise"
                                : evidence.doubt;
}

// Settles the untested cells, or says why it cannot.
void RunWeakerCheck(const OpEntry& op, Verification& verification, Backend& backend,
                    const VerifyOptions& options) {
  const std::optional<std::string> reason = options.reason_not_to_run(op);
  const auto is_open = [](const Cell& cell) { return cell.status == CellStatus::kUntested; };
  std::map<std::string, EvidenceByDtype> evidence_by_attr;
  for (const std::string& attr : reason ? std::vector<std::string>() : AttrsToVary(*op.def)) {
    const auto is_wanted = [&](const Cell& cell) { return is_open(cell) && cell.attr == attr; };
    if (std::ranges::any_of(verification.cells, is_wanted)) {
      evidence_by_attr[attr] = Inquire(*op.def, attr, backend, options);
    }
  }

  Plan plan{.op = &op, .verification = {.cells = std::move(verification.cells)}};
  std::vector<JobResult> results;
  for (std::size_t index = 0; index < plan.verification.cells.size(); ++index) {
    Cell& cell = plan.verification.cells[index];
    if (!is_open(cell)) continue;
    if (reason) {
      cell.reason = "the op has no reference kernel, and is not run: " + *reason;
    } else if (const auto doubt = FindDoubt(cell, evidence_by_attr)) {
      cell.reason = "the op has no reference kernel, and the weaker check says nothing: " + *doubt;
    } else {
      const std::string prefix = evidence_by_attr.size() > 1 ? cell.attr + " = " : "";
      Job& job = plan.jobs.emplace_back();
      job.cells = {index};
      job.label = prefix + DtypeShortName(cell.dtype);
      job.dtype = cell.dtype;
      results.push_back(evidence_by_attr[cell.attr][cell.dtype].result);
    }
  }
  Conclude(plan, results, backend, options);

  for (const Job& job : plan.jobs) {
    Cell& cell = plan.verification.cells[job.cells.front()];
    const auto& standards = evidence_by_attr[cell.attr][cell.dtype].standards;
    cell.reason =
        "weaker check: " +
        (cell.status == CellStatus::kPass ? "agrees with " + JoinWithAnd(standards) : cell.reason);
  }
  for (Finding& finding : plan.verification.findings) {
    finding.message += finding.rule == &kKernelCrashes
                           ? " (weaker check: the inputs are a guess, and may be invalid)"
                           : " (weaker check: the op has no reference kernel)";
  }
  verification.cells = std::move(plan.verification.cells);
  Append(verification.findings, std::move(plan.verification.findings));
}

}  // namespace
}  // namespace opcompat::weak

namespace opcompat {

void CoverUnknownOps(Backend& backend, const Registry& hosted,
                     const std::map<std::string, std::string>& references, VerifyOptions& options) {
  for (const auto& [name, reference] : references) {
    const OpEntry* op = hosted.Find(name);
    if (op == nullptr) continue;
    if (const auto reason = weak::FindReasonNotToRun(*op->def)) {
      throw Error("the config says that {} behaves as {}, but it is not run: {}", name, reference,
                  *reason);
    }
    options.references[name] = reference;
  }
  options.reason_not_to_run = [&hosted](const OpEntry& op) -> std::optional<std::string> {
    const OpEntry* own = hosted.Find(op.name());
    if (own == nullptr) return "the library has no public op of that name";
    const std::optional<std::string> reason = weak::FindReasonNotToRun(*own->def);
    return reason ? reason : weak::FindReasonNotToRun(*op.def);
  };
  options.weaker_check = [&](const OpEntry& op, Verification& verification) {
    weak::RunWeakerCheck(op, verification, backend, options);
  };
}

}  // namespace opcompat
