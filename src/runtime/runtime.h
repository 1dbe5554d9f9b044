#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/call.h"
#include "kernels/partial_shape.h"
#include "proto/kernel_def.pb.h"
#include "runtime/run_result.h"

namespace opcompat {

class WorkerProcess;
struct GraphRun;
namespace pb {
class VersionDef;
}
namespace wire {
class Writer;
}

// Loading a library runs its code, so these paths must come from the command line alone.
struct RuntimeOptions {
  // TensorFlow itself.
  std::string library{};
  // Custom-op libraries, loaded after it in this order.
  std::vector<std::string> loads{};
  // Device plug-ins, loaded after those.
  std::vector<std::string> plugins{};
  // Where ops run: a type of device, such as "GPU", or one device, such as "GPU:1". If it is empty,
  // they run on the plug-ins' device, or on the CPU if there are no plug-ins.
  std::string device{};
  bool uses_onednn = false;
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

  // The versions that the library writes into a new graph.
  pb::VersionDef GraphVersions();

  // Loads one more custom-op library. Returns true if it is a device plug-in, whose device and
  // kernels only LoadPlugin registers.
  bool Load(const std::string& path);
  // Loads one more plug-in. This must come before the first run.
  void LoadPlugin(const std::string& path);

  // The device on which ops run, such as "CPU:0". Throws Error if the library has no such device.
  std::string Device();

  // Runs the kernel. Attrs that the call leaves out take their defaults in its OpDef. After a crash
  // or a hang the next call gets a new worker; this throws only if that cannot start. The same
  // holds for the three methods that follow.
  RunResult Run(const OpCall& call);
  // Has XLA compile the op for these input shapes, and runs that.
  RunResult RunCompiled(const OpCall& call);
  // Imports the graph, and runs it in a new session. The outputs are the fetched tensors.
  RunResult RunGraph(const GraphRun& run, bool is_optimized);
  // Only imports the graph. The outputs are the shapes that the library infers for the fetched
  // tensors, which InferredShapes reads.
  RunResult InferShapes(const GraphRun& run);

  // The end of what the library logged during the last call.
  std::string Log();

  // Ends the worker, which frees all that the library has cached. The next call starts a new one.
  void Stop();

  // An earlier kernel may have corrupted the worker's memory, so a call that crashes a used worker
  // is retried in a fresh one. Returns a description of each crash that did not recur on the retry.
  const std::vector<std::string>& stray_crashes() const { return stray_crashes_; }

 private:
  void Start();
  void Prepare();
  // Sends a request whose reply is one string, and returns that. On failure, throws an
  // error that starts with "cannot <task>".
  std::string Ask(wire::Writer& request, std::string_view task);
  template <typename Message>
  Message AskFor(std::int64_t request, const std::string& task);
  // Sends a request whose reply is tensors. `subject` names it if it causes a stray crash.
  RunResult Send(const std::function<wire::Writer()>& encode, std::string_view subject);
  RunResult SendOnce(const std::function<wire::Writer()>& encode);

  RuntimeOptions options_;
  std::unique_ptr<WorkerProcess> worker_;
  bool worker_has_run_ = false;
  // The full name of the device. It is empty until the current worker has been prepared.
  std::string device_;
  std::string version_;
  std::vector<std::string> stray_crashes_;
};

// Reads the result of Runtime::InferShapes.
std::vector<PartialShape> InferredShapes(const RunResult& result);

// Whether the file's name is that of a shared library: "my_ops.so", "libtensorflow_cc.so.2".
bool IsLibraryPath(std::string_view path);

}  // namespace opcompat
