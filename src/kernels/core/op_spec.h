#pragma once

#include <string_view>
#include <vector>

#include "kernels/core/context.h"
#include "kernels/core/domains.h"

namespace opcompat::kernels {

using ShapeFunction = Shapes (*)(const ShapeContext&);
using KernelFunction = Tensors (*)(const KernelContext&);

// One row of the table of ops.
struct OpSpec {
  std::string_view name;
  // The role of each input arg, ">", and that of each output arg. Inputs after a "|" may be absent.
  //   T  data in `domain`, all of one dtype     I  indices or sizes
  //   L  a list of T                            B  bools
  //   U  data in `domain`, of its own dtype     F  real floating-point numbers
  std::string_view roles;
  Domain domain;
  // Refuses all wrong shapes, and all wrong values of the inputs that it reads.
  ShapeFunction infer;
  KernelFunction run;
};

using OpSpecs = std::vector<OpSpec>;

}  // namespace opcompat::kernels
