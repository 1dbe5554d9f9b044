#include "report_options.h"

#include <algorithm>
#include <chrono>

#include "base/error.h"
#include "output.h"
#include "report/json_format.h"
#include "report/text_format.h"

namespace opcompat {

void ReportOptions::Declare(Arguments& arguments) {
  arguments.Option("--format", "FORMAT", format_, "text (the default) or json");
  arguments.Option("-o,--output", "FILE", output_, "Write the report to this file");
  arguments.Option("--fail-on", "SEVERITY", fail_on_,
                   "Exit 1 from this severity on: error (the default), warning or info");
  config_ = arguments.config();
}

void ReportOptions::Write(const Report& report) const {
  if (format_ != "text" && format_ != "json") throw Error("unknown format '{}'", format_);
  WriteOutput(output_,
              format_ == "json" ? FormatJson(report) : FormatText(report, PaletteFor(output_)));
}

ExitCode ReportOptions::Publish(Report report, const WaiverScope& scope) const {
  const std::optional<Severity> threshold = SeverityFromName(fail_on_);
  if (!threshold) throw Error("--fail-on takes error, warning or info, not '{}'", fail_on_);
  const auto today = std::chrono::floor<std::chrono::days>(std::chrono::system_clock::now());
  for (std::string& note : ApplyPolicy(config_->Get(), scope, today, report.findings)) {
    report.notes.push_back(std::move(note));
  }
  Write(report);
  const bool fails = std::ranges::any_of(report.findings, [&](const Finding& finding) {
    return finding.IsLive() && finding.severity >= *threshold;
  });
  return fails ? ExitCode::kFailed : ExitCode::kPassed;
}

}  // namespace opcompat
