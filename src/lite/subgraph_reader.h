#pragma once

#include "lite/lite_model.h"
#include "lite/verified_file.h"

namespace opcompat {

// Appends a subgraph to the model, whose ops must have been read. Throws for what current
// interpreters refuse: a position that is out of range, a constant of the wrong size, a tensor with
// no source.
void ReadLiteSubgraph(VerifiedLiteFile& file, const fb::Subgraph& subgraph, LiteModel& model);

}  // namespace opcompat
