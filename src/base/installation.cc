#include "base/installation.h"

#include <filesystem>

namespace opcompat {
namespace {

std::filesystem::path ProgramFolder() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path();
}

}  // namespace

std::string SiblingProgram(std::string_view name) { return ProgramFolder() / name; }

std::string BundledFile(std::string_view name) {
  return ProgramFolder().parent_path() / "share" / "opcompat" / name;
}

}  // namespace opcompat
