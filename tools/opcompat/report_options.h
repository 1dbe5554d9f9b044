#pragma once

#include <memory>
#include <string>

#include "command.h"
#include "config_argument.h"
#include "policy/policy.h"
#include "report/report.h"

namespace opcompat {

// The arguments of every command that has findings.
class ReportOptions {
 public:
  void Declare(Arguments& arguments);

  // Writes the report as it is.
  void Write(const Report& report) const;

  // Applies the user's policy, writes the report, and gives the exit code.
  ExitCode Publish(Report report, const WaiverScope& scope = {}) const;

 private:
  std::string format_ = "text";
  std::string output_;
  std::string fail_on_ = "error";
  std::shared_ptr<ConfigArgument> config_;
};

}  // namespace opcompat
