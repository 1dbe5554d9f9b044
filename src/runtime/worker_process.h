#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/error.h"
#include "base/subprocess.h"
#include "runtime/run_result.h"

namespace opcompat {

// Thrown when the worker crashes or hangs instead of replying. The process cannot be used again.
class WorkerLost : public Error {
 public:
  explicit WorkerLost(RunResult result) : Error("{}", result.message), result_(std::move(result)) {}

  // Of the kind kCrashed or kHung.
  const RunResult& result() const { return result_; }

 private:
  RunResult result_;
};

// One running instance of the worker program.
class WorkerProcess {
 public:
  // `settings` are environment variables, each as NAME=VALUE.
  WorkerProcess(const std::string& program, std::vector<std::string> settings);

  // Sends a frame and returns the body of the reply. Throws WorkerLost or wire::Malformed.
  std::string Exchange(std::string_view frame, std::chrono::milliseconds limit);

  // The end of what it logged or printed since the last request was sent.
  const std::string& log() { return process_.errors(); }
  // The last line of that, or "".
  std::string LastLogLine();

 private:
  void AwaitOutput(std::size_t size, Subprocess::Deadline deadline,
                   std::chrono::milliseconds limit);

  Subprocess process_;
};

}  // namespace opcompat
