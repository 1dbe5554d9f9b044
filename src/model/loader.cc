#include "model/loader.h"

#include <vector>

#include "base/error.h"
#include "base/text.h"

namespace opcompat {

std::string_view LoaderName(Loader loader) {
  constexpr std::array<std::string_view, kLoaders.size()> kNames{"python", "session", "serving"};
  return kNames.at(static_cast<std::size_t>(loader));
}

Loader LoaderNamed(std::string_view name) {
  for (const Loader loader : kLoaders) {
    if (LoaderName(loader) == name) return loader;
  }
  throw Error("there is no loader '{}'; the loaders are {}", name, LoaderSet::All().Describe());
}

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
