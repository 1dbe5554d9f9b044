#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <string>

#include <utility>
#include <vector>

#include "extract/extract.h"
#include "source/file_tree.h"

namespace opcompat {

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

  ExtractedOps ReadOps(const FileTree& tree, const std::string& path);
  ExtractedKernels ReadKernels(const FileTree& tree, const std::string& path) const;

  // Hands findings to the options' `on_finding`.
  void Report(Findings findings);

 private:
  const TypeClasses& Classes();

  CppOptions options_;
  std::mutex mutex_;
  std::optional<TypeClasses> classes_;
};

}  // namespace opcompat
