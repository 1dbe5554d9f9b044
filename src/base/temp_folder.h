#pragma once

#include <string>

#include "base/interrupt.h"

namespace opcompat {

// A new private folder. It is deleted with its contents on destruction or on an interrupt.
class TempFolder {
 public:
  TempFolder();

  const std::string& path() const { return path_; }

  // Writes a file inside the folder, creating its parent folders, and returns its full path. Throws
  // if `relative_path` points outside the folder.
  std::string Write(const std::string& relative_path, std::string_view bytes) const;

 private:
  std::string path_;
  Cleanup cleanup_;
};

}  // namespace opcompat
