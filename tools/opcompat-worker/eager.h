#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "c_api.h"
#include "runtime/wire.h"

namespace opcompat::worker {

// Runs single ops and functions. It lasts as long as the process, and its methods throw Failure.
class EagerContext {
 public:
  // Device plug-ins must be loaded before this.
  explicit EagerContext(const CApi& api);

  // Returns the full name of each device, one to a line.
  std::string ListDevices();
  // Answers wire::kExecute.
  void Execute(wire::Reader& request, wire::Writer& reply);

 private:
  using Handle = Owned<tf::Handle>;

  Owned<tf::Op> NewOp(const char* name);
  // `value` is a binary AttrValue.
  void SetAttr(tf::Op* op, const char* name, std::string_view value);
  void AddInput(tf::Op* op, const Handle& input);
  std::vector<Handle> Run(tf::Op* op, int output_count);
  void RefuseOtherDevice(const Handle& output);

  // The variable lasts as long as the handle that is returned.
  Handle NewVariable(int dtype, const Handle& value);
  Handle ReadVariable(int dtype, const Handle& variable);

  const CApi& api_;
  tf::Context* context_ = nullptr;
  // The op and the device of the latest call.
  std::string op_, device_;
};

}  // namespace opcompat::worker
