#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "registry/kernel_index.h"
#include "runtime/runtime.h"
#include "verify/backend.h"

namespace opcompat {

// The CPU kernels of a real TensorFlow. It starts a worker for each thread that calls at once.
class RuntimeBackend : public Backend {
 public:
  // Throws Error if the libraries cannot be loaded.
  explicit RuntimeBackend(RuntimeOptions options);

  Outcome Run(const OpCall& call) override;
  bool MayHaveKernel(std::string_view op, std::string_view attr, pb::DataType dtype) const override;

  // These three are for when no call is running.
  const std::string& version() const { return idle_.front()->version(); }
  pb::OpList ListOps() { return idle_.front()->ListOps(); }
  std::vector<std::string> StrayCrashes() const;

 private:
  std::unique_ptr<Runtime> Borrow();

  RuntimeOptions options_;
  KernelIndex kernels_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Runtime>> idle_;
};

}  // namespace opcompat
