#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>

#include "runtime/runtime.h"

namespace opcompat {

// What the user's own libraries, those of --load and --plugin, add to a runtime.
struct UserLibraries {
  // For each op that one of them defines or has a kernel for, the path of the last that does.
  std::map<std::string, std::string, std::less<>> path_of_op{};
  // The ops that they define.
  std::set<std::string, std::less<>> own_ops{};
  // The types of device that they have kernels for.
  std::set<std::string> devices{};
};

// Loads the custom-op libraries and the plug-ins of `options` one by one, and notes what each adds.
// Throws Error if one of the former is a device plug-in, since its device would go untested.
UserLibraries LoadUserLibraries(Runtime& runtime, const RuntimeOptions& options);

}  // namespace opcompat
