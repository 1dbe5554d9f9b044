#include "base/subprocess.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <thread>

#include "base/error.h"

namespace opcompat {
namespace {

struct Pipe {
  Descriptor reader, writer;
};

Pipe MakePipe() {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) throw SystemError("create", "a pipe");
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

std::vector<char*> CStrings(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string& string : strings) pointers.push_back(const_cast<char*>(string.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> EnvironmentWith(const std::vector<std::string>& settings) {
  const auto name_of = [](std::string_view setting) {
    return setting.substr(0, setting.find('='));
  };
  std::vector<std::string> environment = settings;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view inherited = *entry;
    const auto sets_it = [&](std::string_view setting) {
      return name_of(setting) == name_of(inherited);
    };
    if (std::ranges::none_of(settings, sets_it)) environment.emplace_back(inherited);
  }
  std::erase_if(environment, [&](std::string_view setting) { return name_of(setting) == setting; });
  return environment;
}

// All that a new process needs. It shares our memory until it execs, so it must not allocate.
struct ChildSetup {
  const Invocation& invocation;
  std::array<int, 3> standard_streams;
  std::vector<char*> arguments, environment;
  // The child writes its errno here if it cannot start the program.
  int failure_pipe;
};

bool LowerLimit(decltype(RLIMIT_AS) resource, rlim_t most) {
  rlimit limit{};
  ::getrlimit(resource, &limit);
  limit = {std::min(limit.rlim_cur, most), std::min(limit.rlim_max, most)};
  return ::setrlimit(resource, &limit) == 0;
}

// The child gets its own process group, so that one signal kills it and all of its descendants.
[[noreturn]] void BecomeProgram(const ChildSetup& setup) {
  ::setpgid(0, 0);
  for (int stream = 0; stream < 3; ++stream) {
    ::dup2(setup.standard_streams[stream], stream);
    ::fcntl(stream, F_SETFD, 0);
  }
  const struct sigaction default_action {};
  for (int signal = 1; signal < NSIG; ++signal) ::sigaction(signal, &default_action, nullptr);
  ::sigprocmask(SIG_SETMASK, &default_action.sa_mask, nullptr);
  const Invocation& invocation = setup.invocation;
  const bool is_limited =
      invocation.max_memory == 0 ||
      (LowerLimit(RLIMIT_CORE, 0) && LowerLimit(RLIMIT_AS, invocation.max_memory));
  if (is_limited && (invocation.folder.empty() || ::chdir(invocation.folder.c_str()) == 0))
    ::execvpe(setup.arguments[0], setup.arguments.data(), setup.environment.data());
  const int failure = errno;
  ::_exit(::write(setup.failure_pipe, &failure, sizeof failure) < 0 ? 2 : 1);
}

// posix_spawn cannot set a limit, and fork would copy the page tables of a large model.
[[gnu::noinline]] pid_t StartChild(const ChildSetup& setup) {
  const pid_t id = ::vfork();         // NOLINT(clang-analyzer-security.insecureAPI.vfork)
  if (id == 0) BecomeProgram(setup);  // NOLINT(clang-analyzer-unix.Vfork)
  return id;
}

pid_t Spawn(const Invocation& invocation, const std::array<int, 3>& standard_streams) {
  const std::string& program = invocation.arguments.at(0);
  const std::vector<std::string> environment = EnvironmentWith(invocation.environment);
  Pipe failures = MakePipe();
  const pid_t id = StartChild({invocation, standard_streams, CStrings(invocation.arguments),
                               CStrings(environment), failures.writer.number()});
  if (id < 0) throw SystemError("run", program);
  failures.writer.Close();
  int failure = 0;
  if (::read(failures.reader.number(), &failure, sizeof failure) <= 0) return id;
  ::waitpid(id, nullptr, 0);
  if (failure == ENOENT)
    throw MissingProgram("cannot run {}: it is not installed, or not on PATH", program);
  errno = failure;
  throw SystemError("run", program);
}

void Drain(Descriptor& pipe, std::string& into) {
  std::array<char, 1 << 16> buffer;
  const ssize_t count = ::read(pipe.number(), buffer.data(), buffer.size());
  if (count > 0) {
    into.append(buffer.data(), count);
  } else if (count == 0 || errno != EINTR) {
    pipe.Close();
  }
}

}  // namespace

std::string EnvironmentVariable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

Subprocess::Subprocess(const Invocation& invocation) {
  Pipe input = MakePipe();
  Pipe output = MakePipe();
  Pipe errors = MakePipe();
  cleanup_.emplace(
      [&] {
        id_ = Spawn(invocation,
                    {input.reader.number(), output.writer.number(), errors.writer.number()});
      },
      [this] {
        ::kill(-id_, SIGKILL);
        ::waitpid(id_, nullptr, 0);
      });
  input_pipe_ = std::move(input.writer);
  output_pipe_ = std::move(output.reader);
  error_pipe_ = std::move(errors.reader);
  ::fcntl(input_pipe_.number(), F_SETFL, O_NONBLOCK);
}

Subprocess::Progress Subprocess::Pump(Deadline deadline) {
  if (sent_ == unsent_.size()) {
    unsent_.clear();
    sent_ = 0;
    if (closes_input_) input_pipe_.Close();
  }
  if (!output_pipe_.is_open() && !error_pipe_.is_open()) return Progress::kClosed;
  const auto left =
      std::chrono::ceil<std::chrono::milliseconds>(deadline - std::chrono::steady_clock::now());
  if (left.count() <= 0) return Progress::kTimedOut;

  std::array<pollfd, 3> pipes{{{unsent_.empty() ? -1 : input_pipe_.number(), POLLOUT, 0},
                               {output_pipe_.number(), POLLIN, 0},
                               {error_pipe_.number(), POLLIN, 0}}};
  if (::poll(pipes.data(), pipes.size(), static_cast<int>(left.count())) == 0) {
    return Progress::kTimedOut;
  }
  if ((pipes[0].revents & POLLERR) != 0) {
    input_pipe_.Close();
  } else if (pipes[0].revents != 0) {
    const ssize_t count = ::write(input_pipe_.number(), &unsent_[sent_], unsent_.size() - sent_);
    if (count > 0) sent_ += count;
  }
  if (pipes[1].revents != 0) Drain(output_pipe_, output_);
  if (pipes[2].revents != 0) Drain(error_pipe_, errors_);
  return Progress::kMore;
}

int Subprocess::Wait(Deadline deadline) {
  // WNOWAIT leaves the reaping to the cleanup, so the id cannot be reused before it is signalled.
  siginfo_t end{};
  while (::waitid(P_PID, id_, &end, WEXITED | WNOWAIT | WNOHANG) == 0 && end.si_pid == 0) {
    if (std::chrono::steady_clock::now() > deadline) ::kill(-id_, SIGKILL);
    std::this_thread::sleep_for(std::chrono::microseconds(100));
  }
  return end.si_code == CLD_EXITED ? end.si_status : -end.si_status;
}

ProcessResult RunProcess(const Invocation& invocation, std::string_view input,
                         std::chrono::seconds max_time, std::size_t max_output) {
  const auto deadline = std::chrono::steady_clock::now() + max_time;
  Subprocess process(invocation);
  process.Send(input);
  process.CloseInputWhenSent();
  for (auto progress = Subprocess::Progress::kMore; progress != Subprocess::Progress::kClosed;) {
    progress = process.Pump(deadline);
    if (progress == Subprocess::Progress::kTimedOut) {
      throw Error("{} ran past the limit of {} seconds", invocation.arguments[0], max_time.count());
    }
    if (process.output().size() + process.errors().size() > max_output) {
      throw Error("{} wrote more than the limit of {} MiB", invocation.arguments[0],
                  max_output / kMebibyte);
    }
  }
  return {process.Wait(deadline), std::move(process.output()), std::move(process.errors())};
}

}  // namespace opcompat
