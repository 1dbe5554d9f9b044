#include "base/interrupt.h"

#include <pthread.h>

#include <csignal>
#include <mutex>
#include <thread>
#include <utility>

namespace opcompat {
namespace {

struct PendingReleases {
  std::mutex mutex;
  std::list<std::function<void()>> newest_first;
};

// Never destroyed, since the signal thread may use it while the process exits.
PendingReleases& Pending() {
  static auto* const pending = new PendingReleases;
  return *pending;
}

void AwaitInterrupt(sigset_t signals) {
  int signal = 0;
  sigwait(&signals, &signal);
  // The lock is never released, so no other thread can start a new Cleanup before the process ends.
  Pending().mutex.lock();
  for (const auto& release : Pending().newest_first) release();
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
  std::raise(signal);
}

}  // namespace

void HandleSignals() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction inherited {};
    sigaction(signal, nullptr, &inherited);
    if (inherited.sa_handler != SIG_IGN) sigaddset(&signals, signal);
  }
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::thread(AwaitInterrupt, signals).detach();
}

Cleanup::Cleanup(const std::function<void()>& acquire, std::function<void()> release) {
  const std::lock_guard lock(Pending().mutex);
  acquire();
  release_ = Pending().newest_first.insert(Pending().newest_first.begin(), std::move(release));
}

Cleanup::~Cleanup() {
  const std::lock_guard lock(Pending().mutex);
  (*release_)();
  Pending().newest_first.erase(release_);
}

}  // namespace opcompat
