#pragma once

#include <string>

namespace opcompat {

namespace pb {
class ReleaseRecord;
}

// Says what `capture` wrote to `path`, and what it could not measure.
std::string SummarizeRelease(const pb::ReleaseRecord& record, const std::string& path);

}  // namespace opcompat
