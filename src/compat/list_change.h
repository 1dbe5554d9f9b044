#pragma once

#include <algorithm>
#include <map>
#include <vector>

namespace opcompat {

template <typename List>
bool IsSubset(const List& part, const List& whole) {
  // Fast path: most lists change only by having items appended.
  if (part.size() <= whole.size() && std::equal(part.begin(), part.end(), whole.begin()))
    return true;
  std::vector<typename List::value_type> sorted(whole.begin(), whole.end());
  std::ranges::sort(sorted);
  return std::all_of(part.begin(), part.end(),
                     [&](const auto& item) { return std::ranges::binary_search(sorted, item); });
}

// The differences between two lists. Each result names an item at most once, in the order of the
// list that the item comes from.
template <typename Item>
struct ListChange {
  ListChange(const std::vector<Item>& before, const std::vector<Item>& after) {
    struct Counts {
      int before = 0, after = 0;
    };
    std::map<Item, Counts> counts;
    std::vector<Item> old_order;
    std::vector<Item> new_order;
    for (const Item& item : before) {
      if (counts[item].before++ == 0) old_order.push_back(item);
    }
    for (const Item& item : after) {
      if (counts[item].after++ == 0) new_order.push_back(item);
    }
    for (const Item& item : old_order) {
      const Counts count = counts[item];
      if (count.after == 0) removed.push_back(item);
      if (count.after > 0 && count.after < count.before) repeated_less.push_back(item);
    }
    for (const Item& item : new_order) {
      const Counts count = counts[item];
      if (count.before == 0) added.push_back(item);
      if (count.after > std::max(count.before, 1)) repeated_more.push_back(item);
    }
    std::erase_if(old_order, [&](const Item& item) { return counts[item].after == 0; });
    std::erase_if(new_order, [&](const Item& item) { return counts[item].before == 0; });
    const bool has_same_items =
        added.empty() && removed.empty() && repeated_more.empty() && repeated_less.empty();
    is_reordered = has_same_items ? before != after : old_order != new_order;
  }

  std::vector<Item> added, removed, repeated_more, repeated_less;
  // The items common to both lists changed order.
  bool is_reordered = false;
};

}  // namespace opcompat
