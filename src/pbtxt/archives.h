#pragma once

#include <string_view>

namespace opcompat {

// Throws if `bytes` are an archive or a compressed file. The error names the format and says how to
// unpack it. The content decides; `path` only helps to tell a compressed tar archive.
void RefuseArchive(std::string_view bytes, std::string_view path);

}  // namespace opcompat
