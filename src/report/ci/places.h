#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "base/location.h"

namespace opcompat {

// Converts the locations of findings to what CI platforms need: a path from the root of the
// repository, and a line of at least 1.
class Places {
 public:
  // A finding is placed in the file `fallback` if its source is not a file of the repository, such
  // as a bundled release or standard input.
  explicit Places(const std::string& fallback);

  struct Place {
    Location location{};
    // The finding's original location, if that is in another file or another revision. Otherwise
    // empty.
    std::string origin{};
  };

  Place Of(const Location& location);

  // Where the file of a location that `Of` returned is on disk, if it exists.
  std::filesystem::path PathOnDisk(const Location& placed) const;

 private:
  struct File {
    std::string path_from_root{};
    bool keeps_lines = false, is_elsewhere = false;
  };

  File Resolve(const std::string& label) const;
  std::optional<std::string> FromRoot(const std::string& path) const;

  // The root of the repository that contains the working folder.
  std::optional<std::filesystem::path> root_;
  std::string fallback_;
  std::map<std::string, File> files_;
};

}  // namespace opcompat
