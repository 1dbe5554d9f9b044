#pragma once

#include <cstddef>
#include <functional>

namespace opcompat {

// The number of threads that ParallelFor uses; 0, the default, is one for each available core.
void SetThreadCount(int count);
int ThreadCount();

// Calls `body` for each index below `count`, handing them out in order. If calls throw, rethrows
// the exception of the lowest index, so the outcome does not depend on the thread count. A call
// from inside `body` runs on its caller's thread.
void ParallelFor(std::size_t count, const std::function<void(std::size_t)>& body);

}  // namespace opcompat
