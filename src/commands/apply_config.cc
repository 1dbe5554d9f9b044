#include "commands/apply_config.h"

#include <algorithm>
#include <chrono>
#include <iterator>
#include <utility>

#include "base/text.h"
#include "commands/guessed_release.h"

namespace opcompat {
namespace {

std::chrono::year_month_day TodayInUtc() {
  return std::chrono::floor<std::chrono::days>(std::chrono::system_clock::now());
}

}  // namespace

CommandResult ApplyConfig(const Workspace& workspace, Report report, const WaiverScope& scope) {
  return ApplyConfig(workspace, workspace.config(), std::move(report), scope);
}

CommandResult ApplyConfig(const Workspace& workspace, const Config& config, Report report,
                          const WaiverScope& scope) {
  Append(report.findings, workspace.sources().ExcludedOps());
  std::ranges::move(ApplyPolicy(config, scope, TodayInUtc(), report.findings),
                    std::back_inserter(report.notes));
  NoteGuessedRelease(workspace.sources(), report);
  for (const std::string& note : workspace.sources().NotesOnReleases()) {
    if (std::ranges::count(report.notes, note) == 0) report.notes.push_back(note);
  }
  if (config.label.empty() && workspace.config().label.empty()) {
    if (const auto above = workspace.FindConfigAbove()) {
      report.notes.push_back("No config was used. For the one above, give --config " +
                             ShellQuote(*above));
    }
  }
  return {.report = std::move(report)};
}

bool KeepsErrors(const Config& config, Findings findings) {
  ApplyPolicy(config, {}, TodayInUtc(), findings);
  return std::ranges::any_of(findings, [](const Finding& finding) {
    return finding.severity == Severity::kError && !finding.waived;
  });
}

}  // namespace opcompat
