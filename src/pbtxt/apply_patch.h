#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "pbtxt/unified_diff.h"

namespace opcompat {

// One file on both sides of a change. Nothing, where it does not exist.
struct FileVersions {
  std::optional<std::string> before{}, after{};
};

// Both versions of a file, from the one at hand, whether or not `series` is applied to it yet.
// Line ends do not count. Nothing if the series fits neither way, or a hunk that is not at its
// stated line fits in several places.
std::optional<FileVersions> RecoverVersions(const std::optional<std::string>& at_hand,
                                            const std::vector<const FilePatch*>& series);

}  // namespace opcompat
