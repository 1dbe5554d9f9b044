#include "convert/rewrite.h"

#include <algorithm>
#include <iterator>
#include <map>

#include "base/text.h"
#include "convert/rewrites/families.h"

namespace opcompat {
namespace {

// A cast comes first: it applies only where a dtype is the misfit, and then it is the least change.
constexpr std::array kFamilies{
    CastRewrites,     IdleOpRewrites,    PredecessorRewrites, RemovedOpRewrites, LayoutRewrites,
    WindowRewrites,   BatchNormRewrites, ElementwiseRewrites, BroadcastRewrites, EinsumRewrites,
    DiagonalRewrites, ScatterRewrites,   BincountRewrites,    RaggedRewrites,    SelectionRewrites,
    DecodingRewrites, RandomRewrites,    TextRewrites,        MoveRewrites,
};

Rewrites GatherRewrites() {
  Rewrites all;
  for (const auto family : kFamilies) std::ranges::move(family(), std::back_inserter(all));
  return all;
}

using RewritesByOp = std::map<std::string_view, std::vector<const Rewrite*>>;

// The key of a rewrite for every op is "".
RewritesByOp IndexRewrites() {
  RewritesByOp by_op{{"", {}}};
  for (const Rewrite& rewrite : AllRewrites()) {
    if (rewrite.ops.empty()) by_op[""].push_back(&rewrite);
    for (const std::string_view op : Split(rewrite.ops, ' ')) by_op[op].push_back(&rewrite);
  }
  return by_op;
}

}  // namespace

const Rewrites& AllRewrites() {
  static const Rewrites kAll = GatherRewrites();
  return kAll;
}

std::vector<const Rewrite*> RewritesFor(std::string_view op, const Misfit& misfit) {
  static const RewritesByOp kByOp = IndexRewrites();
  std::vector<const Rewrite*> rewrites = kByOp.at("");
  if (const auto own = kByOp.find(op); own != kByOp.end()) {
    rewrites.insert(rewrites.end(), own->second.begin(), own->second.end());
  }
  std::erase_if(rewrites, [&](const Rewrite* rewrite) {
    return rewrite->is_for_dtypes && misfit.kind != Misfit::Kind::kDtype;
  });
  std::ranges::sort(rewrites);
  return rewrites;
}

}  // namespace opcompat
