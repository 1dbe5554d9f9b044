#include "model/loader.h"

#include <fmt/format.h>

#include <vector>

#include "base/text.h"

namespace opcompat {

LoaderSet LoaderSet::Others() const {
  LoaderSet others;
  others.bits_ = ~bits_;
  return others;
}

std::string LoaderSet::Describe(std::string_view conjunction) const {
  std::vector<std::string> names;
  for (const Loader loader : kLoaders) {
    if (Has(loader)) names.emplace_back(LoaderName(loader));
  }
  if (names.size() < 2) return Join(names, "");
  return fmt::format("{} {} {}", Join({names.begin(), names.end() - 1}, ", "), conjunction,
                     names.back());
}

}  // namespace opcompat
