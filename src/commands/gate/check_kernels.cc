#include "commands/gate/check_kernels.h"

#include <utility>

#include "base/text.h"
#include "report/sections/verify_section.h"
#include "verify/verify.h"

namespace opcompat {
namespace {

std::optional<Registry> OpsOrLatestEntries(const ProjectState& state) {
  return state.ops || !state.history ? state.ops : state.history->Latest();
}

}  // namespace

void VerifyChange(GateResult& gate, Report& report) {
  const std::optional<Registry> ops = OpsOrLatestEntries(gate.today);
  if (!ops) {
    if (gate.doubt.empty()) gate.doubt = "--verify needs whole ops, and not only hunks of them";
    return;
  }
  std::optional<History> history = gate.base.history ? gate.base.history : gate.today.history;
  const Registry before =
      OpsOrLatestEntries(gate.base).value_or(history ? history->Latest() : Registry());
  if (!history) history.emplace(before);
  VerifyOptions options{
      .selection = ChangesSince(before, *ops),
      .is_strict = true,
      .history = &*history,
      .before = &before,
      .replay_arguments = fmt::format(" --ops {} --history {}", ShellQuote(ops->label()),
                                      ShellQuote(history->label()))};
  ReferenceBackend kernels;
  Verification verification = Verify(*ops, kernels, options);
  if (verification.cells.empty()) {
    report.notes.push_back(
        fmt::format("Nothing was run: no op or dtype is new since {}.", before.label()));
  }
  Append(report.findings, std::move(verification.findings));
  report.sections.push_back(MakeVerifySection(std::move(verification.cells), std::nullopt));
}

}  // namespace opcompat
