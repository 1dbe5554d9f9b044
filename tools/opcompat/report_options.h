#pragma once

#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "command.h"
#include "commands/workspace.h"
#include "report/formats.h"

namespace opcompat {

// The arguments of every command that has findings.
class ReportOptions {
 public:
  void Declare(Arguments& arguments,
               const std::string& output_help = "The file for the format that names none");

  // Returns the value of -o and clears it, for a command that writes something other than its
  // report there.
  std::string TakeOutput() { return std::exchange(output_, ""); }

  // Checks the arguments, runs `command` and writes its report in each format. If there is no
  // verdict, it then throws.
  ExitCode Publish(Workspace& workspace, const std::function<CommandResult()>& command) const;

  // Warns that the report options have no effect, because `flag` makes the run produce no report.
  void WarnThatAllAreUnused(const Workspace& workspace, std::string_view flag) const;
  bool has_fail_on() const { return !fail_on_word_.empty(); }

 private:
  struct Target {
    const ReportFormat* format = nullptr;
    // "-" for standard output.
    std::string path{};
  };

  std::optional<Severity> FailOn() const;
  std::vector<Target> Targets() const;

  std::vector<std::string> format_words_;
  std::string output_, fail_on_word_;
  bool is_verbose_ = false;
};

}  // namespace opcompat
