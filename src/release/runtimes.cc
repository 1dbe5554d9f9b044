#include "release/runtimes.h"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "base/error.h"
#include "base/installation.h"
#include "base/text.h"
#include "base/tsv.h"
#include "release/version.h"

namespace opcompat {
namespace {

// The rows of each runtime, oldest first.
using RuntimeTable = std::map<std::string, std::vector<TsvRow>>;

const RuntimeTable& KnownRuntimes() {
  static const RuntimeTable kTable = [] {
    RuntimeTable table;
    for (const TsvRow& row : ReadTsv(BundledFile("runtimes.tsv"),
                                     {"runtime", "version", "tensorflow", "loader", "packages"}))
      table[row.at("runtime")].push_back(row);
    return table;
  }();
  return kTable;
}

// Returns the name in lower case, and the version. Both are empty if there is no colon.
std::pair<std::string, std::string_view> SplitRuntime(std::string_view spelling) {
  // The name of TensorFlow Serving's container image has this prefix.
  constexpr std::string_view kOwner = "tensorflow/";
  if (spelling.starts_with(kOwner)) spelling.remove_prefix(kOwner.size());
  const std::size_t colon = spelling.find(':');
  if (colon == std::string_view::npos) return {};
  return {Lowercase(spelling.substr(0, colon)), spelling.substr(colon + 1)};
}

// A path such as 2.8/ops.pbtxt or 2.8.1.pbtxt also starts with a version.
bool IsOnlyVersion(std::string_view text) {
  return ParseVersion(text) && text.find('/') == std::string_view::npos &&
         !GlobMatches("*.[a-z][a-z]*[a-z]", std::string(text)) && !text.ends_with(".pb") &&
         !text.ends_with(".cc");
}

}  // namespace

bool IsRuntimeSpelling(std::string_view spelling) {
  const auto [name, version] = SplitRuntime(spelling);
  return IsOnlyVersion(version) && KnownRuntimes().contains(name);
}

bool ResemblesRuntimeSpelling(std::string_view spelling) {
  const auto [name, version] = SplitRuntime(spelling);
  return !name.empty() && (IsOnlyVersion(version) || KnownRuntimes().contains(name));
}

NamedRuntime FindRuntime(std::string_view spelling) {
  const auto [name, version_text] = SplitRuntime(spelling);
  const auto rows = KnownRuntimes().find(name);
  if (rows == KnownRuntimes().end()) {
    std::vector<std::string> names{"tf"};
    for (const auto& known : KnownRuntimes()) names.push_back(known.first);
    throw Error("{}: there is no runtime called '{}'; the known ones are {}", spelling, name,
                JoinWithAnd(names));
  }
  // A row gives the first version that is built on its TensorFlow, and holds for later patch
  // versions too. A version with no patch number means the newest patch.
  const std::optional<VersionNumber> version = ParseVersion(version_text);
  const bool has_patch = version && version_text.find(VersionText(*version)) != std::string::npos;
  const TsvRow* found = nullptr;
  std::vector<std::string> versions;
  for (const TsvRow& row : rows->second) {
    const VersionNumber first = ParseVersion(row.at("version")).value();
    if (version && IsSameMinorVersion(first, *version) && (!has_patch || first <= *version))
      found = &row;
    if (versions.empty() || versions.back() != MinorVersionText(first))
      versions.push_back(MinorVersionText(first));
  }
  if (found == nullptr) {
    throw Error(
        "{} is not a known version of {}; the known ones are {}. Name its TensorFlow "
        "instead, as tf:VERSION",
        spelling, name, JoinWithAnd(versions));
  }
  NamedRuntime runtime{found->at("tensorflow"), LoaderNamed(found->at("loader"))};
  for (const std::string_view package : Split(found->at("packages"), ' ')) {
    if (package != "-") runtime.packages.emplace_back(package);
  }
  return runtime;
}

std::string_view LoaderName(Loader loader) {
  constexpr std::array<std::string_view, kLoaders.size()> kNames{"python", "session", "serving"};
  return kNames.at(static_cast<std::size_t>(loader));
}

Loader LoaderNamed(std::string_view name) {
  std::vector<std::string> names;
  for (const Loader loader : kLoaders) {
    if (names.emplace_back(LoaderName(loader)) == name) return loader;
  }
  throw Error("there is no loader '{}'; the loaders are {}", name, JoinWithAnd(names));
}

}  // namespace opcompat
