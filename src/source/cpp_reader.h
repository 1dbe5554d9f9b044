#pragma once

#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "extract/extract.h"
#include "source/build_dtypes.h"
#include "source/cpp_options.h"
#include "source/file_tree.h"

namespace opcompat {

// Whether `path` is a C++ file, or a folder with one at any depth.
bool HoldsCpp(const FileTree& tree, const std::string& path);

// Whether a C++ file is named like a test. A folder's tests are not read.
bool IsCppTest(const std::string& path);

// Returns those of `globs` that exclude the absolute `path` when `source` is read.
std::vector<std::string> ExcludesMatching(const std::vector<std::string>& globs,
                                          const FileTree& tree, const std::string& source,
                                          const std::string& path);

// Reads the registrations of C++ files and folders. Findings about the reading itself go to
// `reading`. Safe to call from many threads, each with a tree of its own.
class CppReader {
 public:
  std::vector<OpEntry> ReadOps(const FileTree& tree, const std::string& path,
                               const CppOptions& options, CppReading& reading);
  // The same for chosen files below `folder`.
  std::vector<OpEntry> ReadOpsOfFiles(const FileTree& tree, const std::string& folder,
                                      const std::vector<std::string>& files,
                                      const CppOptions& options, CppReading& reading);
  std::vector<KernelEntry> ReadKernels(const FileTree& tree, const std::string& path,
                                       const CppOptions& options, CppReading& reading);

  // These show whether the C++ options had any effect. Call them after all reading is done.
  bool has_read() const { return has_read_; }
  const std::set<std::string>& matched_excludes() const { return matched_excludes_; }
  const DtypeChooser& dtypes() const { return dtypes_; }

 private:
  class Selection;

  void RecordUse(const Selection& selection);
  DtypeChooser::Choice ChooseDtypes(const Selection& selection, const CppOptions& options,
                                    CppReading& reading);

  std::mutex mutex_;
  DtypeChooser dtypes_;
  bool has_read_ = false;
  std::set<std::string> matched_excludes_;
};

}  // namespace opcompat
