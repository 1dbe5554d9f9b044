#pragma once

#include <map>
#include <set>
#include <string_view>
#include <utility>

#include "graph/graph.h"
#include "model/index/sites.h"

namespace opcompat {

// A function, as a position in Graph::bodies, and the name of one of its attrs.
using FunctionAttr = std::pair<int, std::string_view>;

// Finds the dtypes that each attr of a function can have, by propagating the dtypes that callers
// give through the functions that pass them on.
std::map<FunctionAttr, std::set<pb::DataType>> BoundDtypes(const Graph& graph, const Sites& sites);

}  // namespace opcompat
