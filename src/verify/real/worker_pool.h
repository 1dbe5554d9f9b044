#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "runtime/runtime.h"

namespace opcompat {

// Workers that all load the same libraries. There is one for each thread that calls at once.
class WorkerPool {
 public:
  struct Worker {
    std::unique_ptr<Runtime> runtime{};
    std::thread::id last_user{};
    // The latest call that XLA ran in it, as its CompilationKey, and how often that has changed.
    std::string last_compiled{};
    int compilations = 0;
  };

  // `first` must already have loaded all that `options` names.
  WorkerPool(RuntimeOptions options, std::unique_ptr<Runtime> first);

  // Lends a worker to `use`, and returns what that returns.
  RunResult With(const std::function<RunResult(Worker&)>& use);

  // Call this only while no worker is lent.
  std::vector<std::string> StrayCrashes() const;

 private:
  Worker Borrow();

  RuntimeOptions options_;
  std::mutex mutex_;
  std::vector<Worker> idle_;
};

}  // namespace opcompat
