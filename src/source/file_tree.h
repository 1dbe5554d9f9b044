#pragma once

#include <string>
#include <vector>

namespace opcompat {

// Files as they are on disk, as they were at a revision, or as a patch leaves them. A path is
// always spelt as it would be on disk: absolute, or from the working folder.
class FileTree {
 public:
  enum class Kind { kMissing, kFile, kFolder };
  struct Entry {
    std::string path{};
    Kind kind = Kind::kMissing;
    bool is_link = false;

    auto operator<=>(const Entry&) const = default;
  };

  virtual ~FileTree() = default;

  virtual Kind KindOf(const std::string& path) const = 0;
  bool Has(const std::string& path) const { return KindOf(path) != Kind::kMissing; }
  // What is directly in a folder, sorted; nothing if it is no folder.
  virtual std::vector<Entry> List(const std::string& folder) const = 0;
  // The bytes of each file. Throws if one cannot be read.
  virtual std::vector<std::string> Read(const std::vector<std::string>& paths) const = 0;
  // How reports name a path of this tree.
  virtual std::string Label(const std::string& path) const = 0;
};

// The files on disk, with "-" for standard input.
const FileTree& Disk();

// "folder/name", or just the name in the working folder.
std::string JoinPath(const std::string& folder, std::string_view name);

// The folder that holds `path`; "." if it names none.
std::string ParentOf(const std::string& path);

// One spelling for all those of a path: absolute, with no "." or ".." and no last slash.
std::string NormalPath(const std::string& path);

// The same without links, as far as the disk has it.
std::string RealPath(const std::string& path);

// The last part of a path, whether or not a slash follows it.
std::string FileNameOf(const std::string& path);

}  // namespace opcompat
