#include "base/installation.h"

#include <sys/auxv.h>

#include <filesystem>

namespace opcompat {

std::string ProgramPath() {
  std::error_code has_no_proc;
  const std::filesystem::path path = std::filesystem::read_symlink("/proc/self/exe", has_no_proc);
  if (!has_no_proc) return path;
  // A chroot may lack /proc, but the kernel also passes the path that the program was started by.
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return std::filesystem::canonical(reinterpret_cast<const char*>(::getauxval(AT_EXECFN)));
}

std::string SiblingProgram(std::string_view name) {
  return std::filesystem::path(ProgramPath()).parent_path() / name;
}

std::string BundledFile(std::string_view name) {
  return std::filesystem::path(ProgramPath()).parent_path().parent_path() / "share/opcompat" / name;
}

}  // namespace opcompat
