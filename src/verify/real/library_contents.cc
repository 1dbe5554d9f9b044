#include "verify/real/library_contents.h"

#include <utility>

#include "base/error.h"

namespace opcompat {
namespace {

struct Registered {
  std::set<std::string> ops{};
  // How many kernels there are for each op and type of device.
  std::map<std::pair<std::string, std::string>, int> kernels{};
};

Registered RegisteredIn(Runtime& runtime) {
  Registered registered;
  const pb::OpList ops = runtime.ListOps();
  for (const pb::OpDef& op : ops.op()) registered.ops.insert(op.name());
  const pb::KernelList kernels = runtime.ListKernels();
  for (const pb::KernelDef& kernel : kernels.kernel())
    ++registered.kernels[{kernel.op(), kernel.device_type()}];
  return registered;
}

}  // namespace

UserLibraries LoadUserLibraries(Runtime& runtime, const RuntimeOptions& options) {
  UserLibraries libraries;
  if (options.loads.empty() && options.plugins.empty()) return libraries;
  Registered before = RegisteredIn(runtime);
  const auto note_additions = [&](const std::string& path) {
    Registered now = RegisteredIn(runtime);
    for (const std::string& op : now.ops) {
      if (before.ops.contains(op)) continue;
      libraries.own_ops.insert(op);
      libraries.path_of_op[op] = path;
    }
    for (const auto& [key, count] : now.kernels) {
      if (count == before.kernels[key]) continue;
      libraries.path_of_op[key.first] = path;
      libraries.devices.insert(key.second);
    }
    before = std::move(now);
  };
  for (const std::string& path : options.loads) {
    if (runtime.Load(path)) {
      throw Error(
          "{} is a device plug-in, and --load would leave its device untested; pass it to "
          "--plugin instead",
          path);
    }
    note_additions(path);
  }
  for (const std::string& path : options.plugins) {
    runtime.LoadPlugin(path);
    note_additions(path);
  }
  return libraries;
}

}  // namespace opcompat
