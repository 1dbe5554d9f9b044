#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/descriptor.h"
#include "base/error.h"
#include "base/interrupt.h"
#include "base/limits.h"

namespace opcompat {

// The value of one of our own environment variables, or "" if it is not set.
std::string EnvironmentVariable(const char* name);

// A program to run. No shell is involved; `arguments[0]` is looked up on PATH.
struct Invocation {
  std::vector<std::string> arguments{};
  // "NAME=value" settings that override the inherited environment. A bare "NAME" unsets a variable.
  std::vector<std::string> environment{};
  // The working folder. If it is empty, the program inherits ours.
  std::string folder{};
  // If this is not 0, the program and each of its descendants may map this many bytes, and none of
  // them dumps core.
  std::size_t max_memory = 0;
};

// Thrown when the program of an invocation does not exist.
class MissingProgram : public Error {
 public:
  using Error::Error;
};

// A running program whose three standard streams are piped to this process. The program and its
// descendants are killed when this object is destroyed or this process is interrupted.
class Subprocess {
 public:
  using Deadline = std::chrono::steady_clock::time_point;
  enum class Progress { kMore, kClosed, kTimedOut };

  // Throws, naming the program, if it cannot be started.
  explicit Subprocess(const Invocation& invocation);

  // Queues bytes for its standard input, which Pump delivers.
  void Send(std::string_view bytes) { unsent_ += bytes; }
  void CloseInputWhenSent() { closes_input_ = true; }

  // Waits until a pipe is ready, then sends queued input and collects output. Returns kClosed once
  // the program has closed both of its output streams.
  Progress Pump(Deadline deadline);

  // The standard output and standard error received so far. The caller erases what it has consumed.
  std::string& output() { return output_; }
  std::string& errors() { return errors_; }

  // Waits for the program to end, and kills it if it runs past `deadline`. Returns the exit code,
  // or the negated number of the signal that ended it.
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
  // The exit code, or the negated number of the signal that ended the program.
  int status = 0;
  std::string output{};
  std::string errors{};
};

// Runs a program to completion. Throws if it cannot be started, or exceeds the time or output
// limit.
ProcessResult RunProcess(const Invocation& invocation, std::string_view input = {},
                         std::chrono::seconds max_time = kMaxSubprocessTime,
                         std::size_t max_output = kMaxSubprocessOutput);

}  // namespace opcompat
