#pragma once

#include <set>
#include <string>
#include <utility>

namespace opcompat {

// The pairs of an op and an attr for which the op's shape function reads the attr.
using ShapeAttrs = std::set<std::pair<std::string, std::string>>;
const ShapeAttrs& BundledShapeAttrs();

}  // namespace opcompat
