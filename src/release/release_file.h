#pragma once

#include <string>
#include <string_view>

// A .release file is the line "opcompat-release FORMAT BYTES CRC32", followed by a ReleaseRecord of
// that many bytes in protobuf's binary format.
namespace opcompat {

namespace pb {
class ReleaseRecord;
}

// Returns true if the name ends in ".release".
bool IsReleasePath(std::string_view path);

std::string ReleaseFileBytes(const pb::ReleaseRecord& record);

// Throws if the file is of another kind, cut off, damaged or from a newer opcompat.
pb::ReleaseRecord ParseReleaseFile(std::string_view bytes, const std::string& path);

}  // namespace opcompat
