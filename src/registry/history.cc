#include "registry/history.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace opcompat {

History::History(std::string label, std::vector<OpEntry> entries) : label_(std::move(label)) {
  Append(std::move(entries));
}

void History::Append(std::vector<OpEntry> entries) {
  entry_count_ += entries.size();
  for (auto first = entries.begin(); first != entries.end();) {
    const std::string& name = first->name();
    const auto last = std::find_if(first, entries.end(),
                                   [&](const OpEntry& entry) { return entry.name() != name; });
    std::vector<OpEntry>& of_op = ops_.try_emplace(ops_.end(), name)->second;
    // A file of a folder has one op, whose entries then need not move one by one.
    if (of_op.empty() && last - first == std::ssize(entries)) return of_op.swap(entries);
    of_op.insert(of_op.end(), std::move_iterator(first), std::move_iterator(last));
    first = last;
  }
}

History::History(const Registry& registry) : History(registry.label(), registry.ops()) {}

std::span<const OpEntry> History::Find(std::string_view name) const {
  const auto found = ops_.find(name);
  if (found == ops_.end()) return {};
  return found->second;
}

Registry History::Latest() const {
  std::vector<OpEntry> latest;
  latest.reserve(ops_.size());
  for (const auto& [name, entries] : ops_) latest.push_back(entries.back());
  return {label_, std::move(latest)};
}

}  // namespace opcompat
