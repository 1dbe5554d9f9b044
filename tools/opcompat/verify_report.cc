#include "verify_report.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>
#include <utility>

#include "base/text.h"
#include "report/sections/verify_section.h"

namespace opcompat {
namespace {

void ShowProgress(std::size_t done, std::size_t total) {
  const std::size_t percent = 100 * done / total;
  if (done == total) {
    fmt::print(stderr, "\r\x1b[K");
  } else if (percent != 100 * (done - 1) / total) {
    fmt::print(stderr, "\rVerifying: {}%", percent);
  }
}

std::optional<Registry> OpsOf(const ProjectState& state) {
  return state.ops || !state.history ? state.ops : state.history->Latest();
}

}  // namespace

Verification VerifyWithProgress(const Registry& registry, Backend& backend, VerifyOptions options) {
  if (isatty(STDERR_FILENO) != 0) options.progress = ShowProgress;
  return Verify(registry, backend, options);
}

void AddVerification(Report& report, Verification verification, std::optional<CaseTally> cases) {
  Append(report.findings, std::move(verification.findings));
  report.sections.push_back(MakeVerifySection(std::move(verification.cells), cases));
}

void VerifyChange(GateResult& result, Report& report) {
  const std::optional<Registry> ops = OpsOf(result.today);
  if (!ops) {
    if (result.doubt.empty()) result.doubt = "--verify needs whole ops, and not only hunks of them";
    return;
  }
  std::optional<History> history = result.base.history ? result.base.history : result.today.history;
  const Registry before = OpsOf(result.base).value_or(history ? history->Latest() : Registry());
  if (!history) history.emplace(before);

  ReferenceBackend kernels;
  Verification verification = VerifyWithProgress(
      *ops, kernels,
      {.selection = ChangesSince(before, *ops),
       .is_strict = true,
       .history = &*history,
       .before = &before,
       .replay_arguments = fmt::format(" --ops {} --history {}", ShellQuote(ops->label()),
                                       ShellQuote(history->label()))});
  if (verification.cells.empty()) {
    report.notes.push_back(
        fmt::format("Nothing was run: no op or dtype is new since {}.", before.label()));
  }
  AddVerification(report, std::move(verification));
}

}  // namespace opcompat
