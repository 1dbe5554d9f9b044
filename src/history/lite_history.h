#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "release/release.h"

// How the versions of TFLite's builtin ops changed over releases.
namespace opcompat {

// Consecutive releases of which the same is known about one op.
struct LiteSpan {
  std::vector<const Release*> releases{};
  LiteFacts::Versions versions{};
  // True after the newest measured release, where there may be further versions.
  bool may_have_more = false;
};

struct LiteTimeline {
  std::string op{};
  int code = 0;
  std::vector<LiteSpan> spans{};
  std::vector<std::string> notes{};
};

// `releases` are oldest first, and those with no measured interpreter are left out. The case of
// `op` does not matter. If no release knows it, throws an error that suggests the nearest name.
LiteTimeline LiteTimelineOf(std::string_view op, const std::vector<const Release*>& releases);

struct LiteChange {
  std::string op{};
  // True if the earlier release has no version of the op.
  bool is_new = false;
  std::vector<int> added{}, removed{};
};

// Returns the changes that are certain, in the order of the ops' names. `catalog` supplies names.
std::vector<LiteChange> LiteChangesBetween(const Release& before, const Release& after,
                                           const std::vector<Release>& catalog);

}  // namespace opcompat
