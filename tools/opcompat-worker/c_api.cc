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

void* CApi::Symbol::Address() const {
  if (void* address = ::dlsym(library, name)) return address;
  throw Failure{wire::kDeclined, std::string("the library has no ") + name};
}

CApi::CApi(const std::string& path) : library_(OpenLibrary(path)) {
  if (::dlsym(library_, "TF_GetAllOpList") == nullptr)
    throw NotTensorFlow("it has no TF_GetAllOpList");
  status_ = NewStatus();
}

void CApi::CheckStatus() const {
  const int code = GetCode(status_);
  if (code == wire::kOk) return;
  const std::string message = Message(status_);
  // Some functions leave the status alone when they succeed.
  SetStatus(status_, wire::kOk, "");
  throw Failure{code, message};
}

}  // namespace opcompat::worker
