#pragma once

#include <set>
#include <string>
#include <vector>

// The building blocks of a three-way merge. No result depends on which side is ours.
namespace opcompat {

// Something as it was in the common ancestor, and as each side has it.
template <typename Value>
struct Versions {
  Value base{}, ours{}, theirs{};
};

// Returns the version of the side that changed, or null if the sides changed in different ways.
template <typename Value>
const Value* PickChanged(const Versions<Value>& versions) {
  if (versions.ours == versions.theirs || versions.theirs == versions.base) return &versions.ours;
  return versions.ours == versions.base ? &versions.theirs : nullptr;
}

// The same choice, made by `keys` among the `values` that they stand for.
template <typename Key, typename Value>
const Value* PickChanged(const Versions<Key>& keys, const Versions<Value>& values) {
  const Key* key = PickChanged(keys);
  if (key == nullptr) return nullptr;
  return key == &keys.ours ? &values.ours : &values.theirs;
}

template <typename Value, typename Function>
auto MapVersions(const Versions<Value>& versions, const Function& function) {
  return Versions<decltype(function(versions.base))>{
      function(versions.base), function(versions.ours), function(versions.theirs)};
}

using NameVersions = Versions<std::vector<std::string>>;

// Orders the names of `kept`, each of which one side or both must have. A name stays among the
// neighbours that its side gave it. Names that the sides put at one place come in sorted order, so
// sorted lists give a sorted result.
std::vector<std::string> MergeOrder(const NameVersions& lists, const std::set<std::string>& kept);

// Applies both sides' additions and removals to a list, in which items may repeat.
std::vector<std::string> MergeItems(const NameVersions& lists);

}  // namespace opcompat
