#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/tsv.h"
#include "release/version.h"

namespace opcompat {

// Something that an op has in some releases and lacks in others.
struct DatedPart {
  // "op", "attr", "dtype", "value" or "deprecation".
  std::string kind{};
  // For an attr, and for one of its dtypes or values.
  std::string attr{};
  // A dtype's enum name or "*" for any, an allowed string, or the version of a deprecation.
  std::string value{};

  auto operator<=>(const DatedPart&) const = default;
};

// Whether an op has each part that comes or goes between two measured releases.
using PartStates = std::map<DatedPart, bool>;

// The rows of dates.tsv for the releases after one measured release, up to the next measured one.
class Dates {
 public:
  // `last` is absent after the newest measured release.
  Dates(const std::vector<TsvRow>& rows, const VersionNumber& after,
        const std::optional<VersionNumber>& last);

  std::set<std::string> ChangedOps() const;
  PartStates StatesAt(const std::string& op, const VersionNumber& version) const;

 private:
  // For each op and part, the releases that added (true) or removed (false) it.
  std::map<std::string, std::map<DatedPart, std::map<VersionNumber, bool>>> changes_;
};

}  // namespace opcompat
