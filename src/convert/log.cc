#include "convert/log.h"

#include <algorithm>

namespace opcompat {

void ConversionLog::Add(const ConversionLog& more) {
  for (const auto& [change, count] : more.changes) changes[change] += count;
  for (const auto& [key, others] : more.left) {
    LeftNodes& own = left[key];
    own.nodes.insert(own.nodes.end(), others.nodes.begin(), others.nodes.end());
    own.are_taken_by_newest |= others.are_taken_by_newest;
  }
  drops_demands |= more.drops_demands;
  droppable_fields.insert(more.droppable_fields.begin(), more.droppable_fields.end());
  drops_pins |= more.drops_pins;
  drops_gradients |= more.drops_gradients;
}

Exactness ConversionLog::exactness() const {
  Exactness worst = Exactness::kExact;
  for (const auto& entry : changes) worst = std::max(worst, entry.first.exactness);
  return worst;
}

}  // namespace opcompat
