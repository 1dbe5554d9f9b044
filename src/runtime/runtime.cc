#include "runtime/runtime.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <utility>

#include "base/installation.h"
#include "base/text.h"
#include "runtime/call_encoding.h"
#include "runtime/wire.h"
#include "runtime/worker_process.h"

namespace opcompat {
namespace {

// Returns an absolute path, because the dynamic loader looks up a bare name in the system folders.
// Symlinks are followed, because a library looks for its own dependencies beside the name it is
// loaded under.
std::string PathToLoad(const std::string& path) {
  std::error_code failure;
  const std::filesystem::file_status status = std::filesystem::status(path, failure);
  if (failure) throw Error("cannot load {}: {}", path, failure.message());
  if (!std::filesystem::is_regular_file(status)) {
    throw Error("cannot load {}: it is not a file; name the library itself", path);
  }
  return std::filesystem::canonical(path);
}

std::string DescribeMalformedReply(const wire::Malformed& fault) {
  return fmt::format("the worker's reply was malformed ({})", fault.what());
}

bool IsOnCpu(const RuntimeOptions& options) {
  return options.device.empty() ? options.plugins.empty()
                                : Lowercase(options.device).starts_with("cpu");
}

std::vector<std::string> WorkerEnvironment(const RuntimeOptions& options) {
  // TensorFlow would otherwise ask the network whether it runs in Google's cloud, and decide by the
  // processor whether to use oneDNN. Several workers share a device, so none may take all of its
  // memory.
  std::vector<std::string> settings = {
      "NO_GCE_CHECK=true", fmt::format("TF_ENABLE_ONEDNN_OPTS={:d}", options.uses_onednn),
      "TF_FORCE_GPU_ALLOW_GROWTH=true"};
  if (IsOnCpu(options)) settings.emplace_back("CUDA_VISIBLE_DEVICES=-1");
  const auto unless_set = [&](const char* name, const char* value) {
    if (std::getenv(name) == nullptr) settings.push_back(fmt::format("{}={}", name, value));
  };
  unless_set("TF_CPP_MIN_LOG_LEVEL", "3");
  unless_set("OMP_NUM_THREADS", "1");
  return settings;
}

// Returns "CPU:0" for "/job:localhost/replica:0/task:0/device:CPU:0".
std::string ShortDeviceName(std::string_view name) {
  constexpr std::string_view kLead = "/device:";
  const std::size_t lead = name.rfind(kLead);
  return std::string(lead == std::string_view::npos ? name : name.substr(lead + kLead.size()));
}

// Returns the full name of the device that the options ask for.
std::string ChooseDevice(const std::vector<std::string_view>& devices,
                         const RuntimeOptions& options) {
  const std::string wanted = Lowercase(ShortDeviceName(options.device));
  std::vector<std::string> names;
  for (const std::string_view device : devices) {
    const std::string name = Lowercase(names.emplace_back(Printable(ShortDeviceName(device))));
    const bool is_wanted = wanted.empty() ? name.starts_with("cpu:") == options.plugins.empty()
                                          : name == wanted || name == wanted + ":0";
    if (is_wanted) return std::string(device);
  }
  if (wanted.empty()) throw Error("{} added no device", JoinWithAnd(options.plugins));
  throw Error("{} has no device '{}'; it has {}{}", options.library, options.device,
              JoinWithAnd(names), options.plugins.empty() ? ", and --plugin can add one" : "");
}

}  // namespace

Runtime::Runtime(RuntimeOptions options) : options_(std::move(options)) {
  if (options_.worker.empty()) options_.worker = SiblingProgram("opcompat-worker");
  Start();
}

Runtime::~Runtime() = default;

void Runtime::Start() {
  worker_ = std::make_unique<WorkerProcess>(options_.worker, WorkerEnvironment(options_));
  worker_has_run_ = false;
  device_.clear();
  version_ = Printable(Ask(wire::Writer(wire::kOpen).Bytes(PathToLoad(options_.library)),
                           "load " + options_.library));
  for (const std::string& path : std::exchange(options_.loads, {})) Load(path);
  for (const std::string& path : std::exchange(options_.plugins, {})) LoadPlugin(path);
}

std::string Runtime::Log() { return worker_ ? worker_->log() : ""; }

void Runtime::Stop() { worker_.reset(); }

bool Runtime::Load(const std::string& path) {
  const std::string kind = Ask(wire::Writer(wire::kLoad).Bytes(PathToLoad(path)), "load " + path);
  options_.loads.push_back(path);
  return kind == wire::kIsPlugin;
}

void Runtime::LoadPlugin(const std::string& path) {
  Ask(wire::Writer(wire::kLoadPlugin).Bytes(PathToLoad(path)), "load the plug-in " + path);
  options_.plugins.push_back(path);
}

void Runtime::Prepare() {
  if (worker_ && !device_.empty()) return;
  wire::Writer request(wire::kPrepare);
  const std::string devices = Ask(request, "start " + options_.library);
  device_ = ChooseDevice(Split(Trim(devices), '\n'), options_);
}

std::string Runtime::Device() {
  Prepare();
  return ShortDeviceName(device_);
}

std::string Runtime::Ask(wire::Writer& request, std::string_view task) {
  if (!worker_) Start();
  std::string reason;
  try {
    const std::string body = worker_->Exchange(request.Frame(), kMaxSubprocessTime);
    wire::Reader reply(body);
    const std::int64_t status = reply.Number();
    const std::string_view answer = reply.Bytes();
    reply.ExpectEnd();
    if (status == wire::kOk) return std::string(answer);
    reason = Printable(answer);
  } catch (const WorkerLost& lost) {
    reason = lost.what();
    if (const std::string words = worker_->LastLogLine(); !words.empty()) reason += ": " + words;
  } catch (const wire::Malformed& fault) {
    reason = DescribeMalformedReply(fault);
  }
  Stop();
  throw Error("cannot {}: {}", task, reason);
}

template <typename Message>
Message Runtime::AskFor(std::int64_t request, const std::string& task) {
  wire::Writer writer(request);
  Message message;
  if (!message.ParseFromString(Ask(writer, task)))
    throw Error("cannot {}: the answer is malformed", task);
  return message;
}

pb::OpList Runtime::ListOps() {
  return AskFor<pb::OpList>(wire::kListOps, "list the ops of " + options_.library);
}

pb::KernelList Runtime::ListKernels() {
  return AskFor<pb::KernelList>(wire::kListKernels, "list the kernels of " + options_.library);
}

pb::VersionDef Runtime::GraphVersions() {
  return AskFor<pb::VersionDef>(wire::kGraphVersions,
                                "read the GraphDef versions of " + options_.library);
}

RunResult Runtime::SendOnce(const std::function<wire::Writer()>& encode) {
  Prepare();
  wire::Writer request(wire::kExecute);
  try {
    request = encode();
    if (request.body_size() > wire::kMaxBodyBytes)
      throw NoKernel("the inputs are too large to pass");
  } catch (const Error& error) {
    return {.kind = RunResult::Kind::kNotRun, .message = error.what()};
  }
  worker_has_run_ = true;
  RunResult failure;
  try {
    return DecodeResult(worker_->Exchange(request.Frame(), options_.call_limit));
  } catch (const WorkerLost& lost) {
    failure = lost.result();
  } catch (const wire::Malformed& fault) {
    failure = {.kind = RunResult::Kind::kCrashed, .message = DescribeMalformedReply(fault)};
  }
  Stop();
  return failure;
}

RunResult Runtime::Send(const std::function<wire::Writer()>& encode, std::string_view subject) {
  const bool is_first_call = !worker_ || !worker_has_run_;
  RunResult result = SendOnce(encode);
  if (result.kind != RunResult::Kind::kCrashed || is_first_call) return result;
  RunResult again = SendOnce(encode);
  if (again.kind != RunResult::Kind::kCrashed) {
    stray_crashes_.push_back(fmt::format("{} during a call of {}, but not when that ran alone",
                                         result.message, subject));
  }
  return again;
}

RunResult Runtime::Run(const OpCall& call) {
  return Send([&] { return EncodeCall(call, device_); }, call.node.op->name());
}

RunResult Runtime::RunCompiled(const OpCall& call) {
  return Send([&] { return EncodeCompiledCall(call, device_); }, call.node.op->name());
}

RunResult Runtime::RunGraph(const GraphRun& run, bool is_optimized) {
  return Send([&] { return EncodeGraphRun(run, is_optimized); }, "a graph");
}

RunResult Runtime::InferShapes(const GraphRun& run) {
  return Send([&] { return EncodeShapeQuery(run); }, "a shape function");
}

std::vector<PartialShape> InferredShapes(const RunResult& result) {
  std::vector<PartialShape> shapes;
  for (const Tensor& sizes : result.outputs) {
    PartialShape& shape = shapes.emplace_back();
    if (sizes.dtype != pb::DT_INT64 || sizes.rank() != 1) continue;
    shape.dims.emplace();
    for (std::int64_t axis = 0; axis < sizes.size(); ++axis)
      shape.dims->push_back(sizes.Get<std::int64_t>(axis));
  }
  return shapes;
}

bool IsLibraryPath(std::string_view path) {
  constexpr std::string_view kSuffix = ".so";
  const std::size_t suffix = path.rfind(kSuffix);
  if (suffix == std::string_view::npos) return false;
  const std::string_view version = path.substr(suffix + kSuffix.size());
  return version.empty() || (version.starts_with('.') &&
                             version.find_first_not_of(".0123456789") == std::string_view::npos);
}

}  // namespace opcompat
