#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "pbtxt/op_entry.h"
#include "registry/version_index.h"

namespace opcompat {

// The ops that one build registers.
class Registry {
 public:
  Registry() = default;
  // `label` is the source as the user spelt it. Of entries with one name, the first counts.
  Registry(std::string label, std::vector<OpEntry> entries);

  const std::string& label() const { return label_; }
  // Sorted by name, bytewise.
  const std::vector<OpEntry>& ops() const { return ops_; }
  // The entries that came after another of their name.
  const std::vector<OpEntry>& duplicates() const { return duplicates_; }
  const VersionIndex& versions() const { return versions_; }

  // Null if there is none.
  const OpEntry* Find(std::string_view name) const;
  // For a name that the user typed: throws, with the nearest name, if there is none.
  const OpEntry& Get(std::string_view name) const;
  std::vector<std::string> Names() const;

 private:
  std::string label_;
  std::vector<OpEntry> ops_, duplicates_;
  VersionIndex versions_;
};

}  // namespace opcompat
