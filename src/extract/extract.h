#pragma once

#include <string>
#include <vector>

#include "extract/source_tree.h"
#include "extract/tensorflow/type_classes.h"
#include "pbtxt/op_entry.h"
#include "registry/finding.h"
#include "registry/kernel_index.h"
#include "registry/unread_ops.h"

// Extracts op and kernel registrations from C++ source without compiling or running it.
namespace opcompat {

class ReadingCache;

// The sources to read. All paths are absolute, and `files` are results of `tree.Locate`.
struct CppSources {
  const SourceTree& tree;
  std::vector<SourceTree::Path> files{};
  std::vector<SourceTree::Path> include_folders{};
  // NAME or NAME=VALUE.
  std::vector<std::string> defines{};
  // If the registration of one of these ops cannot be read, the op gets an entry with only its
  // name.
  std::vector<std::string> excluded_ops{};
  // May be null.
  ReadingCache* cache = nullptr;
};

struct ExtractedOps {
  // In the order of their files and lines. An op that is registered twice is here twice.
  std::vector<OpEntry> ops{};
  Findings findings{};
  UnreadOps unread{};
  std::vector<TypeClassUse> class_uses{};
};

// Throws if any registration cannot be read. The error lists those registrations with their lines.
ExtractedOps ExtractOps(const CppSources& sources, const BuildDtypes& dtypes);

struct ExtractedKernels {
  std::vector<KernelEntry> kernels{};
  // Includes a `kernel-unreadable` finding for each registration that cannot be read.
  Findings findings{};
};

ExtractedKernels ExtractKernels(const CppSources& sources, const BuildDtypes& dtypes);

}  // namespace opcompat
