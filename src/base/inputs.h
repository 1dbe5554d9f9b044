#pragma once

#include <string>

// Tracks the input files of this process, so that no output overwrites one. Files are identified by
// inode, so links and other paths to the same file match too. These functions are thread-safe.
namespace opcompat {

// Marks a regular file as an input, or a folder and everything that is inside it now or later.
// ReadFile calls this.
void MarkAsInput(const std::string& path);

bool IsInput(const std::string& path);

}  // namespace opcompat
