#include "report/ci/places.h"

#include <algorithm>

#include "base/file.h"

namespace opcompat {
namespace {

namespace fs = std::filesystem;

std::optional<fs::path> FindRepositoryRoot(fs::path folder) {
  std::error_code unreadable;
  while (!fs::exists(folder / ".git", unreadable)) {
    if (folder == folder.parent_path()) return std::nullopt;
    folder = folder.parent_path();
  }
  return folder;
}

}  // namespace

Places::Places(const std::string& fallback)
    : root_(FindRepositoryRoot(fs::current_path())),
      fallback_(FromRoot(fallback).value_or(fs::path(fallback).filename())) {}

std::optional<std::string> Places::FromRoot(const std::string& path) const {
  std::error_code unreadable;
  const fs::path whole = fs::weakly_canonical(fs::absolute(path), unreadable);
  if (unreadable) return std::nullopt;
  // A CI job may run beside its checkout, or on an unpacked archive.
  const auto own_root = root_ ? root_ : FindRepositoryRoot(whole.parent_path());
  const fs::path relative = whole.lexically_relative(own_root.value_or(fs::current_path()));
  if (relative.empty() || *relative.begin() == "..") return std::nullopt;
  return relative.string();
}

Places::File Places::Resolve(const std::string& label) const {
  std::error_code unreadable;
  const bool is_on_disk = fs::is_regular_file(label, unreadable);
  // A patch can name a file that is not on disk.
  const bool is_absent_file = !label.empty() && label != DisplayPath("-") &&
                              label.find(':') == std::string::npos &&
                              !fs::exists(label, unreadable);
  if (is_on_disk || is_absent_file) {
    if (const auto path = FromRoot(label)) return {.path_from_root = *path, .keeps_lines = true};
  }
  // REV:PATH has its path from the root, and REV may hold colons itself.
  for (std::size_t colon = label.find(':'); root_ && colon != std::string::npos;
       colon = label.find(':', colon + 1)) {
    const fs::path file = *root_ / label.substr(colon + 1);
    if (!fs::is_regular_file(file, unreadable)) continue;
    if (const auto path = FromRoot(file)) {
      return {.path_from_root = *path, .keeps_lines = true, .is_elsewhere = true};
    }
  }
  return {.path_from_root = fallback_, .is_elsewhere = true};
}

Places::Place Places::Of(const Location& location) {
  const auto [slot, is_new] = files_.try_emplace(location.path);
  if (is_new) slot->second = Resolve(location.path);
  const File& file = slot->second;
  return {{file.path_from_root, file.keeps_lines ? std::max(location.line, 1) : 1},
          file.is_elsewhere ? ToString(location) : ""};
}

fs::path Places::PathOnDisk(const Location& placed) const {
  return root_.value_or(fs::current_path()) / placed.path;
}

}  // namespace opcompat
