#include "verify/compare/case_run.h"

#include <algorithm>
#include <set>
#include <utility>

#include "verify/compare/baseline_change.h"
#include "verify/compare/scratch_outputs.h"

namespace opcompat {
namespace {

template <typename Output>
std::vector<pb::DataType> DtypesOfOutputs(const std::vector<Output>& outputs) {
  std::vector<pb::DataType> dtypes;
  dtypes.reserve(outputs.size());
  for (const Output& output : outputs) dtypes.push_back(output.dtype);
  return dtypes;
}

bool SpecifiesNothing(const judge::Expectation& expectation) {
  if (expectation.kind != judge::Expectation::Kind::kOutputs) {
    return expectation.kind == judge::Expectation::Kind::kUnspecified;
  }
  return std::ranges::all_of(expectation.outputs, [](const judge::Array& output) {
    return !output.elements.empty() &&
           std::ranges::all_of(output.elements, [](const judge::Element& element) {
             return element.bound == judge::Bound::kUnspecified;
           });
  });
}

// Marks the fault as the baseline's too, unless some element is wrong anew or grossly so anew. It
// then becomes the fault in such an element.
void CheckAgainstBaseline(CaseRun& run, const Outcome& outcome, const OutcomeCheck& before,
                          judge::Expectation expectation, std::string_view origin) {
  if (!before.fault || before.fault->kind != run.fault->kind) return;
  if (run.comparison.wrong_elements.empty() != before.comparison.wrong_elements.empty()) return;
  std::set<std::pair<std::size_t, std::size_t>> gross_now;
  for (const WrongElement& wrong : run.comparison.wrong_elements) {
    if (wrong.is_gross) gross_now.emplace(wrong.output, wrong.offset);
  }
  for (const WrongElement& wrong : before.comparison.wrong_elements) {
    if (!wrong.is_gross && gross_now.contains({wrong.output, wrong.offset})) continue;
    expectation.outputs[wrong.output].elements[wrong.offset] = judge::Unspecified();
  }
  std::optional<Fault> fresh;
  if (!run.comparison.wrong_elements.empty()) {
    fresh = CheckOutcome(run.fault->call, outcome, expectation, origin).fault;
  }
  if (fresh) {
    run.fault = std::move(fresh);
  } else {
    run.fault->is_preexisting = true;
  }
}

}  // namespace

CaseRun RunCase(std::string_view reference, const OpCall& call, Backend& backend,
                Backend* baseline) {
  return RunCase(judge::Judge(reference, call), "right", call, backend, baseline);
}

CaseRun RunCase(const judge::Expectation& expectation, std::string_view origin, const OpCall& call,
                Backend& backend, Backend* baseline) {
  CaseRun run;
  if (SpecifiesNothing(expectation)) return run;
  if (expectation.kind == judge::Expectation::Kind::kOutputs) {
    run.fault = FindOutputMismatch(call, DtypesOfOutputs(expectation.outputs));
    if (run.fault) return run;
  }
  Outcome given = backend.Run(call);
  const Outcome outcome = IgnoringScratchShapes(given, call.node, expectation);
  if (outcome.kind == Outcome::Kind::kNoKernel) run.no_kernel = outcome.message;
  static_cast<OutcomeCheck&>(run) = CheckOutcome(call, outcome, expectation, origin);
  if (!run.fault || !run.comparison.wrong_elements.empty()) run.outputs = std::move(given.outputs);
  if (baseline == nullptr) return run;

  const Outcome before = IgnoringScratchShapes(baseline->Run(call), call.node, expectation);
  if (run.fault) {
    CheckAgainstBaseline(run, outcome, CheckOutcome(call, before, expectation), expectation,
                         origin);
  }
  if (!run.fault || run.fault->is_preexisting) {
    run.change = FindChange(call, outcome, before, expectation);
  }
  return run;
}

}  // namespace opcompat
