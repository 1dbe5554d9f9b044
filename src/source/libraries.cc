#include "source/libraries.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "base/error.h"
#include "pbtxt/op_list_reader.h"
#include "registry/op_def.h"
#include "runtime/runtime.h"

namespace opcompat {
namespace {

Runtime OpenNamedLibrary(const FileTree& tree, const std::string& path,
                         const LibraryOptions& options) {
  if (&tree != &Disk() || std::ranges::find(options.named, path) == options.named.end()) {
    throw Error(
        "{}: a library runs code when it is loaded, so it must be a file on disk that the command "
        "line names, and cannot come from the config, a git revision or a patch",
        tree.Label(path));
  }
  return Runtime({.library = path, .loads = options.loads});
}

}  // namespace

std::vector<OpEntry> PublicOpsOf(pb::OpList ops, const std::string& path) {
  std::vector<OpEntry> entries = EntriesOf(std::move(ops), path);
  std::erase_if(entries, [](const OpEntry& entry) { return IsInternalName(entry.def->name()); });
  return entries;
}

std::vector<OpEntry> ReadLibraryOps(const FileTree& tree, const std::string& path,
                                    const LibraryOptions& options) {
  return PublicOpsOf(OpenNamedLibrary(tree, path, options).ListOps(), path);
}

pb::KernelList ReadLibraryKernels(const FileTree& tree, const std::string& path,
                                  const LibraryOptions& options) {
  pb::KernelList list = OpenNamedLibrary(tree, path, options).ListKernels();
  std::stable_sort(list.mutable_kernel()->pointer_begin(), list.mutable_kernel()->pointer_end(),
                   [](const pb::KernelDef* a, const pb::KernelDef* b) {
                     return std::tie(a->op(), a->device_type()) <
                            std::tie(b->op(), b->device_type());
                   });
  return list;
}

}  // namespace opcompat
