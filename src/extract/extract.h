#pragma once

#include <string>
#include <vector>

#include "extract/source_tree.h"
#include "extract/type_classes.h"
#include "pbtxt/op_entry.h"
#include "registry/finding.h"
#include "registry/kernel_index.h"

// Reads registrations out of C++ that is never compiled or run.
namespace opcompat {

// What to read. Paths are absolute, and those of files are as `tree.Locate` gives them.
struct CppSources {
  const SourceTree& tree;
  std::vector<SourceTree::Path> files{};
  std::vector<SourceTree::Path> include_folders{};
  // NAME or NAME=VALUE.
  std::vector<std::string> defines{};
};

struct ExtractedOps {
  // In the order of their files and lines. An op that is registered twice is here twice.
  std::vector<OpEntry> ops{};
  Findings findings{};
};

// Throws, naming each one with its line, if any registration cannot be read.
ExtractedOps ExtractOps(const CppSources& sources, const TypeClasses& classes);

struct ExtractedKernels {
  std::vector<KernelEntry> kernels{};
  // With a `kernel-unreadable` for each registration that cannot be read.
  Findings findings{};
};

ExtractedKernels ExtractKernels(const CppSources& sources);

}  // namespace opcompat
