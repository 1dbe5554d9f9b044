#include "kernels/shapes/history.h"

namespace opcompat::kernels {

std::vector<ShapeChange> ShapeChanges() { return {}; }

}  // namespace opcompat::kernels
