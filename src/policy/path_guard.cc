#include "policy/path_guard.h"

#include <filesystem>
#include <fstream>

namespace opcompat {
namespace {

bool IsNamedLikeLibrary(const std::filesystem::path& path) {
  const std::string name = path.filename();
  return name.ends_with(".so") || name.find(".so.") != std::string::npos ||
         name.ends_with(".dylib");
}

bool StartsLikeLibrary(const std::string& path) {
  constexpr std::string_view kElfMagic = "\177ELF";
  std::string start(kElfMagic.size(), '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return start == kElfMagic;
}

}  // namespace

std::string_view HazardOfPath(const std::string& path) {
  std::error_code unreadable;
  if (path == "-" || std::filesystem::is_other(path, unreadable) ||
      std::filesystem::equivalent(path, "/dev/stdin", unreadable)) {
    return "standard input or a device";
  }
  return IsNamedLikeLibrary(path) || StartsLikeLibrary(path) ? "a library" : "";
}

}  // namespace opcompat
