#include "runtime/worker_process.h"

#include <cstring>
#include <vector>

#include "base/text.h"
#include "runtime/wire.h"

namespace opcompat {
namespace {

constexpr std::size_t kKeptLogBytes = 4096;

RunResult ResultOfExit(int status) {
  if (status >= 0) {
    return {.kind = RunResult::Kind::kCrashed,
            .message = fmt::format("the process exited with code {}", status)};
  }
  return {.kind = RunResult::Kind::kCrashed,
          .message = fmt::format("the process died of signal {} ({})", -status, strsignal(-status)),
          .signal = -status};
}

}  // namespace

WorkerProcess::WorkerProcess(const std::string& program, std::vector<std::string> settings)
    : process_({.arguments = {program}, .environment = std::move(settings)}) {}

void WorkerProcess::AwaitOutput(std::size_t size, Subprocess::Deadline deadline,
                                std::chrono::milliseconds limit) {
  while (process_.output().size() < size) {
    const Subprocess::Progress progress = process_.Pump(deadline);
    std::string& log = process_.errors();
    if (log.size() > kKeptLogBytes) log.erase(0, log.size() - kKeptLogBytes);
    if (progress == Subprocess::Progress::kClosed) {
      throw WorkerLost(ResultOfExit(process_.Wait(deadline)));
    }
    if (progress == Subprocess::Progress::kTimedOut) {
      throw WorkerLost({.kind = RunResult::Kind::kHung,
                        .message = fmt::format("there was no answer in {:g} seconds",
                                               std::chrono::duration<double>(limit).count())});
    }
  }
}

std::string WorkerProcess::Exchange(std::string_view frame, std::chrono::milliseconds limit) {
  const Subprocess::Deadline deadline = std::chrono::steady_clock::now() + limit;
  process_.errors().clear();
  process_.Send(frame);
  AwaitOutput(wire::kHeaderBytes, deadline, limit);
  const std::size_t size = wire::kHeaderBytes + wire::BodySize(process_.output());
  AwaitOutput(size, deadline, limit);
  if (process_.output().size() > size) throw wire::Malformed("bytes follow it");
  return std::exchange(process_.output(), {}).erase(0, wire::kHeaderBytes);
}

std::string WorkerProcess::LastLogLine() {
  const std::vector<std::string_view> lines = Split(Trim(process_.errors()), '\n');
  return lines.empty() ? "" : Printable(lines.back());
}

}  // namespace opcompat
