#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/call.h"
#include "kernels/errors.h"
#include "kernels/partial_shape.h"

// The reference kernels and their shape functions. All of this is safe to call from many threads.
namespace opcompat {

// Gives the flattened outputs, or throws one of the errors in errors.h. Ours check the call against
// its OpDef, except that they run any meaningful dtype, whether or not the OpDef lists it.
using Kernel = std::function<std::vector<Tensor>(const OpCall&)>;

// Empty if we have none for that op.
Kernel FindKernel(std::string_view op);

// Throws NoKernel if there is none.
std::vector<Tensor> RunKernel(const OpCall& call);

// The ops that have a kernel, sorted.
std::vector<std::string> KernelOps();

// The folder of src/kernels/ops that has the op, such as "special". Empty for an op with no kernel.
std::string_view KernelFamily(std::string_view op);

struct DtypeSupport {
  enum class Status { kRuns, kUndefined, kNoKernel };
  Status status = Status::kRuns;
  // Empty for kRuns; else a clause such as "complex numbers have no order".
  std::string reason{};
};

// Whether the op runs with the type attr `attr` set to `dtype`, whatever dtypes the OpDef lists.
// `op` says only which args the attr stands for.
DtypeSupport FindDtypeSupport(const pb::OpDef& op, std::string_view attr, pb::DataType dtype);

// The shapes of the flattened outputs. Type attrs are needed only where shapes depend on them.
// Throws InvalidInput if no inputs of these shapes can be right, and NoKernel for an unknown op.
std::vector<PartialShape> InferShapes(const OpNode& node, const std::vector<PartialInput>& inputs);

}  // namespace opcompat
