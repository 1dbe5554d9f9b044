#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace opcompat {

// These classify a path by its suffix. A unit is a file that is compiled on its own. IsCppFile
// accepts units, headers and included fragments such as `.inc` files.
bool IsCppUnit(std::string_view path);
bool IsCppHeader(std::string_view path);
bool IsCppFile(std::string_view path);

// The file system that C++ is read from. This class reads the disk, and a subclass can overlay a
// git revision on it. Paths are absolute. Safe to call from many threads.
class SourceTree {
 public:
  using Path = std::filesystem::path;

  virtual ~SourceTree() = default;

  // Returns the canonical path of the regular file at `path`, or nullopt if there is no such file.
  virtual std::optional<Path> Locate(const Path& path) const;
  // Returns the contents of a file whose path came from Locate.
  virtual std::string Read(const Path& path) const;
  // An id that changes whenever the contents at such a path do, or "" if the tree keeps none.
  virtual std::string ContentId(const Path& /*path*/) const { return ""; }
  // Whether `folder` is the top of a repository.
  virtual bool IsRoot(const Path& folder) const;
  // How findings name the file.
  virtual std::string Display(const Path& path) const;
};

}  // namespace opcompat
