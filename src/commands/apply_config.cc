#include "commands/apply_config.h"

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <iterator>
#include <utility>

#include "base/text.h"
#include "commands/guessed_release.h"

namespace opcompat {
namespace {

std::chrono::year_month_day TodayInUtc() {
  return std::chrono::floor<std::chrono::days>(std::chrono::system_clock::now());
}

// The nearest config in `start` or above it, within its repository.
std::optional<std::string> FindConfigAbove(const std::string& start) {
  std::optional<std::string> nearest;
  for (std::string folder = NormalPath(start); folder != "/"; folder = ParentOf(folder)) {
    const std::filesystem::path config = JoinPath(folder, kConfigFileName);
    if (!nearest && Disk().Has(config)) nearest = config.lexically_relative(NormalPath("."));
    if (Disk().Has(JoinPath(folder, ".git"))) return nearest;
  }
  return std::nullopt;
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
    if (const auto above = FindConfigAbove(ParentOf(workspace.config_path()))) {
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
