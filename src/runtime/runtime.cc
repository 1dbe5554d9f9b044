#include "runtime/runtime.h"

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
std::string PathToLoad(const std::string& path) {
  std::error_code failure;
  const std::filesystem::file_status status = std::filesystem::status(path, failure);
  if (failure) throw Error("cannot load {}: {}", path, failure.message());
  if (!std::filesystem::is_regular_file(status)) {
    throw Error("cannot load {}: it is not a file; name the library itself", path);
  }
  return std::filesystem::absolute(path);
}

std::string DescribeMalformedReply(const wire::Malformed& fault) {
  return fmt::format("the worker's reply was malformed ({})", fault.what());
}

template <typename List>
List ParseList(const std::string& bytes, std::string_view task) {
  List list;
  if (!list.ParseFromString(bytes)) throw Error("cannot {}: the list is malformed", task);
  return list;
}

}  // namespace

Runtime::Runtime(RuntimeOptions options) : options_(std::move(options)) {
  if (options_.worker.empty()) options_.worker = SiblingProgram("opcompat-worker");
  Start();
}

Runtime::~Runtime() = default;

void Runtime::Start() {
  worker_ = std::make_unique<WorkerProcess>(options_.worker);
  worker_has_run_ = false;
  version_ = Printable(Ask(wire::Writer(wire::kOpen).Bytes(PathToLoad(options_.library)),
                           "load " + options_.library));
  for (const std::string& path : options_.loads) {
    Ask(wire::Writer(wire::kLoad).Bytes(PathToLoad(path)), "load " + path);
  }
  wire::Writer prepare(wire::kPrepare);
  Ask(prepare, "start " + options_.library);
}

std::string Runtime::Ask(wire::Writer& request, std::string_view task) {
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
  worker_.reset();
  throw Error("cannot {}: {}", task, reason);
}

pb::OpList Runtime::ListOps() {
  if (!worker_) Start();
  const std::string task = "list the ops of " + options_.library;
  wire::Writer request(wire::kListOps);
  return ParseList<pb::OpList>(Ask(request, task), task);
}

pb::KernelList Runtime::ListKernels() {
  if (!worker_) Start();
  const std::string task = "list the kernels of " + options_.library;
  wire::Writer request(wire::kListKernels);
  return ParseList<pb::KernelList>(Ask(request, task), task);
}

RunResult Runtime::RunOnce(std::string_view request) {
  if (!worker_) Start();
  worker_has_run_ = true;
  RunResult failure;
  try {
    return DecodeResult(worker_->Exchange(request, options_.call_limit));
  } catch (const WorkerLost& lost) {
    failure = lost.result();
  } catch (const wire::Malformed& fault) {
    failure = {.kind = RunResult::Kind::kCrashed, .message = DescribeMalformedReply(fault)};
  }
  worker_.reset();
  return failure;
}

RunResult Runtime::Run(const OpCall& call) {
  wire::Writer request(wire::kExecute);
  try {
    request = EncodeCall(call);
  } catch (const Error& error) {
    return {.kind = RunResult::Kind::kNotRun, .message = error.what()};
  }
  const bool is_first_call = !worker_ || !worker_has_run_;
  RunResult result = RunOnce(request.Frame());
  if (result.kind != RunResult::Kind::kCrashed || is_first_call) return result;
  RunResult again = RunOnce(request.Frame());
  if (again.kind != RunResult::Kind::kCrashed) {
    stray_crashes_.push_back(fmt::format("{} during a call of {}, but not when that ran alone",
                                         result.message, call.node.op->name()));
  }
  return again;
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
