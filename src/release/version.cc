#include "release/version.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"

namespace opcompat {

std::optional<VersionNumber> ParseVersion(std::string_view text) {
  if (text.starts_with('v')) text.remove_prefix(1);
  VersionNumber version{};
  for (std::size_t index = 0; index < version.size(); ++index) {
    const std::size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
    const std::optional<int> number = ParseInteger<int>(text.substr(0, digits));
    if (!number) return index == 2 && text == "x" ? std::optional(version) : std::nullopt;
    version[index] = *number;
    text.remove_prefix(digits);
    if (!text.starts_with('.')) return index == 0 ? std::nullopt : std::optional(version);
    text.remove_prefix(1);
  }
  return version;
}

std::string VersionText(const VersionNumber& version) {
  return fmt::format("{}.{}.{}", version[0], version[1], version[2]);
}

std::string MinorVersionText(const VersionNumber& version) {
  return fmt::format("{}.{}", version[0], version[1]);
}

}  // namespace opcompat
