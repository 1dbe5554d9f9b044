#include "verify/real/worker_pool.h"

#include <algorithm>
#include <utility>

namespace opcompat {

WorkerPool::WorkerPool(RuntimeOptions options, std::unique_ptr<Runtime> first)
    : options_(std::move(options)) {
  idle_.push_back({.runtime = std::move(first)});
}

// A thread gets the worker that it had before, which has the kernels of its op in its cache.
WorkerPool::Worker WorkerPool::Borrow() {
  {
    const std::lock_guard lock(mutex_);
    if (!idle_.empty()) {
      const auto own = std::ranges::find(idle_, std::this_thread::get_id(), &Worker::last_user);
      if (own != idle_.end()) std::iter_swap(own, idle_.end() - 1);
      Worker worker = std::move(idle_.back());
      idle_.pop_back();
      return worker;
    }
  }
  return {.runtime = std::make_unique<Runtime>(options_)};
}

RunResult WorkerPool::With(const std::function<RunResult(Worker&)>& use) {
  Worker worker = Borrow();
  RunResult result = use(worker);
  worker.last_user = std::this_thread::get_id();
  const std::lock_guard lock(mutex_);
  idle_.push_back(std::move(worker));
  return result;
}

std::vector<std::string> WorkerPool::StrayCrashes() const {
  std::vector<std::string> crashes;
  for (const Worker& worker : idle_) {
    const std::vector<std::string>& own = worker.runtime->stray_crashes();
    crashes.insert(crashes.end(), own.begin(), own.end());
  }
  return crashes;
}

}  // namespace opcompat
