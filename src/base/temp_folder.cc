#include "base/temp_folder.h"

#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "base/error.h"

namespace opcompat {

TempFolder::TempFolder()
    : path_(std::filesystem::absolute(std::filesystem::temp_directory_path() / "opcompat-XXXXXX")),
      cleanup_(
          [this] {
            if (::mkdtemp(path_.data()) == nullptr) throw SystemError("create", path_);
          },
          [this] {
            // On an interrupt, other threads may still be adding files. Renaming the folder first
            // makes those writes fail.
            const std::string doomed = path_ + ".gone";
            std::error_code failure;
            std::filesystem::rename(path_, doomed, failure);
            std::filesystem::remove_all(failure ? path_ : doomed, failure);
          }) {}

std::string TempFolder::Write(const std::string& relative_path, std::string_view bytes) const {
  const auto relative = std::filesystem::path(relative_path).lexically_normal();
  if (relative.empty() || relative.is_absolute() || *relative.begin() == "..") {
    throw Error("'{}' is not a path inside a folder", relative_path);
  }
  // Create the subfolders one level at a time. `create_directories` would recreate the temporary
  // folder itself after an interrupt has removed it.
  std::filesystem::path file = path_;
  for (const auto& level : relative.parent_path()) std::filesystem::create_directory(file /= level);
  file /= relative.filename();
  if (!(std::ofstream(file, std::ios::binary) << bytes << std::flush)) {
    throw SystemError("write", file.string());
  }
  return file;
}

}  // namespace opcompat
