#include "verify/recorded.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <tuple>
#include <utility>

#include "base/parallel.h"
#include "base/text.h"
#include "kernels/inputs/cases.h"
#include "verify/compare/recorded_tolerance.h"
#include "verify/compare/shape_function.h"
#include "verify/rules.h"

namespace opcompat {
namespace {

// The run of one recorded case.
struct Replayed {
  // It has no attr yet.
  Cell cell{};
  std::optional<OpCall> call{};
  std::vector<Tensor> outputs{};
  // Set if it failed.
  const Rule* rule = nullptr;
};

const Rule& RuleOfFailure(const Fault& fault) {
  if (fault.StoppedTheBackend()) return kKernelCrashes;
  return fault.kind == Fault::Kind::kRefusal ? kKernelRefuses : kKernelWrong;
}

std::optional<std::string> FindReasonToSkip(const RecordedCase& recorded, const OpEntry& op,
                                            const VerifyOptions& options) {
  if (recorded.error && options.mode == Mode::kXla) return "XLA need not refuse invalid input";
  if (!options.reason_not_to_run || judge::Knows(recorded.op)) return std::nullopt;
  const std::optional<std::string> reason = options.reason_not_to_run(op);
  return reason ? std::optional("the op is not run: " + *reason) : std::nullopt;
}

Replayed ReplayCase(const RecordedCase& recorded, const Registry& registry, Backend& backend,
                    const VerifyOptions& options) {
  Replayed run{.cell = {.op = recorded.op}};
  Cell& cell = run.cell;
  if (!recorded.inputs.empty()) cell.dtype = recorded.inputs[0].dtype;
  const OpEntry* op = registry.Find(recorded.op);
  if (op == nullptr) {
    cell.reason = fmt::format("{} has no such op", registry.label());
    return run;
  }
  const OpCall& call = run.call.emplace(CallOf(recorded, *op->def));
  if (auto reason = FindReasonToSkip(recorded, *op, options)) {
    cell.reason = *std::move(reason);
    return run;
  }
  std::vector<CallGraph> graphs;
  if (options.mode == Mode::kGraph && inputs::FitsOpDef(call)) graphs.push_back({call});
  Outcome outcome = graphs.empty() ? backend.Run(call) : backend.RunGraphs(graphs, true);
  if (outcome.kind == Outcome::Kind::kNoKernel) {
    cell.status = CellStatus::kNoKernel;
    cell.reason = outcome.message;
    return run;
  }
  const OutcomeCheck check =
      CompareWithRecord(recorded, options.ReferenceOf(recorded.op), call, outcome);
  cell.has_run = true;
  cell.basis = CellBasis::kRecorded;
  cell.status = check.fault ? CellStatus::kFail : CellStatus::kPass;
  if (!recorded.error && !outcome.outputs.empty()) cell.max_ulp = check.comparison.max_ulp;
  if (check.fault) {
    cell.reason = check.fault->what;
    run.rule = &RuleOfFailure(*check.fault);
  } else {
    run.outputs = std::move(outcome.outputs);
  }
  return run;
}

// Returns a cell for each type attr of the case, or one in all if it has none.
std::vector<Cell> CellsOf(const Replayed& run) {
  std::vector<Cell> cells;
  for (const auto& [name, value] : run.call ? run.call->node.attrs : AttrMap{}) {
    if (value.value_case() != pb::AttrValue::kType) continue;
    cells.push_back(run.cell);
    cells.back().attr = name;
    cells.back().dtype = value.type();
  }
  return cells.empty() ? std::vector{run.cell} : cells;
}

// A failure outweighs a case that could not run, and that a pass.
void MergeInto(Cell& all, const Cell& one) {
  const auto weight = [](CellStatus status) {
    return status == CellStatus::kFail ? 2 : status == CellStatus::kPass ? 0 : 1;
  };
  const Cell before = all;
  if (weight(one.status) > weight(all.status)) all = one;
  all.max_ulp = std::max(before.max_ulp, one.max_ulp);
  all.has_run = before.has_run || one.has_run;
  all.has_shape_check = before.has_shape_check || one.has_shape_check;
}

// Returns the findings of one op. `positions` are those of its cases.
Findings FindingsOfOp(const std::vector<std::size_t>& positions,
                      const std::vector<RecordedCase>& cases, std::vector<Replayed>& runs,
                      Backend& backend, const VerifyOptions& options) {
  const auto replay_of = [&](std::size_t n) {
    return fmt::format("opcompat verify --op {} --cases {}{}", ShellQuote(cases[n].op),
                       ShellQuote(cases[n].location.path), options.replay_arguments);
  };
  Findings findings;
  for (const Rule* rule : {&kKernelWrong, &kKernelCrashes, &kKernelRefuses}) {
    std::vector<std::size_t> failed = positions;
    std::erase_if(failed, [&](std::size_t n) { return runs[n].rule != rule; });
    if (failed.empty()) continue;
    const std::size_t first = failed.front();
    const std::string_view verb = rule == &kKernelWrong     ? "fails"
                                  : rule == &kKernelCrashes ? "crashes on"
                                                            : "refuses";
    Finding& finding = findings.emplace_back(MakeFinding(
        *rule, cases[first].op, "",
        fmt::format("{} {}", verb, Count(failed.size(), "recorded case")), cases[first].location));
    // The user has said that the case must work.
    finding.severity = Severity::kError;
    finding.fix = "Fix the kernel, or the case.";
    finding.details = {{"this case", runs[first].cell.reason}, {"replay", replay_of(first)}};
  }

  ShapeFunctionCheck shapes(backend, nullptr);
  for (const std::size_t n : positions) {
    if (runs[n].outputs.empty()) continue;
    shapes.Add(runs[n].call.value(), runs[n].outputs);
    runs[n].cell.has_shape_check = shapes.has_compared();
    if (!shapes.worst_fault()) continue;
    findings.push_back(
        ShapeFunctionFinding(*shapes.worst_fault(), cases[n].location, replay_of(n)));
    break;
  }
  return findings;
}

}  // namespace

OutcomeCheck CompareWithRecord(const RecordedCase& recorded, std::string_view reference,
                               const OpCall& call, const Outcome& outcome) {
  if (recorded.error) {
    return CheckOutcome(call, outcome,
                        {.kind = judge::Expectation::Kind::kInvalid,
                         .reason = "it must fail with: " + *recorded.error});
  }
  if (outcome.kind != Outcome::Kind::kOutputs) return CheckOutcome(call, outcome, {});
  // Equal results need no tolerance, and the judge is slow on large inputs.
  if (outcome.outputs == recorded.outputs) return {};
  return CheckOutcome(call, outcome, ExpectRecorded(reference, call, recorded.outputs), "recorded");
}

Verification ReplayCases(const std::vector<RecordedCase>& cases, const Registry& registry,
                         Backend& backend, const VerifyOptions& options, CaseTally& tally) {
  std::vector<Replayed> runs(cases.size());
  ParallelFor(cases.size(),
              [&](std::size_t n) { runs[n] = ReplayCase(cases[n], registry, backend, options); });

  Verification verification;
  std::map<std::string_view, std::vector<std::size_t>> positions_of_op;
  for (std::size_t n = 0; n < cases.size(); ++n) positions_of_op[cases[n].op].push_back(n);
  for (const auto& [op, positions] : positions_of_op)
    Append(verification.findings, FindingsOfOp(positions, cases, runs, backend, options));

  std::map<std::tuple<std::string, std::string, pb::DataType>, Cell> cells;
  for (const Replayed& run : runs) {
    const CellStatus status = run.cell.status;
    ++(status == CellStatus::kPass   ? tally.passed
       : status == CellStatus::kFail ? tally.failed
                                     : tally.untested);
    for (const Cell& cell : CellsOf(run))
      MergeInto(cells.try_emplace({cell.op, cell.attr, cell.dtype}, cell).first->second, cell);
  }
  for (auto& [key, cell] : cells) verification.cells.push_back(std::move(cell));
  return verification;
}

}  // namespace opcompat
