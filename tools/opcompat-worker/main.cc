// Hosts a TensorFlow library for opcompat, and answers the requests in runtime/wire.h.

#include <dlfcn.h>
#include <fcntl.h>
#include <malloc.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <string>
#include <thread>

#include "eager.h"
#include "graphs.h"
#include "runtime/wire.h"

namespace opcompat::worker {
namespace {

constexpr rlim_t kMaxDataBytes = rlim_t{4} << 30;

struct Channel {
  std::FILE* requests;
  std::FILE* replies;
};

// Moves the protocol off the standard streams, which a library may use as it likes.
Channel TakeStandardStreams() {
  constexpr int kFirstFree = STDERR_FILENO + 1;
  const Channel channel{::fdopen(::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, kFirstFree), "r"),
                        ::fdopen(::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, kFirstFree), "w")};
  ::dup2(::open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  ::dup2(STDERR_FILENO, STDOUT_FILENO);
  return channel;
}

void LimitResources() {
  // RLIMIT_CORE does not apply when core dumps are piped to a crash reporter, so the process is
  // also marked as not dumpable.
  const rlimit no_core{0, 0};
  ::setrlimit(RLIMIT_CORE, &no_core);
  ::prctl(PR_SET_DUMPABLE, 0);
  rlimit data{};
  ::getrlimit(RLIMIT_DATA, &data);
  data.rlim_cur = std::min(data.rlim_cur, kMaxDataBytes);
  ::setrlimit(RLIMIT_DATA, &data);
}

// Exits when the parent closes the pipe, which happens however the parent ends, and is noticed even
// while a kernel runs. PR_SET_PDEATHSIG is not used because it fires as soon as the thread that
// started the worker ends.
void ExitOnHangUp(int requests) {
  pollfd pipe{requests, 0, 0};
  while (::poll(&pipe, 1, -1) <= 0) continue;
  std::_Exit(EXIT_SUCCESS);
}

// When the parent sends no more requests, this exits without running the library's destructors.
std::string ReadBytes(std::FILE* requests, std::size_t size) {
  std::string bytes(size, '\0');
  if (std::fread(bytes.data(), 1, size, requests) != size) std::_Exit(EXIT_SUCCESS);
  return bytes;
}

// A loaded TensorFlow, which lasts as long as the process.
class Host {
 public:
  wire::Writer Answer(wire::Reader request) {
    wire::Writer reply(wire::kOk);
    const std::int64_t kind = request.Number();
    if (kind == wire::kOpen)
      return reply.Bytes(api_.emplace(std::string(request.Bytes())).Version());
    const CApi& api = api_.value();
    switch (kind) {
      case wire::kLoad:
        return reply.Bytes(Load(std::string(request.Bytes())) ? wire::kIsPlugin : "");
      case wire::kLoadPlugin:
        api.LoadPluggableDeviceLibrary(std::string(request.Bytes()).c_str(), api.status());
        api.CheckStatus();
        return reply.Bytes("");
      case wire::kListOps:
        return reply.Bytes(TakeBytes(api.GetAllOpList()));
      case wire::kListKernels:
        return reply.Bytes(TakeBytes(api.GetAllRegisteredKernels(api.status())));
      case wire::kGraphVersions:
        return reply.Bytes(GraphVersions(api));
      case wire::kPrepare:
        // New memory is filled with one byte, so an output that a kernel leaves unwritten reads the
        // same in every run, and never holds the right answer of an earlier call.
        ::mallopt(M_PERTURB, 1);
        return reply.Bytes(eager_.emplace(api).ListDevices());
      case wire::kExecute:
        eager_.value().Execute(request, reply);
        return reply;
      case wire::kInferShapes:
        InferShapes(api, request, reply);
        return reply;
      case wire::kRunGraph:
        RunGraph(api, request, reply);
        return reply;
      default:
        throw wire::Malformed("the request is unknown");
    }
  }

 private:
  // Returns true if the library is a device plug-in as well.
  bool Load(const std::string& path) {
    api_->LoadLibrary(path.c_str(), api_->status());
    api_->CheckStatus();
    void* library = ::dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    return library != nullptr && ::dlsym(library, "SE_InitPlugin") != nullptr;
  }

  std::string TakeBytes(tf::Buffer* buffer) {
    const Owned<tf::Buffer> owner(buffer, api_->DeleteBuffer);
    api_->CheckStatus();
    return {buffer->data, buffer->length};
  }

  std::optional<CApi> api_;
  std::optional<EagerContext> eager_;
};

void Send(wire::Writer& reply, std::FILE* replies) {
  const std::string_view frame = reply.Frame();
  std::fwrite(frame.data(), 1, frame.size(), replies);
  std::fflush(replies);
}

[[noreturn]] void Serve(const Channel& channel) {
  Host host;
  while (true) {
    const std::size_t size = wire::BodySize(ReadBytes(channel.requests, wire::kHeaderBytes));
    const std::string body = ReadBytes(channel.requests, size);
    try {
      wire::Writer reply = host.Answer(wire::Reader(body));
      Send(reply, channel.replies);
    } catch (const Failure& failure) {
      Send(wire::Writer(failure.status).Bytes(failure.message), channel.replies);
    }
  }
}

}  // namespace
}  // namespace opcompat::worker

// NOLINTNEXTLINE(bugprone-exception-escape): what a kernel throws must end the process as a crash.
int main(int argument_count, char** /*arguments*/) {
  using namespace opcompat::worker;
  if (argument_count > 1 || ::isatty(STDIN_FILENO) != 0) {
    std::fputs("opcompat starts this program itself; see opcompat verify --help\n", stderr);
    return 2;
  }
  LimitResources();
  const Channel channel = TakeStandardStreams();
  std::thread(ExitOnHangUp, ::fileno(channel.requests)).detach();
  Serve(channel);
}
