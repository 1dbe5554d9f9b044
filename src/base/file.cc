#include "base/file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <random>

#include "base/error.h"
#include "base/inputs.h"
#include "base/interrupt.h"
#include "base/text.h"

namespace opcompat {
namespace {

constexpr char kTemporaryFileGlob[] = ".opcompat-????????.tmp";

bool WriteAll(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(written);
  }
  return true;
}

// Unlike `canonical`, this follows a link whose target does not exist yet.
std::filesystem::path FollowLinks(std::filesystem::path path) {
  for (int hops = 0; std::filesystem::is_symlink(path); ++hops) {
    if (hops == kMaxLinksInPath)
      throw Error("cannot write {}: symbolic links in a loop", path.string());
    path = path.parent_path() / std::filesystem::read_symlink(path);
  }
  return path;
}

std::string ReadWithStatus(const std::string& path, std::size_t max_bytes, struct stat& status) {
  const Descriptor file(path == "-" ? ::dup(STDIN_FILENO)
                                    : ::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file.is_open() || ::fstat(file.number(), &status) != 0) {
    throw SystemError("read", DisplayPath(path));
  }
  std::string bytes;
  // The spare part costs nothing until it is used, and lets a large model be edited without a copy.
  const auto file_size = std::min(static_cast<std::size_t>(status.st_size), max_bytes);
  bytes.reserve(file_size + file_size / 16 + 1);
  std::size_t size = 0;
  for (auto expected = static_cast<std::size_t>(status.st_size); expected <= max_bytes;
       expected = std::max(expected, size)) {
    if (size == bytes.size()) bytes.resize(std::min(std::max(expected, 2 * size), max_bytes) + 1);
    const ssize_t count = ::read(file.number(), &bytes[size], bytes.size() - size);
    if (count < 0 && errno != EINTR) throw SystemError("read", DisplayPath(path));
    if (count > 0) size += count;
    // One byte more than the file's size was asked for, so no further call is needed to see its
    // end.
    if (count == 0 || (count > 0 && S_ISREG(status.st_mode) && size == file_size)) {
      bytes.resize(size);
      return bytes;
    }
  }
  throw Error("{}: larger than the limit of {} MiB", DisplayPath(path), max_bytes / kMebibyte);
}

}  // namespace

std::string DisplayPath(const std::string& path) { return path == "-" ? "<stdin>" : path; }

std::string ReadFile(const std::string& path, std::size_t max_bytes) {
  struct stat status {};
  std::string bytes = ReadWithStatus(path, max_bytes, status);
  MarkAsInput(status);
  return bytes;
}

std::string ReadFileUntracked(const std::string& path, std::size_t max_bytes) {
  struct stat status {};
  return ReadWithStatus(path, max_bytes, status);
}

bool IsLfsPointer(std::string_view bytes) {
  return bytes.starts_with("version https://git-lfs.github.com/spec/");
}

void RefuseLfsPointer(std::string_view bytes, std::string_view path) {
  if (IsLfsPointer(bytes)) {
    throw Error("{}:1: this is a Git LFS pointer, not the file itself; run 'git lfs pull'", path);
  }
}

std::string_view AsText(std::string_view bytes, std::string_view path) {
  const bool has_wide_mark = bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff");
  const bool has_wide_letters = bytes.size() >= 4 && (bytes[0] == 0) != (bytes[1] == 0) &&
                                ((bytes[0] | bytes[2]) == 0 || (bytes[1] | bytes[3]) == 0);
  if (has_wide_mark || has_wide_letters) {
    throw Error("{}:1: the file is UTF-16; save it as UTF-8", path);
  }
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  if (bytes.starts_with(kByteOrderMark)) bytes.remove_prefix(kByteOrderMark.size());
  RefuseLfsPointer(bytes, path);
  return bytes;
}

void WriteFileAtomically(const std::string& path, std::string_view bytes) {
  struct stat status {};
  const bool exists = ::stat(path.c_str(), &status) == 0;
  if (exists && !S_ISREG(status.st_mode)) {
    const Descriptor device(::open(path.c_str(), O_WRONLY | O_CLOEXEC));
    if (!device.is_open() || !WriteAll(device.number(), bytes)) throw SystemError("write", path);
    return;
  }

  const std::filesystem::path target = FollowLinks(path);
  const std::filesystem::path temporary =
      target.parent_path() / fmt::format(".opcompat-{:08x}.tmp", std::random_device()());
  Descriptor file;
  const Cleanup cleanup(
      [&] {
        file = Descriptor(::open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
        if (!file.is_open()) throw SystemError("write", path);
        // The lock tells RemoveLeftoverFiles that the writer is alive.
        ::flock(file.number(), LOCK_EX);
      },
      [&] { ::unlink(temporary.c_str()); });
  const bool written = (!exists || ::fchmod(file.number(), status.st_mode & ALLPERMS) == 0) &&
                       WriteAll(file.number(), bytes) && ::fsync(file.number()) == 0 &&
                       std::rename(temporary.c_str(), target.c_str()) == 0;
  if (!written) throw SystemError("write", path);
}

void RemoveLeftoverFiles(const std::string& folder) {
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(folder, absent)) {
    if (!GlobMatches(kTemporaryFileGlob, entry.path().filename())) continue;
    const Descriptor file(::open(entry.path().c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
    if (file.is_open() && ::flock(file.number(), LOCK_EX | LOCK_NB) == 0)
      ::unlink(entry.path().c_str());
  }
}

void WriteStandardOutput(std::string_view bytes) {
  if (!WriteAll(STDOUT_FILENO, bytes) && errno != EPIPE) {
    throw SystemError("write to", "standard output");
  }
}

Descriptor LockFolder(const std::string& path) {
  Descriptor folder(::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!folder.is_open() || ::flock(folder.number(), LOCK_EX) != 0) throw SystemError("lock", path);
  return folder;
}

}  // namespace opcompat
