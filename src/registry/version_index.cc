#include "registry/version_index.h"

#include <charconv>

namespace opcompat {

VersionedName SplitVersion(std::string_view name) {
  const std::size_t mark = name.find_last_not_of("0123456789");
  int version = 0;
  if (mark == std::string_view::npos || mark == 0 || (name[mark] != 'V' && name[mark] != 'v') ||
      std::from_chars(name.data() + mark + 1, name.data() + name.size(), version).ec !=
          std::errc()) {
    return {name, 1};
  }
  return {name.substr(0, mark), version};
}

VersionIndex IndexVersions(const std::vector<OpEntry>& ops) {
  VersionIndex index;
  for (std::size_t position = 0; position < ops.size(); ++position) {
    const VersionedName name = SplitVersion(ops[position].name());
    if (name.stem.size() < ops[position].name().size()) index.emplace(name, position);
  }
  return index;
}

}  // namespace opcompat
