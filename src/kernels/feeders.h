#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "kernels/call.h"
#include "kernels/inputs/values.h"

namespace opcompat {

// Returns an op's definition, or null if there is none.
using OpFinder = std::function<const pb::OpDef*(std::string_view)>;

// Returns calls whose one output has this dtype and shape, and that a graph optimizer may merge
// with the op that reads it: every elementwise op of the table, casts and transposes. The first
// input of each call is drawn with `fill`, and any other is meant to be a constant. Whether there
// is a kernel for the call is not checked.
std::vector<OpCall> FeederCalls(pb::DataType dtype, const Shape& shape, inputs::Fill fill,
                                const OpFinder& find_op, inputs::Random& random);

// Returns the position of the first input that holds data, and not indices or sizes, in a call of
// the op `reference`.
std::optional<std::size_t> FirstDataInput(std::string_view reference, const OpCall& call);

}  // namespace opcompat
