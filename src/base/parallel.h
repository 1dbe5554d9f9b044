#pragma once

#include <cstddef>
#include <functional>
#include <thread>

namespace opcompat {

// The number of threads that ParallelFor uses; 0, the default, is one for each available core.
void SetThreadCount(int count);
int ThreadCount();

// Starts a thread on another core than the caller's, if there is one.
std::jthread StartThread(std::function<void()> body);

// Calls `body` in parallel for each index below `count`, starting the calls in index order. If any
// calls throw, the exception of the lowest index is rethrown, so the outcome does not depend on the
// thread count. A nested ParallelFor runs serially on the calling thread.
void ParallelFor(std::size_t count, const std::function<void(std::size_t)>& body);

}  // namespace opcompat
