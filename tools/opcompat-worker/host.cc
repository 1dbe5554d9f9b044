#include "host.h"

#include <malloc.h>

#include <string_view>
#include <vector>

#include "tensors.h"

namespace opcompat::worker {
namespace {

constexpr char kCpu[] = "/job:localhost/replica:0/task:0/device:CPU:0";

// A ConfigProto with intra_op_parallelism_threads (field 2) and inter_op_parallelism_threads
// (field 5) at 1: sums then have one order, and the parent decides how many cores are used.
constexpr std::string_view kOneThreadConfig = "\x10\x01\x28\x01";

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

void Host::Execute(wire::Reader& request, wire::Writer& reply) {
  const std::string name(request.Bytes());
  // The context caches a kernel for each set of attrs and never evicts it. Calls are grouped by op,
  // so the cache is cleared whenever the op changes.
  if (name != last_op_) api_.ContextClearCaches(context_);
  last_op_ = name;

  const Owned<tf::Op> op(api_.NewOp(context_, name.c_str(), status_), api_.DeleteOp);
  CheckStatus();
  api_.OpSetDevice(op.get(), kCpu, status_);
  CheckStatus();
  // Attrs are set before inputs are added. TensorFlow would otherwise infer them from the inputs,
  // and it keeps the first value that an attr gets.
  for (std::size_t left = request.Count(); left > 0; --left) {
    const std::string attr(request.Bytes());
    const std::string_view value = request.Bytes();
    api_.OpSetAttrValueProto(op.get(), attr.c_str(), value.data(), value.size(), status_);
    CheckStatus();
  }
  std::vector<Owned<tf::Handle>> handles;
  for (std::size_t left = request.Count(); left > 0; --left) {
    handles.emplace_back(api_.NewTensorHandle(ReadTensor(api_, request).get(), status_),
                         api_.DeleteTensorHandle);
    CheckStatus();
    api_.OpAddInput(op.get(), handles.back().get(), status_);
    CheckStatus();
  }

  auto count = static_cast<int>(request.Number());
  std::vector<tf::Handle*> outputs(count);
  api_.Execute(op.get(), outputs.data(), &count, status_);
  CheckStatus();
  outputs.resize(count);
  for (tf::Handle* output : outputs) handles.emplace_back(output, api_.DeleteTensorHandle);
  reply.Count(outputs.size());
  for (tf::Handle* output : outputs) {
    const Owned<tf::Tensor> tensor(api_.TensorHandleResolve(output, status_), api_.DeleteTensor);
    CheckStatus();
    WriteTensor(api_, tensor.get(), reply);
  }
}

}  // namespace opcompat::worker
