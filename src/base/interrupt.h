#pragma once

#include <functional>
#include <list>

namespace opcompat {

// From now on SIGINT, SIGTERM and SIGHUP run every live Cleanup before they end the process, and
// a closed pipe or a file-size limit fails the write instead of raising a signal. Call it before
// any thread starts.
void HandleSignals();

// Runs `acquire` now, and `release` once: at the end of the scope or on an interrupt. No interrupt
// is handled while `acquire` runs. `release` must not throw, and may run on another thread.
class Cleanup {
 public:
  Cleanup(const std::function<void()>& acquire, std::function<void()> release);
  Cleanup(const Cleanup&) = delete;
  Cleanup& operator=(const Cleanup&) = delete;
  ~Cleanup();

 private:
  std::list<std::function<void()>>::iterator release_;
};

}  // namespace opcompat
