#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace opcompat {

// The major, minor and patch numbers of a version of TensorFlow or StableHLO.
using VersionNumber = std::array<int, 3>;

// Parses "2.15", "v2.15.1", "2.16.0-rc1" or "2.15.0.post1". A missing patch number is 0, and what
// follows the numbers is ignored.
std::optional<VersionNumber> ParseVersion(std::string_view text);

// "2.15.1".
std::string VersionText(const VersionNumber& version);
// "2.15".
std::string MinorVersionText(const VersionNumber& version);

inline bool IsSameMinorVersion(const VersionNumber& a, const VersionNumber& b) {
  return a[0] == b[0] && a[1] == b[1];
}

// The versions from `oldest` to `newest`, both included.
struct VersionRange {
  VersionNumber oldest{}, newest{};

  bool contains(const VersionNumber& version) const {
    return oldest <= version && version <= newest;
  }
};

}  // namespace opcompat
