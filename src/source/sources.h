#pragma once

#include <functional>
#include <map>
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
#include "release/catalog.h"
#include "source/cpp_reader.h"
#include "source/file_tree.h"
#include "source/libraries.h"
#include "source/source_list.h"

namespace opcompat {

// What the command line and the config say about how to read sources.
struct SourceOptions {
  CppOptions cpp{};
  LibraryOptions libraries{};
  // Called with each finding about how C++ was read. Calls never overlap.
  std::function<void(Finding)> on_finding = [](const Finding&) {};
};

// Thrown when a source can be read but has no op in it.
class NoOpsError : public Error {
 public:
  using Error::Error;
};

// The files that make up a list of ops or a history: the file itself, or a folder's .pbtxt files.
std::vector<std::string> OpListFilesOf(const FileTree& tree, const std::string& path);

struct KernelSource {
  std::vector<KernelEntry> kernels{};
  // True if `kernels` is the complete list for one build of TensorFlow.
  bool is_whole_build = false;
  bool is_folder = false;
};

// A path in some tree of files.
struct TreePath {
  std::shared_ptr<const FileTree> tree{};
  std::string path{};
};

// Loads ops, histories and kernels. A "spelling" is a source as the user writes it: a file, a
// folder, "-", REV:PATH, or the name or file of a release. Text that several sources have in common
// is parsed only once by one object. Every failure throws.
class Sources {
 public:
  explicit Sources(SourceOptions options = {}) : options_(std::move(options)) {}

  // Throws if there is no op. If the source is a history, each op's last entry is used. The
  // spelling may be "A+B".
  Registry LoadRegistry(const std::string& spelling);
  // Also throws if two of the sources give an op different signatures.
  Registry LoadRegistry(const SourceList& sources);
  History LoadHistory(const std::string& spelling);
  // Loads the kernels of a library or a KernelList file. For a release, see ListKnownKernels.
  pb::KernelList LoadKernels(const std::string& spelling);
  // Like LoadKernels, but also accepts C++ that registers kernels.
  KernelSource LoadKernelSource(const std::string& spelling);
  // Whether this source of ops also provides kernels, as a release, a library or C++ does.
  bool HasKernelsBesideOps(const std::string& spelling);

  // These may run on several threads at once, each with a tree of its own.
  Registry LoadRegistry(const FileTree& tree, const std::string& path) const;
  // Reads C++ with `options` instead of this object's own. Findings go to `reading`, and not to
  // `on_finding`.
  Registry LoadRegistry(const FileTree& tree, const std::string& path, const CppOptions& options,
                        CppReading& reading) const;
  // The same for several paths. Those that the tree lacks are skipped, and so are those with no
  // ops, unless all are. An op with two signatures is left as a duplicate.
  Registry LoadRegistry(const FileTree& tree, const SourceList& paths) const;
  Registry LoadRegistry(const FileTree& tree, const SourceList& paths, const CppOptions& options,
                        CppReading& reading) const;
  History LoadHistory(const FileTree& tree, const std::string& path) const;

  // Loads a history from the disk for editing. If `path` does not exist, the result is an empty
  // history, which is a folder if the path has no extension.
  StoredHistory LoadStoredHistory(const std::string& path) const;

  // Returns the tree and path for any spelling but tf:VERSION. Throws if nothing is there.
  TreePath Locate(const std::string& spelling);

  // The bundle is read on first use.
  Catalog& releases();
  // Returns the release of a spelling such as tf:VERSION, serving:VERSION or FILE.release, and null
  // for any other kind of source.
  const NamedRelease* FindRelease(const std::string& spelling);

  // Makes `spelling` mean the release file with these bytes. Reports say that it is from `origin`.
  void NameRelease(const std::string& spelling, std::string_view bytes, const std::string& origin);

  // The sentences that a report must have about the releases whose ops were loaded.
  std::vector<std::string> NotesOnReleases() const;

  // A finding for each op that was excluded by name from any C++ that was read so far.
  Findings ExcludedOps() const;
  // The same as a sentence, for output that has no findings. Empty if there is no such op.
  std::vector<std::string> NotesOnExcludedOps() const;

  const SourceOptions& options() const { return options_; }
  const OpListReader& reader() const { return reader_; }
  CppReader& cpp_reader() const { return cpp_reader_; }

 private:
  struct Loaded {
    std::vector<OpEntry> entries{};
    // Set instead if entries with the same name are successive versions of one op, and not
    // duplicates.
    std::optional<History> history{};
    bool is_cpp = false;
  };

  Loaded Load(const FileTree& tree, const std::string& path, const CppOptions& options,
              CppReading& reading) const;
  Registry LoadOneSource(const std::string& spelling);
  void RecordExcludedOps(const std::vector<OpEntry>& ops) const;
  void Report(Findings findings) const;
  // The entries of each file.
  std::vector<std::vector<OpEntry>> ReadEntries(const FileTree& tree,
                                                const std::vector<std::string>& paths) const;

  SourceOptions options_;
  mutable std::mutex report_mutex_;
  mutable std::map<std::string, Location> excluded_ops_;
  mutable CppReader cpp_reader_;
  OpListReader reader_;
  std::optional<Catalog> releases_;
  std::map<std::string, NamedRelease> named_releases_;
  std::vector<const NamedRelease*> loaded_releases_;
  bool has_read_standard_input_ = false;
};

}  // namespace opcompat
