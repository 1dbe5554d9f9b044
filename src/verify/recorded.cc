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
#include "kernels/inputs/common_cases.h"
#include "kernels/judge/judge.h"
#include "registry/op_def.h"
#include "verify/compare/fault.h"
#include "verify/compare/recorded_tolerance.h"
#include "verify/generated/plan.h"
#include "verify/rules.h"

namespace opcompat {
namespace {

// With no op, attr or dtype yet.
Cell RunRecorded(const RecordedCase& recorded, std::string_view reference, const OpCall& call,
                 Backend& backend) {
  const Outcome outcome = backend.Run(call);
  const auto failed = [](std::string reason) {
    return Cell{.status = CellStatus::kFail, .reason = std::move(reason)};
  };
  if (outcome.kind == Outcome::Kind::kNoKernel) {
    return {.status = CellStatus::kNoKernel, .reason = outcome.message};
  }
  if (outcome.kind == Outcome::Kind::kRefused && recorded.error)
    return {.status = CellStatus::kPass};
  if (outcome.kind != Outcome::Kind::kOutputs) return failed(outcome.message);
  if (recorded.error)
    return failed("it gives a result where it must fail with: " + *recorded.error);
  // Equal results need no tolerance, and the judge is slow on large inputs.
  if (outcome.outputs == recorded.outputs) return {.status = CellStatus::kPass, .max_ulp = 0};
  const OutcomeCheck check =
      CheckOutcome(call, outcome, ExpectRecorded(reference, call, recorded.outputs), "recorded");
  Cell cell = check.fault ? failed(check.fault->what) : Cell{.status = CellStatus::kPass};
  cell.max_ulp = check.comparison.max_ulp;
  return cell;
}

// One for each type attr of the case; one in all if it has none.
std::vector<Cell> CellsOf(const RecordedCase& recorded, const Registry& registry, Backend& backend,
                          const VerifyOptions& options) {
  const OpEntry* op = registry.Find(recorded.op);
  Cell cell{.reason = fmt::format("{} has no such op", registry.label())};
  const std::optional<OpCall> call =
      op != nullptr ? std::optional(CallOf(recorded, *op->def)) : std::nullopt;
  const bool needs_vetting = call && options.reason_not_to_run && !judge::Knows(recorded.op);
  if (const auto reason = needs_vetting ? options.reason_not_to_run(*op) : std::nullopt) {
    cell.reason = "the op is not run: " + *reason;
  } else if (call) {
    cell = RunRecorded(recorded, options.ReferenceOf(recorded.op), *call, backend);
  }
  cell.op = recorded.op;
  if (cell.status == CellStatus::kPass || cell.status == CellStatus::kFail)
    cell.basis = CellBasis::kRecorded;
  if (!recorded.inputs.empty()) cell.dtype = recorded.inputs[0].dtype;
  std::vector<Cell> cells;
  for (const auto& [name, value] : call ? call->node.attrs : AttrMap{}) {
    if (value.value_case() != pb::AttrValue::kType) continue;
    cells.push_back(cell);
    cells.back().attr = name;
    cells.back().dtype = value.type();
  }
  return cells.empty() ? std::vector{cell} : cells;
}

// A failure outweighs a case that could not run, and that a pass.
void MergeInto(Cell& all, const Cell& one) {
  const auto weight = [](CellStatus status) {
    return status == CellStatus::kFail ? 2 : status == CellStatus::kPass ? 0 : 1;
  };
  const std::optional<double> max_ulp = std::max(all.max_ulp, one.max_ulp);
  if (weight(one.status) > weight(all.status)) all = one;
  all.max_ulp = max_ulp;
}

// The tolerance for recorded cases ignores conditioning, and is only 2 ULP in narrow dtypes.
bool IsWellConditioned(const judge::Element& element) {
  return element.HasOneRightValue() && element.size <= 4 * judge::Magnitude(element.value);
}

bool HasSubnormal(const judge::Array& output) {
  const judge::FloatFormat* format = judge::FloatFormatOf(output.dtype);
  return format != nullptr &&
         std::ranges::any_of(output.elements, [&](const judge::Element& element) {
           return element.bound != judge::Bound::kCopied &&
                  format->IsSubnormal(format->Round(element.real()));
         });
}

std::optional<RecordedCase> AsRecorded(std::string_view reference, inputs::Case given) {
  // With larger tensors, the cases of all ops would not fit in one file that can be read back.
  const auto is_large = [](const Tensor& input) { return input.size() >= inputs::kBeyondHalf / 2; };
  if (given.is_sweep || std::ranges::any_of(given.call.inputs, is_large)) return std::nullopt;
  judge::Expectation expectation = judge::Judge(reference, given.call);
  if (expectation.kind == judge::Expectation::Kind::kUnspecified) return std::nullopt;
  if (given.is_elementwise) {
    judge::Array& output = expectation.outputs.at(0);
    for (judge::Element& element : output.elements) {
      if (HasSubnormal({output.dtype, {}, {element}})) element = judge::Unspecified();
    }
    inputs::KeepElements(given.call, output, IsWellConditioned);
    expectation = judge::Judge(reference, given.call);
    if (expectation.outputs.at(0).elements.empty()) return std::nullopt;
  }
  RecordedCase recorded = CaseOf(given.call);
  if (expectation.kind == judge::Expectation::Kind::kInvalid) {
    recorded.error = expectation.reason;
    return recorded;
  }
  for (const judge::Array& output : expectation.outputs) {
    if (!std::ranges::all_of(output.elements, &judge::Element::HasOneRightValue) ||
        HasSubnormal(output)) {
      return std::nullopt;
    }
    recorded.outputs.push_back(judge::TensorOf(output));
  }
  return recorded;
}

}  // namespace

Replay ReplayCases(const std::vector<RecordedCase>& cases, const Registry& registry,
                   Backend& backend, const VerifyOptions& options) {
  std::vector<std::vector<Cell>> results(cases.size());
  ParallelFor(cases.size(),
              [&](std::size_t n) { results[n] = CellsOf(cases[n], registry, backend, options); });

  Replay replay;
  std::map<std::tuple<std::string, std::string, pb::DataType>, Cell> cells;
  std::map<std::string, std::vector<std::size_t>> failures;
  for (std::size_t n = 0; n < cases.size(); ++n) {
    const CellStatus status = results[n].front().status;
    CaseTally& tally = replay.tally;
    ++(status == CellStatus::kPass   ? tally.passed
       : status == CellStatus::kFail ? tally.failed
                                     : tally.untested);
    if (status == CellStatus::kFail) failures[cases[n].op].push_back(n);
    for (const Cell& cell : results[n]) {
      MergeInto(cells.try_emplace({cell.op, cell.attr, cell.dtype}, cell).first->second, cell);
    }
  }
  for (auto& [key, cell] : cells) replay.verification.cells.push_back(std::move(cell));
  for (const auto& [op, failed] : failures) {
    const Location& location = cases[failed.front()].location;
    Finding finding = MakeFinding(kKernelWrong, op, "",
                                  "fails " + Count(failed.size(), "recorded case"), location);
    finding.fix = "Fix the kernel, or the case.";
    finding.details = {
        {"this case", results[failed.front()].front().reason},
        {"replay", fmt::format("opcompat verify --op {} --cases {}{}", ShellQuote(op),
                               ShellQuote(location.path), options.replay_arguments)}};
    replay.verification.findings.push_back(std::move(finding));
  }
  return replay;
}

std::string EmitCases(const Registry& registry, const VerifyOptions& options) {
  std::vector<std::string> texts(registry.ops().size());
  ParallelFor(texts.size(), [&](std::size_t op) {
    ReferenceBackend kernels;
    const Plan plan = PlanFor(registry.ops()[op], kernels, options);
    for (const Job& job : plan.jobs) {
      for (inputs::Case& given : inputs::MakeCases(plan.reference, job.node, options.seed)) {
        const std::optional<RecordedCase> recorded = AsRecorded(plan.reference, std::move(given));
        if (!recorded) continue;
        // Where terms cancel, a correct kernel can miss the tolerance for recorded cases. Our own
        // kernels show which cases those are.
        const Cell fair =
            RunRecorded(*recorded, plan.reference, CallOf(*recorded, *plan.op->def), kernels);
        if (fair.status != CellStatus::kFail) texts[op] += FormatCase(*recorded);
      }
    }
  });
  return Join(texts, "");
}

}  // namespace opcompat
