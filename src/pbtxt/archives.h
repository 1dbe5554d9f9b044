#pragma once

#include <string_view>

namespace opcompat {

// Throws if `bytes` are an archive or a compressed file. The error names the format and says how to
// unpack it. The format is detected from the content; `path` is used only to guess whether a
// compressed file is a tar archive.
void RefuseArchive(std::string_view bytes, std::string_view path);

}  // namespace opcompat
