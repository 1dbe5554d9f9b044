#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/limits.h"
#include "base/location.h"
#include "extract/source_file.h"
#include "extract/source_tree.h"

namespace opcompat {

inline constexpr std::size_t kMaxCppBytes = 512 * kMebibyte;

using SourceFiles = std::vector<const SourceFile*>;

// Some C++ files and all that they include. We find the headers ourselves, so the preprocessor is
// never told a path, and an #include can reach nothing but a regular file with a C++ suffix.
class SourceSet {
 public:
  using Path = SourceTree::Path;

  // `prelude` becomes file 0. A header is looked for beside the file that includes it, then in
  // `include_folders`, then in each folder above that file, and its include/, up to the top of the
  // repository.
  SourceSet(const SourceTree& tree, const std::vector<Path>& paths,
            std::vector<Path> include_folders, const std::string& prelude);

  // The files that were asked for, and those with all the others.
  const SourceFiles& given() const { return given_; }
  const SourceFiles& all() const { return all_; }

  Location LocationOf(const Token& token) const { return {all_[token.file]->label, token.line}; }

  // Has the code of one of TensorFlow's headers preprocessed after all.
  void KeepCodeOf(const SourceFile& file) { files_[file.number]->gives_only_macros = false; }

  // The prelude, `unit`, and whatever it can include, under any condition.
  SourceFiles Reach(const SourceFile& unit) const;

  // The a.cc beside an a.h, or null. Safe to call from many threads.
  const SourceFile* ImplementationOf(const SourceFile& header) const;

 private:
  // The number of the file, which is queued for reading if it is new.
  int Enlist(const Path& path);
  std::optional<Path> FindHeader(const Path& folder, const std::string& name) const;
  void ReadQueued();
  std::unique_ptr<SourceFile> ReadOne(const Path& path) const;

  const SourceTree& tree_;
  std::vector<Path> include_folders_, paths_;
  std::map<std::string, int> numbers_;
  std::vector<std::unique_ptr<SourceFile>> files_;
  std::size_t bytes_ = 0;
  SourceFiles given_, all_;
  mutable std::mutex implementations_mutex_;
  mutable std::map<int, std::unique_ptr<SourceFile>> implementations_;
};

}  // namespace opcompat
