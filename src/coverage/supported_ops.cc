#include "coverage/supported_ops.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/text.h"

namespace opcompat {
namespace {

// Some names are both TensorFlow's and TFLite's, where they stand for more: TFLite's Gather is
// GatherV2 too. Only a name that TensorFlow lacks shows which of the two a list speaks.
bool UsesNamesOf(const NameTable& table, const NameList& list) {
  return std::ranges::any_of(list.sections, [&](const NameList::Section& section) {
    return std::ranges::any_of(section.entries, [&](const NameList::Entry& entry) {
      return std::ranges::count(OpsNamedBy(entry.name, table), entry.name) == 0;
    });
  });
}

}  // namespace

bool SupportedOps::Listing::Supports(const std::optional<ListVersion>& version) const {
  if (section->is_extra || entry->support == NameList::Support::kNone) return false;
  return !version || entry->versions.empty() || Lowercase(entry->versions) == "all" ||
         (versions && versions->Has(*version));
}

SupportedOps::SupportedOps(NameList list, NameTable names, const std::string& version)
    : list_(std::move(list)), version_(ParseListVersion(version)) {
  if (!version.empty() && !version_) {
    throw Error("--list-version takes a number such as 13 or 2.4, not '{}'", Printable(version));
  }
  if (NameTable lite = BundledNameTable(); UsesNamesOf(lite, list_)) names.merge(lite);
  bool knows_version = false;
  for (const NameList::Section& section : list_.sections) {
    for (const NameList::Entry& entry : section.entries) {
      const Listing listing{&section, &entry, VersionSet::Parse(entry.versions)};
      has_versions_ = has_versions_ || listing.versions;
      knows_version = knows_version || (listing.versions && listing.Supports(version_));
      for (const std::string& op : OpsNamedBy(entry.name, names)) {
        listings_[op].push_back(listing);
        if (listing.Supports(version_)) ops_.insert(op);
      }
    }
  }
  if (!version_ || knows_version) return;
  if (has_versions_) throw Error("{} lists no op for version {}", list_.path, version);
  throw Error("--list-version needs a column of versions, and {} has none", list_.path);
}

std::string SupportedOps::Describe() const {
  if (!version_) return list_.path;
  return fmt::format("version {} of {}", ListVersionText(*version_), list_.path);
}

std::string SupportedOps::Shortfall(const std::string& op) const {
  const auto found = listings_.find(op);
  if (found == listings_.end()) return fmt::format("is not in {}", list_.path);
  const Listing& best = *std::ranges::max_element(found->second, {}, [&](const Listing& listing) {
    return std::tuple(listing.Supports(version_), !listing.section->is_extra,
                      listing.entry->support);
  });
  const NameList::Entry& entry = *best.entry;
  const std::string place = fmt::format("{}:{}", list_.path, entry.line);
  if (entry.support == NameList::Support::kNone) {
    return fmt::format("is not supported, since {} says '{}'", place, entry.status);
  }
  if (best.section->is_extra) {
    return fmt::format("is only among the extras under '{}' at {}", best.section->title, place);
  }
  if (!best.Supports(version_)) {
    return fmt::format("is not listed for version {}, since {} says '{}'",
                       ListVersionText(version_.value_or(ListVersion())), place, entry.versions);
  }
  if (entry.support == NameList::Support::kFull) return "";
  return fmt::format("is supported only in part, since {} says '{}'", place, entry.status);
}

std::optional<ListVersion> SupportedOps::LowestVersionFor(const std::set<std::string>& ops) const {
  std::set<ListVersion> candidates;
  for (const auto& [op, listings] : listings_) {
    for (const Listing& listing : listings) {
      if (!listing.versions) continue;
      for (ListVersion& start : listing.versions->Starts()) candidates.insert(std::move(start));
    }
  }
  for (const ListVersion& version : candidates) {
    const auto is_supported = [&](const std::string& op) {
      const auto found = listings_.find(op);
      return found != listings_.end() &&
             std::ranges::any_of(found->second,
                                 [&](const Listing& listing) { return listing.Supports(version); });
    };
    if (std::ranges::all_of(ops, is_supported)) return version;
  }
  return std::nullopt;
}

}  // namespace opcompat
