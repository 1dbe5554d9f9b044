#pragma once

#define SIGNAL_FLOAT_TYPES "{half, float, double}"

namespace signal_ops {

inline constexpr char kEdgeAttr[] = "edge: {'zero', 'repeat'} = 'zero'";

}  // namespace signal_ops
