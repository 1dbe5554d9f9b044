#pragma once

#include "convert/rewrite.h"

// Each family of rewrites is defined in the file of its name.
namespace opcompat {

Rewrites BatchNormRewrites();
Rewrites BincountRewrites();
Rewrites BroadcastRewrites();
Rewrites CastRewrites();
Rewrites DecodingRewrites();
Rewrites DiagonalRewrites();
Rewrites EinsumRewrites();
Rewrites ElementwiseRewrites();
Rewrites IdleOpRewrites();
Rewrites LayoutRewrites();
Rewrites MoveRewrites();
Rewrites PredecessorRewrites();
Rewrites RaggedRewrites();
Rewrites RandomRewrites();
Rewrites RemovedOpRewrites();
Rewrites ScatterRewrites();
Rewrites SelectionRewrites();
Rewrites TextRewrites();
Rewrites WindowRewrites();

}  // namespace opcompat
