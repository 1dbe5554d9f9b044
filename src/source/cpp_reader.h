#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "extract/type_classes.h"
#include "registry/finding.h"
#include "registry/kernel_index.h"
#include "source/file_tree.h"

namespace opcompat {

class CppTree;
struct CppSources;

// How to read C++. No part of it reaches the compiler as an argument.
struct CppOptions {
  // Absolute, or from the working folder.
  std::vector<std::string> include_folders{};
  // NAME or NAME=VALUE.
  std::vector<std::string> defines{};
  // Globs for what to leave out of a folder. One may match any run of a path's parts.
  std::vector<std::string> excludes{};
  // The bundled release whose type classes apply; empty for the newest.
  std::string release{};
  // Gets each finding about the reading itself, from one thread at a time.
  std::function<void(Finding)> on_finding = [](const Finding&) {};
};

// Whether `path` is a C++ file, or a folder with one at any depth.
bool HoldsCpp(const FileTree& tree, const std::string& path);

// Reads the registrations of a C++ file or folder. Safe to call from many threads, each with a
// tree of its own.
class CppReader {
 public:
  explicit CppReader(CppOptions options) : options_(std::move(options)) {}

  // Throws if a registration cannot be read.
  std::vector<OpEntry> ReadOps(const FileTree& tree, const std::string& path);
  // One that cannot be read is a `kernel-unreadable` finding.
  std::vector<KernelEntry> ReadKernels(const FileTree& tree, const std::string& path);

  void Report(Findings findings);

 private:
  const TypeClasses& Classes();
  // Chooses the files, and reports each that is left out although it holds `macro`.
  CppSources Select(const FileTree& tree, const std::string& path, const CppTree& view,
                    std::string_view macro);

  CppOptions options_;
  std::mutex mutex_;
  std::optional<TypeClasses> classes_;
};

}  // namespace opcompat
