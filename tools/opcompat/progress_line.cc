#include "progress_line.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <mutex>

#include "base/progress.h"

namespace opcompat {
namespace {

constexpr std::chrono::milliseconds kQuietTime{2000}, kRepaintTime{250};

std::mutex terminal_mutex;
std::size_t painted_width = 0;
bool has_progress_ended = false;

// Writes over the last line with blanks, which needs no escape codes. Hold the mutex.
void Paint(const std::string& text) {
  if (text.empty() && painted_width == 0) return;
  std::fputs(fmt::format("\r{:<{}}\r", text, painted_width).c_str(), stderr);
  painted_width = text.size();
}

// A line that wraps could not be written over.
std::string FitToTerminal(const std::string& text) {
  winsize size{};
  const bool knows_width = ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
  return knows_width ? text.substr(0, size.ws_col - 1) : text;
}

void PaintUntilStopped(const std::stop_token& stop, const std::string& command) {
  const auto start = std::chrono::steady_clock::now();
  std::condition_variable_any sleeper;
  std::unique_lock lock(terminal_mutex);
  for (auto pause = kQuietTime;; pause = kRepaintTime) {
    sleeper.wait_for(lock, stop, pause, [] { return false; });
    if (stop.stop_requested() || has_progress_ended) return;
    // A job in the background must not write over the user's prompt.
    if (::tcgetpgrp(STDERR_FILENO) > 0 && ::tcgetpgrp(STDERR_FILENO) != ::getpgrp()) continue;
    const std::string task = DescribeProgress();
    const auto elapsed = std::chrono::steady_clock::now() - start;
    Paint(FitToTerminal(fmt::format("{} ({} s)", task.empty() ? "Running " + command : task,
                                    elapsed / std::chrono::seconds(1))));
  }
}

}  // namespace

ProgressLine::ProgressLine(const std::string& command) {
  if (::isatty(STDERR_FILENO) != 1) return;
  cleanup_.emplace([] {}, EndProgressLine);
  painter_ = std::jthread(PaintUntilStopped, command);
}

void EndProgressLine() {
  const std::scoped_lock lock(terminal_mutex);
  Paint("");
  has_progress_ended = true;
}

void PrintMessage(std::string_view line) {
  const std::scoped_lock lock(terminal_mutex);
  Paint("");
  fmt::print(stderr, "{}\n", line);
}

}  // namespace opcompat
