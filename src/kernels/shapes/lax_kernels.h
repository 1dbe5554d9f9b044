#pragma once

#include <string_view>
#include <vector>

#include "kernels/shapes/shape_record.h"

namespace opcompat::kernels {

// Ops whose kernels in TensorFlow accept some inputs that ours refuse. They then ignore a part of
// the input, or read past its end, so that is worth a warning, but the model may well run.
struct LaxKernel {
  // The names of the ops, with spaces between them.
  std::string_view ops;
  // The kernel is as strict as ours for inputs that pass this rule. Without it, it may never be.
  std::optional<ShapeRule> strict_within{};
};

std::vector<LaxKernel> LaxKernels();

}  // namespace opcompat::kernels
