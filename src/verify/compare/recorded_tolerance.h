#pragma once

#include <string_view>
#include <vector>

#include "kernels/judge/judge.h"

namespace opcompat {

// Returns the `recorded` outputs of `call` as expected values, each with its own tolerance.
//
// The values come only from the recording. The judge of the op `reference` is asked only which
// elements are exact, and how large the terms of each sum are. Every other element gets a few ULP
// of its own size, even if the judge has no answer for it or does not know the op.
judge::Expectation ExpectRecorded(std::string_view reference, const OpCall& call,
                                  const std::vector<Tensor>& recorded);

}  // namespace opcompat
