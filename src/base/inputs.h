#pragma once

#include <sys/stat.h>

#include <string>

// Tracks the input files of this process, so that no output overwrites one. Files are identified by
// inode, so links and other paths to the same file match too. These functions are thread-safe.
namespace opcompat {

// Marks a regular file as an input, or a folder and everything that is inside it now or later.
void MarkAsInput(const std::string& path);
// The same for a file whose status is at hand. ReadFile calls this.
void MarkAsInput(const struct stat& status);

bool IsInput(const std::string& path);

}  // namespace opcompat
