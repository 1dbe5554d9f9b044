#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/tsv.h"
#include "registry/registry.h"

namespace opcompat {

// A path below the root of the repository.
std::string SourcePath(std::string_view relative);

// A path below ../shared, which may be absent: see SKIP_WITHOUT_SHARED.
std::string SharedPath(std::string_view relative);

// From the text of an OpList, as if it were in a file at `path`.
Registry ParseRegistry(std::string_view text, const std::string& path = "ops.pbtxt");

// From the text inside one `op { ... }`.
pb::OpDef ParseOp(std::string_view text);

// Checks `actual` against the file at `relative`. With OPCOMPAT_UPDATE_SNAPSHOTS=1 it rewrites it.
void CheckSnapshot(const std::string& actual, std::string_view relative);

}  // namespace opcompat
