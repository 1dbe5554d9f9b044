#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace opcompat {

// The answer to a question about a release. kUnknown must be reported as "not checked".
enum class Support { kUnknown, kNo, kYes };

// One measured property of a release.
template <typename Value>
struct Fact {
  // A measured release has its own value, and a dated release has those of its neighbours. There is
  // none if the property was not measured.
  std::vector<Value> values{};
  // True if the release may have more than `values` show, since it is newer than all measured ones.
  bool may_have_more = false;

  // Returns kYes if `holds` is true of all the values, and kNo if it is true of none.
  template <typename Predicate>
  Support Test(const Predicate& holds) const {
    const auto count = static_cast<std::size_t>(std::ranges::count_if(values, holds));
    if (count == 0) return values.empty() || may_have_more ? Support::kUnknown : Support::kNo;
    return count == values.size() ? Support::kYes : Support::kUnknown;
  }

  Support Is(const Value& value) const {
    return Test([&](const Value& candidate) { return candidate == value; });
  }

  // For a property whose value is a set or a range.
  template <typename Element>
  Support Contains(const Element& element) const {
    return Test([&](const Value& candidate) { return candidate.contains(element); });
  }
};

// The fact of a dated release between two measured ones.
template <typename Value>
Fact<Value> FactBetween(Fact<Value> earlier, const Fact<Value>& later) {
  if (earlier.values.empty() || later.values.empty()) return {};
  earlier.values.insert(earlier.values.end(), later.values.begin(), later.values.end());
  return earlier;
}

// The fact of a dated release that is newer than all measured ones.
template <typename Value>
Fact<Value> AtLeast(const Fact<Value>& earlier) {
  return {.values = earlier.values, .may_have_more = true};
}

}  // namespace opcompat
