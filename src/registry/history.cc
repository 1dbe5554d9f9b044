#include "registry/history.h"

#include <utility>

namespace opcompat {

History::History(std::string label, std::vector<OpEntry> entries)
    : label_(std::move(label)), entry_count_(entries.size()) {
  auto op = ops_.end();
  for (OpEntry& entry : entries) {
    if (op == ops_.end() || op->first != entry.name())
      op = ops_.try_emplace(ops_.end(), entry.name());
    op->second.push_back(std::move(entry));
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
