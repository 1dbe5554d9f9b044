#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <thread>

#include "base/interrupt.h"

namespace opcompat {

// Once a command has run for two seconds, shows its progress on one line of standard error, if
// that is a terminal. The line is erased at the end and on an interrupt.
class ProgressLine {
 public:
  explicit ProgressLine(const std::string& command);

 private:
  std::optional<Cleanup> cleanup_;
  std::jthread painter_;
};

// Erases the line for good. Call it before writing to standard output, which may be the same
// terminal or a pager on it.
void EndProgressLine();

// Prints a line on standard error, in place of the progress line if there is one.
void PrintMessage(std::string_view line);

}  // namespace opcompat
