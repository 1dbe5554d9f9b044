#pragma once

#include <string>
#include <vector>

#include "pbtxt/op_entry.h"
#include "proto/kernel_def.pb.h"
#include "source/file_tree.h"

// Reads ops and kernels from TensorFlow libraries. Loading a library runs its code, and a pull
// request can control the config, a folder, a revision or a patch. So a library is loaded only if
// it is a file on disk that the user named on the command line.
namespace opcompat {

struct LibraryOptions {
  // The libraries that the command line names, as it spells them.
  std::vector<std::string> named{};
  // Custom-op libraries to load on top of each.
  std::vector<std::string> loads{};
};

// Leaves out the internal ops, whose names start with "_", because no op list that TensorFlow
// writes has them.
std::vector<OpEntry> PublicOpsOf(pb::OpList ops, const std::string& path);
std::vector<OpEntry> ReadLibraryOps(const FileTree& tree, const std::string& path,
                                    const LibraryOptions& options);

// Sorted by op and device.
pb::KernelList ReadLibraryKernels(const FileTree& tree, const std::string& path,
                                  const LibraryOptions& options);

}  // namespace opcompat
