// Gives attr specs to the op builder of a real TensorFlow library.
//
// usage: real-builder LIBRARY <SPECS >OP_LIST
//
// Each spec ends in a NUL. The output is the library's binary OpList, which has an op SpecN for
// each spec N that the library takes. This is a program of its own because TensorFlow's protobuf
// library conflicts with opcompat's.

#include <dlfcn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <string>
#include <vector>

namespace {

// The start of a TF_Buffer.
struct Buffer {
  const char* data;
  std::size_t size;
};

void* library = nullptr;

template <typename Result, typename... Arguments>
Result Call(const char* function, Arguments... arguments) {
  return reinterpret_cast<Result (*)(Arguments...)>(::dlsym(library, function))(arguments...);
}

void Register(const std::vector<std::string>& specs, std::size_t index) {
  const std::string name = "Spec" + std::to_string(index);
  void* builder = Call<void*>("TF_NewOpDefinitionBuilder", name.c_str());
  Call<void>("TF_OpDefinitionBuilderAddAttr", builder, specs[index].c_str());
  Call<void>("TF_RegisterOpDefinition", builder, Call<void*>("TF_NewStatus"));
}

// A spec that TensorFlow refuses ends its process, so a child tries them and sends a byte for each
// that it survives. Returns the number of those, from `first` on.
std::size_t CountAccepted(const std::vector<std::string>& specs, std::size_t first) {
  std::array<int, 2> pipe{};
  const pid_t child = ::pipe(pipe.data()) == 0 ? ::fork() : -1;
  if (child < 0) std::exit(2);
  if (child == 0) {
    ::close(STDERR_FILENO);
    for (std::size_t index = first; index < specs.size(); ++index) {
      Register(specs, index);
      if (::write(pipe[1], "+", 1) != 1) break;
    }
    ::_exit(0);
  }
  ::close(pipe[1]);
  std::size_t count = 0;
  for (char byte = 0; ::read(pipe[0], &byte, 1) == 1;) ++count;
  ::close(pipe[0]);
  ::waitpid(child, nullptr, 0);
  return count;
}

}  // namespace

int main(int argc, char** argv) {
  library = argc == 2 ? ::dlopen(argv[1], RTLD_LAZY) : nullptr;
  if (library == nullptr) {
    std::fputs("usage: real-builder LIBRARY <SPECS >OP_LIST\n", stderr);
    return 2;
  }
  const rlimit no_core{0, 0};
  ::setrlimit(RLIMIT_CORE, &no_core);
  std::vector<std::string> specs;
  for (std::string spec; std::getline(std::cin, spec, '\0');) specs.push_back(spec);

  // Until the registry is first used, it only queues what is registered.
  Call<const Buffer*>("TF_GetAllOpList");
  for (std::size_t index = 0; index < specs.size(); ++index) {
    for (std::size_t left = CountAccepted(specs, index); left > 0; --left) Register(specs, index++);
  }
  const Buffer* ops = Call<const Buffer*>("TF_GetAllOpList");
  return std::fwrite(ops->data, 1, ops->size, stdout) == ops->size ? 0 : 2;
}
