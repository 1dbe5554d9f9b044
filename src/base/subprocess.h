#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/descriptor.h"
#include "base/interrupt.h"
#include "base/limits.h"

namespace opcompat {

// A program to run. No shell is involved; `arguments[0]` is looked up on PATH.
struct Invocation {
  std::vector<std::string> arguments{};
  // "NAME=value" settings that go on top of our own environment. A bare "NAME" takes one away.
  std::vector<std::string> environment{};
  // Empty for our own working folder.
  std::string folder{};
};

// A running program with its three standard streams piped to us. It and all that it started are
// killed at the end of the scope or on an interrupt.
class Subprocess {
 public:
  using Deadline = std::chrono::steady_clock::time_point;
  enum class Progress { kMore, kClosed, kTimedOut };

  // Throws, naming the program, if it cannot be started.
  explicit Subprocess(const Invocation& invocation);

  // Queues bytes for its standard input, which Pump delivers.
  void Send(std::string_view bytes) { unsent_ += bytes; }
  void CloseInputWhenSent() { closes_input_ = true; }

  // Waits until some bytes move in either direction. kClosed: no more output will come.
  Progress Pump(Deadline deadline);

  // What has arrived so far; the caller erases what it has used.
  std::string& output() { return output_; }
  std::string& errors() { return errors_; }

  // Its exit code, or minus the signal that ended it. It is killed if it runs past `deadline`.
  int Wait(Deadline deadline);

 private:
  pid_t id_ = 0;
  Descriptor input_pipe_, output_pipe_, error_pipe_;
  std::string unsent_, output_, errors_;
  std::size_t sent_ = 0;
  bool closes_input_ = false;
  std::optional<Cleanup> cleanup_;
};

struct ProcessResult {
  // The exit code, or minus the signal that ended it.
  int status = 0;
  std::string output{};
  std::string errors{};
};

// Runs a program to its end. Throws if it is missing, or passes the limit on time or output.
ProcessResult RunProcess(const Invocation& invocation, std::string_view input = {},
                         std::chrono::seconds max_time = kMaxSubprocessTime,
                         std::size_t max_output = kMaxSubprocessOutput);

}  // namespace opcompat
