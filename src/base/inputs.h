#pragma once

#include <string>

// The files that this process depends on, which none of its outputs may replace. They are told
// apart by their inodes, so links and other spellings count. Safe to call from many threads.
namespace opcompat {

// A regular file, or a folder with all that is or will be inside it. ReadFile calls this.
void MarkAsInput(const std::string& path);

bool IsInput(const std::string& path);

}  // namespace opcompat
