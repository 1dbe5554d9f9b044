#include "c_api.h"

#include <dlfcn.h>

#include "runtime/wire.h"

namespace opcompat::worker {
namespace {

Failure NotTensorFlow(const std::string& reason) {
  return {wire::kDeclined, reason +
                               "; expected a TensorFlow library such as libtensorflow_cc.so.2 (a "
                               "library of custom ops goes after --load)"};
}

// Global, so that a custom-op library finds TensorFlow's symbols however it was linked.
void* OpenLibrary(const std::string& path) {
  if (void* library = ::dlopen(path.c_str(), RTLD_LAZY | RTLD_GLOBAL)) return library;
  std::string reason = ::dlerror();
  if (reason.starts_with(path + ": ")) reason.erase(0, path.size() + 2);
  throw NotTensorFlow(reason);
}

}  // namespace

CApi::CApi(const std::string& path) : library_(OpenLibrary(path)) {}

CApi::Symbol CApi::Find(const char* name) const {
  if (void* address = ::dlsym(library_, name)) return {address};
  throw NotTensorFlow(std::string("it has no ") + name);
}

}  // namespace opcompat::worker
