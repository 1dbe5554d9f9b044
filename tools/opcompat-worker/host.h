#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "c_api.h"
#include "runtime/wire.h"
#include "tensors.h"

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
  using Handle = Owned<tf::Handle>;

  // Throws if the last function that took the status failed.
  void CheckStatus();
  std::string TakeBytes(tf::Buffer* buffer);

  Owned<tf::Op> NewOp(const char* name);
  // `value` is a binary AttrValue.
  void SetAttr(tf::Op* op, const char* name, std::string_view value);
  void AddInput(tf::Op* op, const Handle& input);
  std::vector<Handle> Run(tf::Op* op, int output_count);

  // The variable lasts as long as the handle that is returned.
  Handle NewVariable(int dtype, const Handle& value);
  Handle ReadVariable(int dtype, const Handle& variable);

  CApi api_;
  tf::Status* status_;
  tf::Context* context_ = nullptr;
  std::string last_op_;
};

}  // namespace opcompat::worker
