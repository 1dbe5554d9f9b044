#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "base/limits.h"
#include "base/location.h"
#include "extract/source_tree.h"
#include "extract/text/source_file.h"

namespace opcompat {

inline constexpr std::size_t kMaxCppBytes = 512 * kMebibyte;

using SourceFiles = std::vector<const SourceFile*>;

class SourceTexts;

// What a reading of a unit depends on besides the files that the unit includes.
struct FilesConsulted {
  // The headers whose .cc file was looked for.
  std::set<const SourceFile*> beside_headers{};
  // True if the other units were searched for calls.
  bool all_units = false;
};

// A set of C++ files and everything that they include. This class resolves headers itself, so the
// preprocessor never receives a user's path, and an #include can only reach a regular file with a
// C++ suffix.
class SourceSet {
 public:
  using Path = SourceTree::Path;

  // `prelude` becomes file 0. Headers are searched for in the including file's folder, then in
  // `include_folders`, then in each ancestor folder and its include/ subfolder, up to the
  // repository root. Files that `texts` has are not read again.
  SourceSet(const SourceTree& tree, const std::vector<Path>& paths,
            std::vector<Path> include_folders, const std::string& prelude,
            SourceTexts* texts = nullptr);

  // given() returns the files in `paths`. all() also has the prelude and every included file.
  const SourceFiles& given() const { return given_; }
  const SourceFiles& all() const { return all_; }

  Location LocationOf(const Token& token) const { return {all_[token.file]->label, token.line}; }

  // Clears `gives_only_macros`, so that the file's code is preprocessed as well as its directives.
  void KeepCodeOf(const SourceFile& file) { files_[file.number]->gives_only_macros = false; }

  // Returns the prelude, `unit`, and every file that it includes transitively, in any branch of an
  // #if.
  SourceFiles FilesIncludedBy(const SourceFile& unit) const;

  // Returns the source file next to a header, such as a.cc for a.h, or null. Thread-safe.
  const SourceFile* ImplementationOf(const SourceFile& header) const;

 private:
  // The number of the file, which is queued for reading if it is new.
  int QueueFile(const Path& path);
  std::optional<Path> FindHeader(const Path& folder, const std::string& name) const;
  void ReadQueued();
  std::unique_ptr<SourceFile> ReadOne(const Path& path) const;

  const SourceTree& tree_;
  SourceTexts* texts_;
  std::vector<Path> include_folders_, paths_;
  std::map<std::string, int> numbers_;
  std::vector<std::unique_ptr<SourceFile>> files_;
  std::size_t bytes_ = 0;
  SourceFiles given_, all_;
  mutable std::mutex implementations_mutex_;
  mutable std::map<int, std::unique_ptr<SourceFile>> implementations_;
};

}  // namespace opcompat
