#include "eager.h"

#include <algorithm>
#include <utility>

#include "runtime/session_config.h"
#include "tensors.h"

namespace opcompat::worker {
namespace {

// Binary AttrValues: a shape (field 7) of unknown rank, and the string (field 2) that TensorFlow
// reserves as the name of resources that belong to their handle alone.
constexpr std::string_view kAnyShape = "\x3a\x02\x18\x01";
constexpr std::string_view kAnonymousName =
    "\x12\x24"
    "cd2c89b7-88b7-44c8-ad83-06c2a9158347";

// A binary AttrValue with a type (field 6). The number of every dtype of values fits in one byte.
std::string DtypeAttr(int dtype) { return {'\x30', static_cast<char>(dtype)}; }

// A failure of the worker's own steps must not look like a refusal by the op under test.
Failure Declined(const std::string& task, const Failure& cause) {
  return {wire::kDeclined, "the library cannot " + task + ": " + cause.message};
}

}  // namespace

EagerContext::EagerContext(const CApi& api) : api_(api) {
  tf::ContextOptions* options = api_.NewContextOptions();
  api_.ContextOptionsSetConfig(options, kOneThread.data(), kOneThread.size(), api_.status());
  api_.CheckStatus();
  context_ = api_.NewContext(options, api_.status());
  api_.CheckStatus();
}

std::string EagerContext::ListDevices() {
  const Owned<tf::DeviceList> devices(api_.ContextListDevices(context_, api_.status()),
                                      api_.DeleteDeviceList);
  api_.CheckStatus();
  std::string names;
  for (int device = 0; device < api_.DeviceListCount(devices.get()); ++device) {
    names.append(api_.DeviceListName(devices.get(), device, api_.status())).push_back('\n');
  }
  return names;
}

Owned<tf::Op> EagerContext::NewOp(const char* name) {
  Owned<tf::Op> op(api_.NewOp(context_, name, api_.status()), api_.DeleteOp);
  api_.CheckStatus();
  api_.OpSetDevice(op.get(), device_.c_str(), api_.status());
  api_.CheckStatus();
  return op;
}

void EagerContext::SetAttr(tf::Op* op, const char* name, std::string_view value) {
  api_.OpSetAttrValueProto(op, name, value.data(), value.size(), api_.status());
  api_.CheckStatus();
}

void EagerContext::AddInput(tf::Op* op, const Handle& input) {
  api_.OpAddInput(op, input.get(), api_.status());
  api_.CheckStatus();
}

std::vector<EagerContext::Handle> EagerContext::Run(tf::Op* op, int output_count) {
  std::vector<tf::Handle*> outputs(output_count);
  api_.Execute(op, outputs.data(), &output_count, api_.status());
  api_.CheckStatus();
  outputs.resize(output_count);
  std::vector<Handle> handles;
  handles.reserve(outputs.size());
  for (tf::Handle* output : outputs) handles.emplace_back(output, api_.DeleteTensorHandle);
  return handles;
}

// TensorFlow may place an op elsewhere than it was asked to. An output tells where the op ran, even
// if its own memory is on the host.
void EagerContext::RefuseOtherDevice(const Handle& output) {
  const std::string device = api_.TensorHandleDeviceName(output.get(), api_.status());
  api_.CheckStatus();
  if (device != device_) throw Failure{wire::kDeclined, "the op ran on " + device + " instead"};
}

EagerContext::Handle EagerContext::NewVariable(int dtype, const Handle& value) try {
  const Owned<tf::Op> create = NewOp("VarHandleOp");
  SetAttr(create.get(), "dtype", DtypeAttr(dtype));
  SetAttr(create.get(), "shape", kAnyShape);
  SetAttr(create.get(), "shared_name", kAnonymousName);
  Handle variable = std::move(Run(create.get(), 1).at(0));

  const Owned<tf::Op> assign = NewOp("AssignVariableOp");
  SetAttr(assign.get(), "dtype", DtypeAttr(dtype));
  AddInput(assign.get(), variable);
  AddInput(assign.get(), value);
  Run(assign.get(), 0);
  return variable;
} catch (const Failure& failure) {
  throw Declined("create a variable", failure);
}

EagerContext::Handle EagerContext::ReadVariable(int dtype, const Handle& variable) try {
  const Owned<tf::Op> read = NewOp("ReadVariableOp");
  SetAttr(read.get(), "dtype", DtypeAttr(dtype));
  AddInput(read.get(), variable);
  return std::move(Run(read.get(), 1).at(0));
} catch (const Failure& failure) {
  throw Declined("read a variable", failure);
}

void EagerContext::Execute(wire::Reader& request, wire::Writer& reply) {
  device_ = request.Bytes();
  const std::string name(request.Bytes());
  // The context caches a kernel for each set of attrs and never evicts it. Calls are grouped by op,
  // so the cache is cleared whenever the op changes.
  if (name != op_) api_.ContextClearCaches(context_);
  op_ = name;
  const std::string_view function = request.Bytes();
  if (!function.empty() && api_.ContextHasFunction(context_, name.c_str()) == 0) {
    api_.ContextAddFunctionDef(context_, function.data(), function.size(), api_.status());
    api_.CheckStatus();
  }

  const Owned<tf::Op> op = NewOp(name.c_str());
  // Attrs are set before inputs are added. TensorFlow would otherwise infer them from the inputs,
  // and it keeps the first value that an attr gets.
  for (std::size_t left = request.Count(); left > 0; --left) {
    const std::string attr(request.Bytes());
    SetAttr(op.get(), attr.c_str(), request.Bytes());
  }
  const std::vector<std::int64_t> variable_positions = request.Numbers();
  std::vector<Handle> inputs;
  std::vector<int> dtypes;
  for (std::size_t left = request.Count(); left > 0; --left) {
    const Owned<tf::Tensor> tensor = ReadTensor(api_, request);
    dtypes.push_back(api_.TensorType(tensor.get()));
    Handle input(api_.NewTensorHandle(tensor.get(), api_.status()), api_.DeleteTensorHandle);
    api_.CheckStatus();
    if (std::ranges::count(variable_positions, std::ssize(inputs)) > 0) {
      input = NewVariable(dtypes.back(), input);
    }
    AddInput(op.get(), inputs.emplace_back(std::move(input)));
  }

  std::vector<Handle> results = Run(op.get(), static_cast<int>(request.Number()));
  if (device_ != wire::kCpu && !results.empty()) RefuseOtherDevice(results.front());
  for (const std::int64_t position : variable_positions) {
    results.push_back(ReadVariable(dtypes.at(position), inputs.at(position)));
  }
  reply.Count(results.size());
  for (const Handle& result : results) {
    const Owned<tf::Tensor> tensor(api_.TensorHandleResolve(result.get(), api_.status()),
                                   api_.DeleteTensor);
    api_.CheckStatus();
    WriteTensor(api_, tensor.get(), reply);
  }
}

}  // namespace opcompat::worker
