#pragma once

#include <string>

#include "c_api.h"
#include "runtime/wire.h"

namespace opcompat::worker {

// A loaded TensorFlow, which lasts as long as the process. Its methods throw Failure.
class Host {
 public:
  explicit Host(const std::string& path) : api_(path), status_(api_.NewStatus()) {}

  std::string Version() const { return api_.Version(); }
  void Load(const std::string& path);
  void Prepare();
  std::string ListOps();
  std::string ListKernels();
  void Execute(wire::Reader& request, wire::Writer& reply);

 private:
  // Throws if the last function that took the status failed.
  void CheckStatus();
  std::string TakeBytes(tf::Buffer* buffer);

  CApi api_;
  tf::Status* status_;
  tf::Context* context_ = nullptr;
  std::string last_op_;
};

}  // namespace opcompat::worker
