#pragma once

#include <string>

#include "base/interrupt.h"

namespace opcompat {

// A new private folder, removed with all that it holds at the end of the scope or on an interrupt.
class TempFolder {
 public:
  TempFolder();

  const std::string& path() const { return path_; }

  // Writes a file below the folder, making its parents, and gives its full path. Throws if
  // `relative_path` leads out of the folder.
  std::string Write(const std::string& relative_path, std::string_view bytes) const;

 private:
  std::string path_;
  Cleanup cleanup_;
};

}  // namespace opcompat
