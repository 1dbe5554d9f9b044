#pragma once

#include <cstddef>
#include <map>
#include <string_view>
#include <vector>

#include "pbtxt/op_entry.h"

namespace opcompat {

// Ops form families by name: Foo, FooV2, FooV3.
struct VersionedName {
  std::string_view stem{};
  int version = 1;

  auto operator<=>(const VersionedName&) const = default;
};

// Splits a name such as FooV2 into stem and version. A name with no suffix is version 1. The "V"
// may be lowercase, as in AdjustContrastv2.
VersionedName SplitVersion(std::string_view name);

// The position of each op whose name ends in a version. The keys point into the ops' definitions.
using VersionIndex = std::map<VersionedName, std::size_t>;
VersionIndex IndexVersions(const std::vector<OpEntry>& ops);

}  // namespace opcompat
