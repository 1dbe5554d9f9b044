#include "report_options.h"

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "output.h"
#include "source/project_files.h"

namespace opcompat {
namespace {

std::chrono::year_month_day TodayInUtc() {
  return std::chrono::floor<std::chrono::days>(std::chrono::system_clock::now());
}

void RefuseUnwritable(const std::string& path) {
  if (path.ends_with(".pb") || path.ends_with(".pbtxt") || path.ends_with(".toml")) {
    throw Error("a report cannot go to {}, which is named like a model, a list of ops or a config",
                path);
  }
  if (Disk().KindOf(path) == FileTree::Kind::kFolder) {
    throw Error("cannot write {}: it is a folder", path);
  }
  if (Disk().KindOf(ParentOf(path)) != FileTree::Kind::kFolder) {
    throw Error("cannot write {}: there is no folder {}", path, ParentOf(path));
  }
}

// One spelling for each file, however it was named.
std::string IdentityOfOutput(const std::string& path) {
  std::error_code is_special;
  const auto real = std::filesystem::weakly_canonical(std::filesystem::absolute(path), is_special);
  return path == "-" || is_special ? path : real.string();
}

}  // namespace

void ReportOptions::Declare(Arguments& arguments) {
  arguments.Repeated("--format", "FORMAT[=FILE]", format_words_,
                     Join(ReportFormatNames(), ", ") + " (default: text); give it again for more");
  arguments.Option("-o,--output", "FILE", output_, "The file for the format that names none");
  arguments.Option("--fail-on", "SEVERITY", fail_on_word_,
                   "Exit 1 from this severity on: error (the default), warning, info or never");
  arguments.Flag("--verbose", is_verbose_, "List every finding in full; do not group repeats");
  arguments.BeforeRun([this] {
    ReadFailOn();
    ReadTargets();
  });
  config_ = arguments.config();
}

void ReportOptions::ReadFailOn() {
  fail_on_ = SeverityFromName(fail_on_word_);
  if (!fail_on_ && fail_on_word_ != "never") {
    throw Error("--fail-on takes error, warning, info or never, not '{}'", fail_on_word_);
  }
}

void ReportOptions::ReadTargets() {
  if (lends_output_ != nullptr && *lends_output_) lent_output_.swap(output_);
  if (format_words_.empty()) format_words_ = {"text"};
  std::set<std::string> taken;
  bool uses_output = false;
  for (const std::string& word : format_words_) {
    const std::size_t equals = word.find('=');
    Target target{&GetReportFormat(word.substr(0, equals)), output_.empty() ? "-" : output_};
    if (equals == std::string::npos) {
      uses_output = true;
    } else {
      target.path = word.substr(equals + 1);
    }
    if (target.path.empty()) throw Error("--format {} names no file", word);
    RefuseUnwritable(target.path);
    if (!taken.insert(IdentityOfOutput(target.path)).second) {
      throw Error("two formats would go to {}; give one a file of its own: --format {}=FILE",
                  target.path == "-" ? "standard output" : target.path, target.format->name);
    }
    targets_.push_back(std::move(target));
  }
  if (!output_.empty() && !uses_output) {
    throw Error("-o {} would stay empty, since each --format names its own file", output_);
  }
}

std::vector<std::string> ReportOptions::Files() const {
  std::vector<std::string> files;
  for (const Target& target : targets_) {
    if (target.path != "-") files.push_back(target.path);
  }
  return files;
}

std::string ReportOptions::FallbackFile() const {
  const Config& config = config_->Get();
  if (!config.label.empty()) return config.label;
  return FindOpsFile(Disk(), ParentOf(config_->Path())).value_or(config_->Path());
}

void ReportOptions::Write(const Report& report, ExitCode code) const {
  const RunOutcome outcome{.fail_on = fail_on_,
                           .has_failed = code != ExitCode::kPassed,
                           .has_verdict = code != ExitCode::kCouldNotCheck};
  Places places(FallbackFile());
  for (const Target& target : targets_) {
    WriteOutput(target.path, target.format->write(
                                 report, {outcome, PaletteFor(target.path), places, is_verbose_}));
  }
}

bool ReportOptions::KeepsErrors(Findings findings) const {
  ApplyPolicy(config_->Get(), {}, TodayInUtc(), findings);
  return std::ranges::any_of(findings, [](const Finding& finding) {
    return finding.severity == Severity::kError && !finding.waived;
  });
}

ExitCode ReportOptions::Publish(Report report, const WaiverScope& scope, ExitCode at_least) const {
  for (std::string& note : ApplyPolicy(config_->Get(), scope, TodayInUtc(), report.findings)) {
    report.notes.push_back(std::move(note));
  }
  if (const std::string above = config_->FindAbove(); !above.empty()) {
    report.notes.push_back("No config was used. For the one above, give --config " +
                           ShellQuote(above));
  }
  const RunOutcome threshold{.fail_on = fail_on_};
  const bool fails = std::ranges::any_of(
      report.findings, [&](const Finding& finding) { return threshold.IsFailedBy(finding); });
  const ExitCode code = std::max(at_least, fails ? ExitCode::kFailed : ExitCode::kPassed);
  Write(report, code);
  return code;
}

}  // namespace opcompat
