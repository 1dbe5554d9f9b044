#include "base/progress.h"

#include <fmt/format.h>

#include <mutex>
#include <utility>
#include <vector>

namespace opcompat {
namespace {

std::mutex counters_mutex;
std::vector<const ProgressCounter*> living_counters;

}  // namespace

ProgressCounter::ProgressCounter(std::string task, std::size_t total)
    : task_(std::move(task)), total_(total) {
  const std::scoped_lock lock(counters_mutex);
  living_counters.push_back(this);
}

ProgressCounter::~ProgressCounter() {
  const std::scoped_lock lock(counters_mutex);
  std::erase(living_counters, this);
}

std::string ProgressCounter::Describe() const {
  return fmt::format("{}: {} of {}", task_, done_.load(), total_);
}

std::string DescribeProgress() {
  const std::scoped_lock lock(counters_mutex);
  return living_counters.empty() ? "" : living_counters.front()->Describe();
}

}  // namespace opcompat
