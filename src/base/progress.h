#pragma once

#include <atomic>
#include <cstddef>
#include <string>

namespace opcompat {

// Counts the steps of a task that may take long, for as long as it lives. It prints nothing: the
// program asks DescribeProgress when it has a terminal to show the answer on.
class ProgressCounter {
 public:
  // `task` is like "Reading commits".
  ProgressCounter(std::string task, std::size_t total);
  ProgressCounter(const ProgressCounter&) = delete;
  ProgressCounter& operator=(const ProgressCounter&) = delete;
  ~ProgressCounter();

  // Safe to call from many threads.
  void Advance() { ++done_; }

  // "Reading commits: 120 of 1011".
  std::string Describe() const;

 private:
  std::string task_;
  std::size_t total_;
  std::atomic<std::size_t> done_ = 0;
};

// Describes the oldest living counter, which belongs to the outermost task. Returns "" if there is
// none.
std::string DescribeProgress();

}  // namespace opcompat
