#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "base/descriptor.h"
#include "base/limits.h"

namespace opcompat {

// Reads a whole file, or standard input for "-". Throws if it is larger than `max_bytes`. The file
// is marked as an input (see inputs.h), so that no output of this run can overwrite it.
std::string ReadFile(const std::string& path, std::size_t max_bytes = kMaxTextBytes);
// Like ReadFile, but does not mark the file as an input.
std::string ReadFileUntracked(const std::string& path, std::size_t max_bytes = kMaxTextBytes);

// Returns the name to show for `path` in messages: "<stdin>" for "-", otherwise the path itself.
std::string DisplayPath(const std::string& path);

// Returns `bytes` without a UTF-8 byte-order mark. Throws if they are UTF-16 or a Git LFS pointer.
std::string_view AsText(std::string_view bytes, std::string_view path);

// Whether `bytes` are a Git LFS pointer and not the file that it stands for.
bool IsLfsPointer(std::string_view bytes);
// Throws if `bytes` are a Git LFS pointer.
void RefuseLfsPointer(std::string_view bytes, std::string_view path);

// Writes a file so that an interruption leaves either the complete old contents or the complete new
// contents. Preserves the file's mode and follows symlinks. A device or a pipe is written in place.
void WriteFileAtomically(const std::string& path, std::string_view bytes);

// Deletes the temporary files that WriteFileAtomically left in `folder` when it was killed.
void RemoveLeftoverFiles(const std::string& folder);

// A closed pipe is not an error, since it only means that the reader wants no more output.
void WriteStandardOutput(std::string_view bytes);

// Blocks until it has an exclusive advisory lock on a folder. Closing the returned descriptor
// releases the lock.
Descriptor LockFolder(const std::string& path);

}  // namespace opcompat
