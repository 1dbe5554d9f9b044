#include "convert/rewrites/idioms.h"

namespace opcompat {
namespace {

using namespace idioms;

Values NoOutputs(const OldNode& /*n*/, NodeBuilder& /*b*/) { return {}; }

Values InputsAsTheyAre(const OldNode& n, NodeBuilder& /*b*/) {
  for (const auto& attr : n.node().attrs) n.Ignore(attr.first);
  return n.inputs();
}

Values SameCase(const OldNode& n, NodeBuilder& b) {
  DeclineUnless(b.misfit().kind == Misfit::Kind::kFeature);
  return b.AddLike(n, n.op(), n.inputs());
}

}  // namespace

// Ops that only tune the runtime, or give it hints.
Rewrites IdleOpRewrites() {
  return {
      {"DisableCopyOnRead SyncDevice", "dropped", Exactness::kExact, NoOutputs},
      {"EnsureShape GuaranteeConst Snapshot XlaOptimizationBarrier XlaSharding", "dropped",
       Exactness::kExact, InputsAsTheyAre},
      {.ops = "Case",
       .how = "its demand to be lowered dropped",
       .build = SameCase,
       .dropped_attr = kLoweringAttr},
  };
}

}  // namespace opcompat
