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
  // A call that takes longer has hung.
  std::chrono::milliseconds call_limit = std::chrono::seconds(20);
  // Empty for the worker that is installed beside us.
  std::string worker{};
};

// A real TensorFlow library, in a worker process that lasts for many calls. One thread at a time
// may use an object, and need not be the one that made it.
class Runtime {
 public:
  // Starts the worker. Throws Error, naming the file, if a library cannot be loaded.
  explicit Runtime(RuntimeOptions options);
  ~Runtime();

  // "2.19.1".
  const std::string& version() const { return version_; }

  // All that the libraries register, in no fixed order: internal ops and every device too.
  pb::OpList ListOps();
  pb::KernelList ListKernels();

  // Runs the CPU kernel. Attrs that the call leaves out take their defaults in its OpDef. After a
  // crash or a hang the next call gets a new worker; this throws only if that cannot start.
  RunResult Run(const OpCall& call);

  // A crash is blamed on a call only if it happens in a worker that has run nothing else, since an
  // earlier kernel may have damaged the memory. These are the crashes that did not happen again.
  const std::vector<std::string>& stray_crashes() const { return stray_crashes_; }

 private:
  void Start();
  // The one string that answers a request other than a call. `task` reads on from "cannot ".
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
