#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "convert/rewrite.h"

namespace opcompat {

// One kind of change to a model.
struct ModelChange {
  // Empty for a change that is not about one op.
  std::string op{};
  // "replaced with Add", "attr 'debug_name' dropped".
  std::string how{};
  Exactness exactness = Exactness::kExact;
  // What is counted.
  std::string_view unit = "node";
  // True if other ops take the place of `op`.
  bool replaces_op = false;

  auto operator<=>(const ModelChange&) const = default;
};

// A node that a target does not take, and that stays as it is.
struct LeftNode {
  std::string name{};
  // Empty in the main graph.
  std::string function{};
  // 0 in a binary file.
  int line = 0;
};

struct LeftNodes {
  std::vector<LeftNode> nodes{};
  // False if the newest measured release does not take any of them either.
  bool are_taken_by_newest = false;
};

// What a conversion changes, and what it cannot.
struct ConversionLog {
  std::map<ModelChange, std::size_t> changes{};
  // The key is the op, and why no rewrite applies.
  std::map<std::pair<std::string, std::string>, LeftNodes> left{};
  bool drops_demands = false, drops_pins = false, drops_gradients = false;
  // The fields of the file that are dropped, in this round or a later one.
  std::set<std::string, std::less<>> droppable_fields{};

  void Add(const ConversionLog& more);
  Exactness exactness() const;
};

}  // namespace opcompat
