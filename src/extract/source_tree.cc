#include "extract/source_tree.h"

#include <algorithm>
#include <initializer_list>
#include <system_error>

#include "base/file.h"
#include "base/text.h"

namespace opcompat {
namespace {

bool HasSuffixAmong(std::string_view path, std::initializer_list<std::string_view> suffixes) {
  const std::string suffix = Lowercase(path.substr(std::min(path.rfind('.'), path.size())));
  return std::ranges::find(suffixes, suffix) != suffixes.end();
}

}  // namespace

bool IsCppUnit(std::string_view path) {
  return HasSuffixAmong(path, {".cc", ".cpp", ".cxx", ".c++", ".c", ".cu", ".hip", ".mm"});
}

bool IsCppHeader(std::string_view path) {
  return HasSuffixAmong(path, {".h", ".hh", ".hpp", ".hxx", ".cuh"});
}

bool IsCppFile(std::string_view path) {
  return IsCppUnit(path) || IsCppHeader(path) ||
         HasSuffixAmong(path, {".inc", ".inl", ".ipp", ".tcc", ".tpp", ".def"});
}

std::optional<SourceTree::Path> SourceTree::Locate(const Path& path) const {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return std::nullopt;
  return std::filesystem::canonical(path);
}

std::string SourceTree::Read(const Path& path) const { return ReadFile(path); }

bool SourceTree::IsRoot(const Path& folder) const {
  std::error_code ignored;
  return std::filesystem::exists(folder / ".git", ignored);
}

std::string SourceTree::Display(const Path& path) const {
  const Path relative = path.lexically_relative(std::filesystem::current_path());
  return *relative.begin() == ".." ? path : relative;
}

}  // namespace opcompat
