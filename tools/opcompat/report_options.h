#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "command.h"
#include "config_argument.h"
#include "policy/policy.h"
#include "report/formats.h"
#include "report/report.h"

namespace opcompat {

// The arguments of every command that has findings. Bad values are refused before it runs.
class ReportOptions {
 public:
  void Declare(Arguments& arguments);

  // Where `flag` is given, -o is not for the report but for what else the command writes.
  void LendOutputIf(const bool& flag) { lends_output_ = &flag; }
  const std::string& lent_output() const { return lent_output_; }
  // The files that the report will go to.
  std::vector<std::string> Files() const;

  // Writes the report as it is, in each format, for a run that ends with `code`.
  void Write(const Report& report, ExitCode code = ExitCode::kPassed) const;

  // Applies the user's policy, writes the report, and gives the exit code. `at_least` is for a run
  // that fails, or has no verdict, whatever its findings.
  ExitCode Publish(Report report, const WaiverScope& scope = {},
                   ExitCode at_least = ExitCode::kPassed) const;

  // Whether any is still an error, and not waived, under the user's policy.
  bool KeepsErrors(Findings findings) const;

 private:
  struct Target {
    const ReportFormat* format;
    // "-" for standard output.
    std::string path;
  };

  void ReadFailOn();
  void ReadTargets();
  std::string FallbackFile() const;

  std::vector<std::string> format_words_;
  std::string output_, fail_on_word_ = "error";
  bool is_verbose_ = false;
  const bool* lends_output_ = nullptr;
  std::string lent_output_;
  std::shared_ptr<ConfigArgument> config_;
  std::vector<Target> targets_;
  std::optional<Severity> fail_on_;
};

}  // namespace opcompat
