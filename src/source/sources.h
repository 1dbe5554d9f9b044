#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "history/history_files.h"
#include "pbtxt/op_list_reader.h"
#include "proto/kernel_def.pb.h"
#include "registry/history.h"
#include "registry/registry.h"
#include "source/bundled_releases.h"
#include "source/cpp_reader.h"
#include "source/file_tree.h"
#include "source/libraries.h"

namespace opcompat {

// What the command line and the config say about how to read sources.
struct SourceOptions {
  CppOptions cpp{};
  LibraryOptions libraries{};
  // Gets each finding about how C++ was read, from one thread at a time.
  std::function<void(Finding)> on_finding = [](const Finding&) {};
};

// A source could be read, and has no op in it.
class NoOpsError : public Error {
 public:
  using Error::Error;
};

// The files that make up a list of ops or a history: the file itself, or a folder's .pbtxt files.
std::vector<std::string> OpListFilesOf(const FileTree& tree, const std::string& path);

struct KernelSource {
  std::vector<KernelEntry> kernels{};
  // They are all that some build registers.
  bool is_whole_build = false;
  bool is_folder = false;
};

// A path in some tree of files.
struct TreePath {
  std::shared_ptr<const FileTree> tree{};
  std::string path{};
};

// Loads whatever a source spelling names: a file, a folder, "-", REV:PATH or tf:VERSION. Loading
// alike sources through one object parses their common text once. Every failure throws.
class Sources {
 public:
  explicit Sources(SourceOptions options = {}) : options_(std::move(options)) {}

  // Throws if there is no op. Of a history, it takes each op's last entry.
  Registry LoadRegistry(const std::string& spelling);
  History LoadHistory(const std::string& spelling);
  // A bundled release's, a library's, or a KernelList file.
  pb::KernelList LoadKernels(const std::string& spelling);
  // The same, or those that C++ registers.
  KernelSource LoadKernelSource(const std::string& spelling);
  // Whether this source of ops is one of kernels too, unlike an OpList.
  bool HasKernelsBesideOps(const std::string& spelling);

  // These may run on several threads at once, each with a tree of its own.
  Registry LoadRegistry(const FileTree& tree, const std::string& path) const;
  // With other options for C++. Its findings go to `reading`, and not to `on_finding`.
  Registry LoadRegistry(const FileTree& tree, const std::string& path, const CppOptions& options,
                        CppReading& reading) const;
  History LoadHistory(const FileTree& tree, const std::string& path) const;

  // A history on disk, for editing. It need not exist: it is then a folder if it has no extension.
  StoredHistory LoadStoredHistory(const std::string& path) const;

  // What a spelling other than tf:VERSION names. Throws if nothing is there.
  TreePath Locate(const std::string& spelling);

  // Read on first use.
  BundledReleases& releases();

  const OpListReader& reader() const { return reader_; }
  CppReader& cpp_reader() const { return cpp_reader_; }

 private:
  struct Loaded {
    std::vector<OpEntry> entries{};
    // Entries of one name are that op's past, and not duplicates.
    bool is_history = false;
    bool is_cpp = false;
  };

  Loaded Load(const FileTree& tree, const std::string& path, const CppOptions& options,
              CppReading& reading) const;
  void Report(Findings findings) const;
  std::vector<OpEntry> Parse(const FileTree& tree, const std::vector<std::string>& paths,
                             const std::vector<std::string>& contents) const;

  SourceOptions options_;
  mutable std::mutex report_mutex_;
  mutable CppReader cpp_reader_;
  OpListReader reader_;
  std::optional<BundledReleases> releases_;
  bool has_read_standard_input_ = false;
};

}  // namespace opcompat
