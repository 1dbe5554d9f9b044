#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "coverage/list_versions.h"
#include "coverage/name_table.h"
#include "extract/name_list.h"

namespace opcompat {

// The TensorFlow ops that a converter's list supports.
class SupportedOps {
 public:
  // `names` is the user's table of names; TFLite's names are added if the list uses any. `version`
  // is the value of --list-version, and if it is empty, support in any version counts. Throws if
  // the list has no such version.
  SupportedOps(NameList list, NameTable names, const std::string& version = {});
  // A copy would point into the original.
  SupportedOps(const SupportedOps&) = delete;
  SupportedOps(SupportedOps&&) = default;

  const NameList& list() const { return list_; }
  // The ops that are supported, in full or in part.
  const std::set<std::string>& ops() const { return ops_; }
  // "ops.md", or "version 13 of ops.md".
  std::string Describe() const;

  // Says why the op is not supported in full, such as "is not in ops.md". Returns "" if it is.
  std::string Shortfall(const std::string& op) const;

  // True if the list gives versions and none was selected.
  bool AllowsAnyVersion() const { return has_versions_ && !version_; }
  // Returns the lowest version that supports all of `ops`, or nullopt if none does.
  std::optional<ListVersion> LowestVersionFor(const std::set<std::string>& ops) const;

 private:
  struct Listing {
    const NameList::Section* section = nullptr;
    const NameList::Entry* entry = nullptr;
    // Absent if the entry gives none that can be read.
    std::optional<VersionSet> versions{};

    bool Supports(const std::optional<ListVersion>& version) const;
  };

  NameList list_;
  std::optional<ListVersion> version_;
  bool has_versions_ = false;
  std::map<std::string, std::vector<Listing>> listings_;
  std::set<std::string> ops_;
};

}  // namespace opcompat
