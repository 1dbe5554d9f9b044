#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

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
  // Returns the entries directly in a folder, sorted. Empty if the path is not a folder.
  virtual std::vector<Entry> List(const std::string& folder) const = 0;
  // The bytes of each file. Throws if one cannot be read.
  virtual std::vector<std::string> Read(const std::vector<std::string>& paths) const = 0;
  // Passes each file's index and bytes to `consume`, on several threads at once. Unlike Read, this
  // need not hold all the files in memory.
  using FileConsumer = std::function<void(std::size_t, std::string_view)>;
  virtual void ReadEach(const std::vector<std::string>& paths, const FileConsumer& consume) const;
  // How reports name a path of this tree.
  virtual std::string Label(const std::string& path) const = 0;
  // Returns the absolute path with all links resolved, using this tree's links.
  virtual std::string Resolve(const std::string& path) const = 0;

  // An id that two files share only if their bytes are equal, or "" if the tree keeps no such ids.
  virtual std::string ContentId(const std::string& /*path*/) const { return ""; }
  // The top of the repository that the tree belongs to, if that is known.
  virtual std::optional<std::string> Root() const { return std::nullopt; }
  // Whether git ignores this path, or the path is outside the repository. Generated files are the
  // usual case. Such a file's contents on disk say nothing about an earlier commit.
  virtual bool IsUnversioned(const std::string& /*path*/) const { return false; }
};

// Thrown when data that git should have is unavailable: an object, a submodule's commit or a file
// in Git LFS. Callers must never treat this as an absent file or a syntax error.
class MissingGitData : public Error {
 public:
  using Error::Error;
};

// The files on disk, with "-" for standard input.
const FileTree& Disk();

// "folder/name", or just the name in the working folder.
std::string JoinPath(const std::string& folder, std::string_view name);

// The folder that holds `path`; "." if it names none.
std::string ParentOf(const std::string& path);

// Returns the path in a canonical form: absolute, with no "." or ".." and no trailing slash.
std::string NormalPath(const std::string& path);

// Like NormalPath, but also resolves links in the part of the path that exists on disk.
std::string RealPath(const std::string& path);

// The last part of a path, whether or not a slash follows it.
std::string FileNameOf(const std::string& path);

// Whether `path` is `folder` or below it. Both must be spelt alike, as NormalPath spells them.
bool IsWithin(std::string_view path, std::string_view folder);

// Whether the last part of the path starts with a dot.
bool IsHiddenName(std::string_view path);

// A path for a message: from the working folder if it is below that, and otherwise absolute.
std::string ShortPath(const std::string& path);

}  // namespace opcompat
