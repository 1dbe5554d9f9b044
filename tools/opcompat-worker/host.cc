#include "host.h"

#include <malloc.h>

#include <algorithm>
#include <utility>

namespace opcompat::worker {
namespace {

constexpr char kCpu[] = "/job:localhost/replica:0/task:0/device:CPU:0";

// A ConfigProto with intra_op_parallelism_threads (field 2) and inter_op_parallelism_threads
// (field 5) at 1: sums then have one order, and the parent decides how many cores are used.
constexpr std::string_view kOneThreadConfig = "\x10\x01\x28\x01";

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

void Host::CheckStatus() {
  const int code = api_.GetCode(status_);
  if (code == wire::kOk) return;
  const std::string message = api_.Message(status_);
  // Some functions leave the status alone when they succeed.
  api_.SetStatus(status_, wire::kOk, "");
  throw Failure{code, message};
}

std::string Host::TakeBytes(tf::Buffer* buffer) {
  const Owned<tf::Buffer> owner(buffer, api_.DeleteBuffer);
  CheckStatus();
  return {buffer->data, buffer->length};
}

void Host::Load(const std::string& path) {
  api_.LoadLibrary(path.c_str(), status_);
  CheckStatus();
}

void Host::Prepare() {
  // New memory is filled with one byte, so an output that a kernel leaves unwritten reads the same
  // in every run, and never holds the right answer of an earlier call.
  ::mallopt(M_PERTURB, 1);
  tf::ContextOptions* options = api_.NewContextOptions();
  api_.ContextOptionsSetConfig(options, kOneThreadConfig.data(), kOneThreadConfig.size(), status_);
  CheckStatus();
  context_ = api_.NewContext(options, status_);
  CheckStatus();
}

std::string Host::ListOps() { return TakeBytes(api_.GetAllOpList()); }

std::string Host::ListKernels() { return TakeBytes(api_.GetAllRegisteredKernels(status_)); }

Owned<tf::Op> Host::NewOp(const char* name) {
  Owned<tf::Op> op(api_.NewOp(context_, name, status_), api_.DeleteOp);
  CheckStatus();
  api_.OpSetDevice(op.get(), kCpu, status_);
  CheckStatus();
  return op;
}

void Host::SetAttr(tf::Op* op, const char* name, std::string_view value) {
  api_.OpSetAttrValueProto(op, name, value.data(), value.size(), status_);
  CheckStatus();
}

void Host::AddInput(tf::Op* op, const Handle& input) {
  api_.OpAddInput(op, input.get(), status_);
  CheckStatus();
}

std::vector<Host::Handle> Host::Run(tf::Op* op, int output_count) {
  std::vector<tf::Handle*> outputs(output_count);
  api_.Execute(op, outputs.data(), &output_count, status_);
  CheckStatus();
  outputs.resize(output_count);
  std::vector<Handle> handles;
  handles.reserve(outputs.size());
  for (tf::Handle* output : outputs) handles.emplace_back(output, api_.DeleteTensorHandle);
  return handles;
}

Host::Handle Host::NewVariable(int dtype, const Handle& value) try {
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

Host::Handle Host::ReadVariable(int dtype, const Handle& variable) try {
  const Owned<tf::Op> read = NewOp("ReadVariableOp");
  SetAttr(read.get(), "dtype", DtypeAttr(dtype));
  AddInput(read.get(), variable);
  return std::move(Run(read.get(), 1).at(0));
} catch (const Failure& failure) {
  throw Declined("read a variable", failure);
}

void Host::Execute(wire::Reader& request, wire::Writer& reply) {
  const std::string name(request.Bytes());
  // The context caches a kernel for each set of attrs and never evicts it. Calls are grouped by op,
  // so the cache is cleared whenever the op changes.
  if (name != last_op_) api_.ContextClearCaches(context_);
  last_op_ = name;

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
    Handle input(api_.NewTensorHandle(tensor.get(), status_), api_.DeleteTensorHandle);
    CheckStatus();
    if (std::ranges::count(variable_positions, std::ssize(inputs)) > 0) {
      input = NewVariable(dtypes.back(), input);
    }
    AddInput(op.get(), inputs.emplace_back(std::move(input)));
  }

  std::vector<Handle> results = Run(op.get(), static_cast<int>(request.Number()));
  for (const std::int64_t position : variable_positions) {
    results.push_back(ReadVariable(dtypes.at(position), inputs.at(position)));
  }
  reply.Count(results.size());
  for (const Handle& result : results) {
    const Owned<tf::Tensor> tensor(api_.TensorHandleResolve(result.get(), status_),
                                   api_.DeleteTensor);
    CheckStatus();
    WriteTensor(api_, tensor.get(), reply);
  }
}

}  // namespace opcompat::worker
