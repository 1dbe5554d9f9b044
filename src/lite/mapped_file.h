#pragma once

#include <string>
#include <string_view>

namespace opcompat {

// A regular file in memory, of which only the pages that are looked at are read.
class MappedFile {
 public:
  // Marks the file as an input (see base/inputs.h). Throws if it cannot be read.
  explicit MappedFile(const std::string& path);
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  std::string_view bytes() const { return bytes_; }

 private:
  std::string_view bytes_;
};

}  // namespace opcompat
