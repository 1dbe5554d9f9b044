#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "pbtxt/op_entry.h"
#include "registry/version_index.h"

namespace opcompat {

struct UnreadOps;

// The ops that one build registers.
class Registry {
 public:
  Registry() = default;
  // `label` names the source as the user wrote it. If several entries have the same name, the first
  // one is used.
  Registry(std::string label, std::vector<OpEntry> entries,
           std::shared_ptr<const UnreadOps> unread = nullptr);

  const std::string& label() const { return label_; }
  // Sorted by name, bytewise.
  const std::vector<OpEntry>& ops() const { return ops_; }
  // The entries that were left out of ops() because an earlier entry has the same name.
  const std::vector<OpEntry>& duplicates() const { return duplicates_; }
  const VersionIndex& versions() const { return versions_; }
  // What the source may register besides these ops. Null unless it is C++.
  const std::shared_ptr<const UnreadOps>& unread() const { return unread_; }

  // Returns null if there is no such op.
  const OpEntry* Find(std::string_view name) const;
  // Like Find, but throws an error that suggests the nearest name. Use it for names that the user
  // typed.
  const OpEntry& Get(std::string_view name) const;
  std::vector<std::string> Names() const;

 private:
  std::string label_;
  std::vector<OpEntry> ops_, duplicates_;
  VersionIndex versions_;
  std::shared_ptr<const UnreadOps> unread_;
};

}  // namespace opcompat
