#include "source/build_dtypes.h"

#include "release/catalog.h"

namespace opcompat {
namespace {

// The newest release that is no newer than `version`, or else the oldest.
const Release& ReleaseNearest(const VersionNumber& version, const Catalog& releases) {
  const Release* nearest = &releases.all().front();
  for (const Release& release : releases.all()) {
    if (release.number <= version || IsSameMinorVersion(release.number, version))
      nearest = &release;
  }
  return *nearest;
}

}  // namespace

const TypeClasses& DtypeChooser::ClassesOf(const std::string& spelling,
                                           std::optional<VersionNumber> version) {
  const std::pair key(spelling, version);
  if (const auto known = by_release_.find(key); known != by_release_.end()) return known->second;
  const Catalog releases;
  const Release& release = !spelling.empty() ? *releases.Find(spelling).release
                           : version         ? ReleaseNearest(*version, releases)
                                             : releases.NewestMeasured();
  return by_release_[key] = TypeClassesOf(release);
}

DtypeChooser::Choice DtypeChooser::Choose(TreeHeaders headers, const CppOptions& options) {
  const std::scoped_lock lock(mutex_);
  Choice choice{std::move(headers.dtypes)};
  TypeClasses& classes = choice.dtypes.classes;
  if (!options.release.empty() && !headers.holds_sources) classes.clear();
  for (const TypeClass& type_class : kTypeClasses) {
    const std::string name(type_class.function);
    // The named release is looked up even if it is not needed, so that a mistyped one is refused.
    if (classes.contains(name) && options.release.empty()) continue;
    const TypeClasses& of_release = ClassesOf(options.release, headers.version);
    if (!classes.emplace(name, of_release.at(name)).second) continue;
    has_used_named_release_ |= !options.release.empty();
    if (options.release.empty() && !headers.version) choice.guessed.insert(name);
  }
  for (const std::string& define : options.defines) {
    if (define.find('=') == std::string::npos) AddForkDtype(define, choice.dtypes);
  }
  return choice;
}

void DtypeChooser::RecordUses(const Choice& choice, const std::vector<TypeClassUse>& uses) {
  const std::scoped_lock lock(mutex_);
  for (const TypeClassUse& use : uses) {
    if (choice.guessed.contains(use.function)) guesses_[{use.op, use.attr}].insert(use.function);
  }
}

}  // namespace opcompat
