#include "report_options.h"

#include <filesystem>
#include <map>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "output.h"

namespace opcompat {
namespace {

// Returns the same string for all paths that name the same file.
std::string IdentityOfOutput(const std::string& path) {
  std::error_code is_special;
  const auto real = std::filesystem::weakly_canonical(std::filesystem::absolute(path), is_special);
  return path == "-" || is_special ? path : real.string();
}

void WarnIfNamedLikeAFormat(const Workspace& workspace, const std::string& path) {
  static const std::map<std::string, std::string> kFormats{{".sarif", "sarif"},
                                                           {".json", "json"},
                                                           {".html", "html"},
                                                           {".xml", "junit"},
                                                           {".md", "markdown"}};
  const auto format = kFormats.find(Lowercase(std::filesystem::path(path).extension().string()));
  if (format == kFormats.end()) return;
  workspace.Warn(
      fmt::format("{} gets plain text; for the format that its name suggests, add "
                  "--format {}",
                  path, format->second));
}

}  // namespace

void ReportOptions::Declare(Arguments& arguments, const std::string& output_help) {
  arguments.Repeated("--format", "FORMAT[=FILE]", format_words_,
                     Join(ReportFormatNames(), ", ") + " (default: text); give it again for more");
  arguments.Option("-o,--output", "FILE", output_, output_help);
  arguments.Option("--fail-on", "SEVERITY", fail_on_word_,
                   "Exit 1 from this severity on: error (the default), warning, info or never");
  arguments.Flag("--verbose", is_verbose_, "List every finding in full; do not group repeats");
}

std::optional<Severity> ReportOptions::FailOn() const {
  const std::optional<Severity> severity =
      has_fail_on() ? SeverityFromName(fail_on_word_) : Severity::kError;
  if (!severity && fail_on_word_ != "never")
    throw Error("--fail-on takes error, warning, info or never, not '{}'", fail_on_word_);
  return severity;
}

std::vector<ReportOptions::Target> ReportOptions::Targets() const {
  std::vector<Target> targets;
  std::set<std::string> taken;
  bool uses_output = false;
  for (const std::string& word :
       format_words_.empty() ? std::vector<std::string>{"text"} : format_words_) {
    const std::size_t equals = word.find('=');
    Target target{&GetReportFormat(word.substr(0, equals)), output_.empty() ? "-" : output_};
    if (equals == std::string::npos) {
      uses_output = true;
    } else {
      target.path = word.substr(equals + 1);
    }
    if (target.path.empty()) throw Error("--format {} names no file", word);
    if (!taken.insert(IdentityOfOutput(target.path)).second) {
      throw Error("two formats would go to {}; give one a file of its own: --format {}=FILE",
                  target.path == "-" ? "standard output" : target.path, target.format->name);
    }
    targets.push_back(std::move(target));
  }
  if (!output_.empty() && !uses_output)
    throw Error("-o {} would stay empty, since each --format names its own file", output_);
  return targets;
}

ExitCode ReportOptions::Publish(Workspace& workspace,
                                const std::function<CommandResult()>& command) const {
  const std::optional<Severity> fail_on = FailOn();
  const std::vector<Target> targets = Targets();
  for (const Target& target : targets) workspace.outputs().Add(target.path, OutputKind::kReport);
  if (format_words_.empty()) WarnIfNamedLikeAFormat(workspace, output_);

  const CommandResult result = command();
  const ExitCode code = ExitCodeOf(result, fail_on);
  const RunOutcome outcome{.fail_on = fail_on,
                           .has_failed = code != ExitCode::kPassed,
                           .has_verdict = code != ExitCode::kCouldNotCheck};
  Places places(workspace.FallbackFile());
  workspace.outputs().CheckAll();
  for (const Target& target : targets) {
    const FormatContext context{outcome, PaletteFor(target.path), places, is_verbose_};
    WriteOutput(target.path, target.format->write(result.report, context));
  }
  if (!result.doubt.empty()) throw Error("{}", result.doubt);
  return code;
}

void ReportOptions::WarnThatAllAreUnused(const Workspace& workspace, std::string_view flag) const {
  const std::map<std::string_view, bool> is_given{{"--format", !format_words_.empty()},
                                                  {"-o", !output_.empty()},
                                                  {"--fail-on", has_fail_on()},
                                                  {"--verbose", is_verbose_}};
  for (const auto& [name, given] : is_given) {
    if (given) workspace.Warn(fmt::format("{} has no effect with {}", name, flag));
  }
}

}  // namespace opcompat
