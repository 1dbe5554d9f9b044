#include "model/index/graph_shapes.h"

#include <algorithm>

namespace opcompat {
namespace {

Wiring::OpLookup OpsOfNewestRelease(const std::vector<Release>& releases) {
  const Release& newest = *std::find_if(releases.rbegin(), releases.rend(),
                                        [](const Release& release) { return !release.is_dated(); });
  return [&newest](std::string_view name) {
    const OpEntry* op = newest.FindOp(name);
    return op == nullptr ? nullptr : op->def.get();
  };
}

}  // namespace

GraphShapes::GraphShapes(const GraphIndex& index, Targets& targets)
    : wiring(index.graph(), OpsOfNewestRelease(targets.releases())),
      run(wiring, [&index](int node) { return index.SiteOf(0, node).Runs(); }) {}

}  // namespace opcompat
