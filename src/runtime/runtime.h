#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/call.h"
#include "proto/kernel_def.pb.h"
#include "runtime/run_result.h"

namespace opcompat {

class WorkerProcess;
namespace wire {
class Writer;
}

// Loading a library runs its code, so these paths must come from the command line alone.
struct RuntimeOptions {
  // TensorFlow itself.
  std::string library{};
  // Custom-op libraries, loaded after it in this order.
  std::vector<std::string> loads{};
  // A call that takes longer than this is reported as hung.
  std::chrono::milliseconds call_limit = std::chrono::seconds(20);
  // The path of the worker program. If it is empty, the worker installed next to opcompat is used.
  std::string worker{};
};

// A real TensorFlow library, loaded in a worker process that is reused across calls. Any thread may
// use an object, but only one at a time.
class Runtime {
 public:
  // Starts the worker. Throws Error, naming the file, if a library cannot be loaded.
  explicit Runtime(RuntimeOptions options);
  ~Runtime();

  // "2.19.1".
  const std::string& version() const { return version_; }

  // Return everything that the libraries register, in no fixed order. That includes internal ops
  // and the kernels of every device.
  pb::OpList ListOps();
  pb::KernelList ListKernels();

  // Runs the CPU kernel. Attrs that the call leaves out take their defaults in its OpDef. After a
  // crash or a hang the next call gets a new worker; this throws only if that cannot start.
  RunResult Run(const OpCall& call);

  // An earlier kernel may have corrupted the worker's memory, so a call that crashes a used worker
  // is retried in a fresh one. Returns a description of each crash that did not recur on the retry.
  const std::vector<std::string>& stray_crashes() const { return stray_crashes_; }

 private:
  void Start();
  // Sends a request other than kExecute and returns the string in the reply. On failure, throws an
  // error that starts with "cannot <task>".
  std::string Ask(wire::Writer& request, std::string_view task);
  RunResult RunOnce(std::string_view request);

  RuntimeOptions options_;
  std::unique_ptr<WorkerProcess> worker_;
  bool worker_has_run_ = false;
  std::string version_;
  std::vector<std::string> stray_crashes_;
};

// Whether the file's name is that of a shared library: "my_ops.so", "libtensorflow_cc.so.2".
bool IsLibraryPath(std::string_view path);

}  // namespace opcompat
