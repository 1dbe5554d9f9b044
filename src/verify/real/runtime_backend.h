#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "registry/kernel_index.h"
#include "registry/registry.h"
#include "verify/backend.h"
#include "verify/mode.h"
#include "verify/real/library_contents.h"
#include "verify/real/worker_pool.h"

namespace opcompat {

// The kernels of a real TensorFlow for one device, in one mode.
class RuntimeBackend : public Backend {
 public:
  // Throws Error if the libraries cannot be loaded, or lack the device or the mode.
  RuntimeBackend(RuntimeOptions options, Mode mode);

  // In Mode::kGraph this runs the plain kernel.
  Outcome Run(const OpCall& call) override;
  bool MayHaveKernel(std::string_view op, std::string_view attr, pb::DataType dtype) const override;
  const pb::OpDef* FindOp(std::string_view name) const override;
  std::optional<InferredOutputs> InferShapes(const OpNode& node,
                                             const std::vector<PartialInput>& inputs) override;
  Outcome RunGraphs(std::span<const CallGraph> graphs, bool is_optimized) override;

  const std::string& version() const { return version_; }
  // "CPU", "GPU", or the type of a plug-in's device.
  std::string device_type() const { return device_.substr(0, device_.rfind(':')); }
  // The library's ops, except the internal ones.
  const Registry& ops() const { return ops_; }
  const UserLibraries& user_libraries() const { return user_libraries_; }
  // Call this only while no call is running.
  std::vector<std::string> StrayCrashes() const { return workers_->StrayCrashes(); }

 private:
  void RequireMode(Runtime& runtime, const std::string& library);
  bool HasKernelFor(const OpNode& node) const;
  RunResult RunCompiled(const OpCall& call);
  int Producer();

  Mode mode_;
  std::string version_;
  // Such as "CPU:0".
  std::string device_;
  Registry ops_;
  UserLibraries user_libraries_;
  // Only those that count as kernels of the device in this mode, all under the device's type.
  KernelIndex kernels_;
  // The GraphDef version. It is read when the first graph is built.
  std::once_flag has_producer_;
  int producer_ = 0;
  std::optional<WorkerPool> workers_;
};

}  // namespace opcompat
