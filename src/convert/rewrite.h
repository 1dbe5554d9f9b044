#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "convert/destination.h"
#include "convert/old_node.h"

namespace opcompat {

class NodeBuilder;

// How the results of a changed model compare with the original's, best first.
enum class Exactness { kExact, kWithinRounding };

// One way to compute an op's results with other nodes.
struct Rewrite {
  // The ops that it is for, with spaces between them. If it is empty, it is tried on every op.
  std::string ops{};
  // What it does, for the report: "replaced with BatchMatMulV2".
  std::string how{};
  // For floating-point tensors. On any others, every rewrite is exact.
  Exactness exactness = Exactness::kExact;
  // Returns the node's outputs, or throws Declined. It may leave out the last ones, and then
  // applies only if nothing reads them.
  std::function<Values(const OldNode&, NodeBuilder&)> build{};
  // True if it is tried only on a node whose dtype is refused.
  bool is_for_dtypes = false;
  // An internal attr that the new nodes do not inherit.
  std::string_view dropped_attr{};
};

using Rewrites = std::vector<Rewrite>;

const Rewrites& AllRewrites();

// Returns the rewrites to try on a node, in order.
std::vector<const Rewrite*> RewritesFor(std::string_view op, const Misfit& misfit);

}  // namespace opcompat
