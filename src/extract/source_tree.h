#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace opcompat {

// By its suffix: a file that is compiled on its own, a header, or either or a piece like `.inc`.
bool IsCppUnit(std::string_view path);
bool IsCppHeader(std::string_view path);
bool IsCppFile(std::string_view path);

// Where C++ is read from: the disk, unless a subclass lays a revision over it. Paths are absolute.
// Safe to call from many threads.
class SourceTree {
 public:
  using Path = std::filesystem::path;

  virtual ~SourceTree() = default;

  // The one name of the regular file at `path`, with no links in it, if there is such a file.
  virtual std::optional<Path> Locate(const Path& path) const;
  // The bytes of a file that Locate gave.
  virtual std::string Read(const Path& path) const;
  // Whether `folder` is the top of a repository.
  virtual bool IsRoot(const Path& folder) const;
  // How findings name the file.
  virtual std::string Display(const Path& path) const;
};

}  // namespace opcompat
