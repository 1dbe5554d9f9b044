#include "base/parallel.h"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <utility>
#include <vector>

namespace opcompat {
namespace {

std::atomic<int> chosen_thread_count = 0;
thread_local bool is_in_parallel_loop = false;

}  // namespace

void SetThreadCount(int count) { chosen_thread_count = count; }

int ThreadCount() {
  if (chosen_thread_count > 0) return chosen_thread_count;
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

// Linux often queues a new thread behind its parent, and takes milliseconds to move it to an idle
// core. Forbidding the parent's core for a moment moves it at once.
std::jthread StartThread(std::function<void()> body) {
  std::jthread thread(std::move(body));
  cpu_set_t cores;
  const int own_core = sched_getcpu();
  if (own_core < 0 || sched_getaffinity(0, sizeof cores, &cores) != 0) return thread;
  cpu_set_t others = cores;
  CPU_CLR(own_core, &others);
  pthread_setaffinity_np(thread.native_handle(), sizeof others, &others);
  pthread_setaffinity_np(thread.native_handle(), sizeof cores, &cores);
  return thread;
}

void ParallelFor(std::size_t count, const std::function<void(std::size_t)>& body) {
  if (is_in_parallel_loop || count < 2) {
    for (std::size_t index = 0; index < count; ++index) body(index);
    return;
  }
  std::atomic<std::size_t> next = 0;
  std::mutex failure_mutex;
  std::size_t failed_index = count;
  std::exception_ptr failure;
  const auto work = [&] {
    is_in_parallel_loop = true;
    for (std::size_t index = next++; index < count; index = next++) {
      try {
        body(index);
      } catch (...) {
        // Every lower index has already started, so skipping the rest cannot change which exception
        // is rethrown.
        next = count;
        const std::lock_guard lock(failure_mutex);
        if (index < failed_index) {
          failed_index = index;
          failure = std::current_exception();
        }
      }
    }
    is_in_parallel_loop = false;
  };
  {
    std::vector<std::jthread> helpers(std::min<std::size_t>(ThreadCount(), count) - 1);
    for (std::jthread& helper : helpers) helper = StartThread(work);
    work();
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace opcompat
