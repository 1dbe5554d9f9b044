#include "dates.h"

#include <iterator>

#include "base/error.h"

namespace opcompat {
namespace {

DatedPart PartOfRow(const TsvRow& row) {
  const std::string& detail = row.at("detail");
  const std::string kind = row.at("change").substr(0, row.at("change").find('-'));
  if (kind == "op") return {kind};
  if (kind == "attr") return {kind, detail};
  if (kind == "deprecation") return {kind, "", detail};
  const std::size_t space = detail.find(' ');
  if ((kind != "dtype" && kind != "value") || space == std::string::npos)
    throw Error("dates.tsv: cannot read '{} {}' for {}", row.at("change"), detail, row.at("op"));
  return {kind, detail.substr(0, space), detail.substr(space + 1)};
}

}  // namespace

Dates::Dates(const std::vector<TsvRow>& rows, const VersionNumber& after,
             const std::optional<VersionNumber>& last) {
  // A release that is measured later may have another patch number than its rows.
  const auto minor_of = [](const VersionNumber& full) {
    return VersionNumber{full[0], full[1], 0};
  };
  for (const TsvRow& row : rows) {
    const VersionNumber version = minor_of(ParseVersion(row.at("release")).value());
    if (version <= after || (last && version > *last)) continue;
    changes_[row.at("op")][PartOfRow(row)][version] = row.at("change").ends_with("-added");
  }
}

std::set<std::string> Dates::ChangedOps() const {
  std::set<std::string> ops;
  for (const auto& [op, parts] : changes_) ops.insert(op);
  return ops;
}

PartStates Dates::StatesAt(const std::string& op, const VersionNumber& version) const {
  PartStates states;
  if (!changes_.contains(op)) return states;
  for (const auto& [part, changes] : changes_.at(op)) {
    const auto next = changes.upper_bound(version);
    states[part] = next == changes.begin() ? !next->second : std::prev(next)->second;
  }
  return states;
}

}  // namespace opcompat
