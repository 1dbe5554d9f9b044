#include "registry/registry.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/text.h"

namespace opcompat {

Registry::Registry(std::string label, std::vector<OpEntry> entries,
                   std::shared_ptr<const UnreadOps> unread)
    : label_(std::move(label)), unread_(std::move(unread)) {
  if (!std::ranges::is_sorted(entries, {}, &OpEntry::name)) {
    std::ranges::stable_sort(entries, {}, &OpEntry::name);
  }
  ops_.reserve(entries.size());
  for (OpEntry& entry : entries) {
    const bool is_repeat = !ops_.empty() && ops_.back().name() == entry.name();
    (is_repeat ? duplicates_ : ops_).push_back(std::move(entry));
  }
  versions_ = IndexVersions(ops_);
}

const OpEntry* Registry::Find(std::string_view name) const {
  const auto found = std::ranges::lower_bound(ops_, name, std::less(), &OpEntry::name);
  return found != ops_.end() && found->name() == name ? &*found : nullptr;
}

const OpEntry& Registry::Get(std::string_view name) const {
  const OpEntry* op = Find(name);
  if (op == nullptr) throw Error("{} has no op '{}'{}", label_, name, DidYouMean(name, Names()));
  return *op;
}

std::vector<std::string> Registry::Names() const {
  std::vector<std::string> names;
  names.reserve(ops_.size());
  for (const OpEntry& op : ops_) names.push_back(op.name());
  return names;
}

}  // namespace opcompat
