#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "base/descriptor.h"
#include "base/limits.h"

namespace opcompat {

// The bytes of a file, or of standard input for "-". Throws if there are more than `max_bytes`.
// The file is marked as an input, so that no output of this run can replace it.
std::string ReadFile(const std::string& path, std::size_t max_bytes = kMaxTextBytes);
// The same without that mark.
std::string PeekAtFile(const std::string& path, std::size_t max_bytes = kMaxTextBytes);

// How messages name `path`: "<stdin>" for "-".
std::string DisplayPath(const std::string& path);

// `bytes` without a UTF-8 byte-order mark. Throws for UTF-16 and for a Git LFS pointer.
std::string_view AsText(std::string_view bytes, std::string_view path);

// Whether `bytes` are a Git LFS pointer and not the file that it stands for.
bool IsLfsPointer(std::string_view bytes);
// Throws if they are.
void RefuseLfsPointer(std::string_view bytes, std::string_view path);

// Leaves the old file or the new one, whole, whenever it is stopped. Keeps the file's mode and
// follows a symlink. A device or a pipe is written in place.
void WriteFileAtomically(const std::string& path, std::string_view bytes);

// Deletes the temporary files that WriteFileAtomically left in `folder` when it was killed.
void RemoveLeftoverFiles(const std::string& folder);

// A closed pipe is not an error: the reader has seen all that it wants.
void WriteStandardOutput(std::string_view bytes);

// Waits for an exclusive advisory lock on a folder, which lasts as long as the result.
Descriptor LockFolder(const std::string& path);

}  // namespace opcompat
