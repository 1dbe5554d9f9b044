#pragma once

#include <memory>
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
};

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
  explicit Sources(SourceOptions options = {})
      : libraries_(std::move(options.libraries)),
        cpp_(std::make_unique<CppReader>(std::move(options.cpp))) {}

  // Throws if there is no op. Of a history, it takes each op's last entry.
  Registry LoadRegistry(const std::string& spelling);
  History LoadHistory(const std::string& spelling);
  // A bundled release's, a library's, or a KernelList file.
  pb::KernelList LoadKernels(const std::string& spelling);
  // The same, or those that C++ registers.
  KernelSource LoadKernelSource(const std::string& spelling);
  // Whether this source of ops is one of kernels too, unlike an OpList.
  bool HasKernelsBesideOps(const std::string& spelling);

  // These two may run on several threads at once, each with a tree of its own.
  // Findings about how C++ was read go to `reading` if it is given, and not to the options.
  Registry LoadRegistry(const FileTree& tree, const std::string& path,
                        Findings* reading = nullptr) const;
  History LoadHistory(const FileTree& tree, const std::string& path) const;

  // A history on disk, for editing. It need not exist: it is then a folder if it has no extension.
  StoredHistory LoadStoredHistory(const std::string& path) const;

  // What a spelling other than tf:VERSION names. Throws if nothing is there.
  TreePath Locate(const std::string& spelling);

  // Read on first use.
  BundledReleases& releases();

  const OpListReader& reader() const { return reader_; }

 private:
  struct Loaded {
    std::vector<OpEntry> entries{};
    // Entries of one name are that op's past, and not duplicates.
    bool is_history = false;
    bool is_cpp = false;
  };

  Loaded Load(const FileTree& tree, const std::string& path, Findings* reading = nullptr) const;
  std::vector<OpEntry> Parse(const FileTree& tree, const std::vector<std::string>& paths,
                             const std::vector<std::string>& contents) const;

  LibraryOptions libraries_;
  std::unique_ptr<CppReader> cpp_;
  OpListReader reader_;
  std::optional<BundledReleases> releases_;
  bool has_read_standard_input_ = false;
};

}  // namespace opcompat
