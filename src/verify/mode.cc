#include "verify/mode.h"

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/text.h"

namespace opcompat {
namespace {

constexpr auto kModeNames = std::to_array<std::string_view>({"plain", "onednn", "xla", "graph"});

}  // namespace

std::string_view ModeName(Mode mode) { return kModeNames.at(static_cast<std::size_t>(mode)); }

Mode ParseMode(const std::string& name) {
  const auto* found = std::ranges::find(kModeNames, Lowercase(name));
  if (found != kModeNames.end()) return static_cast<Mode>(found - kModeNames.begin());
  throw Error("unknown mode '{}'; there are {}", name,
              JoinWithAnd({kModeNames.begin(), kModeNames.end()}));
}

}  // namespace opcompat
