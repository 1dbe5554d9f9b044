#pragma once

#include <string_view>
#include <vector>

#include "kernels/core/context.h"
#include "kernels/core/domains.h"

namespace opcompat::kernels {

using ShapeFunction = Shapes (*)(const ShapeContext&);
using KernelFunction = Tensors (*)(const KernelContext&);

// What an input or output arg holds, which decides the dtypes that it can have.
enum ArgRole {
  kData,      // Values in the op's domain. All such args of an op have one dtype.
  kDataList,  // A list of kData tensors.
  kOwnDtype,  // Values in the op's domain, whose dtype may differ from that of the other args.
  kIndices,   // Integer indices, axes or sizes.
  kBoolean,   // Bools.
  kFloating,  // Real floating-point numbers, whatever the op's domain.
};

// The args that a kernel was written for, as in Takes(kData, kIndices).Gives(kData).
struct ArgRoles {
  std::vector<ArgRole> inputs{};
  // Further inputs, which only some versions of the op have.
  std::vector<ArgRole> optional_inputs{};
  std::vector<ArgRole> outputs{};

  template <typename... Roles>
  ArgRoles MayTake(Roles... roles) const {
    return {inputs, {roles...}, outputs};
  }
  template <typename... Roles>
  ArgRoles Gives(Roles... roles) const {
    return {inputs, optional_inputs, {roles...}};
  }
};

template <typename... Roles>
ArgRoles Takes(Roles... roles) {
  return {.inputs = {roles...}};
}

// One row of the table of ops.
struct OpSpec {
  std::string_view name;
  ArgRoles args;
  Domain domain;
  // Throws InvalidInput for any wrong input shape, and for a wrong value in an input that it reads.
  ShapeFunction infer;
  KernelFunction run;
};

using OpSpecs = std::vector<OpSpec>;

}  // namespace opcompat::kernels
