#pragma once

#include <string_view>

#include "kernels/core/arrays.h"
#include "kernels/core/op_spec.h"
#include "kernels/core/take.h"
#include "kernels/inputs/common_cases.h"

// Makes a table row out of a formula: a lambda, with no captures, from flat Eigen arrays to an
// expression. Inputs are broadcast before it sees them.
namespace opcompat::kernels {

template <typename ComputeTypes, typename Formula>
Tensors RunUnary(const KernelContext& context) {
  const Tensor& x = context.inputs[0];
  return {Dispatch(ComputeTypes{}, x.dtype, [&]<typename T>(T) {
    return Store(Formula{}(Load<T>(x)), context.dtype(), x.shape);
  })};
}

template <typename ComputeTypes, typename Formula>
Tensors RunBinary(const KernelContext& context) {
  const Tensor x = Broadcast(context.inputs[0], context.shape());
  const Tensor y = Broadcast(context.inputs[1], context.shape());
  return {Dispatch(ComputeTypes{}, x.dtype, [&]<typename T>(T) {
    return Store(Formula{}(Load<T>(x), Load<T>(y)), context.dtype(), x.shape);
  })};
}

template <typename ComputeTypes, typename Formula>
OpSpec Unary(std::string_view name, const Domain& domain, Formula /*formula*/,
             ArgRole output = kData) {
  return {name,
          Takes(kData).Gives(output),
          domain,
          ShapeOfFirstInput,
          RunUnary<ComputeTypes, Formula>,
          inputs::UnaryCases};
}

template <typename ComputeTypes, typename Formula>
OpSpec Binary(std::string_view name, const Domain& domain, Formula /*formula*/,
              ShapeFunction infer = ShapeOfBroadcastInputs) {
  return {name,  Takes(kData, kData).Gives(kData), domain,
          infer, RunBinary<ComputeTypes, Formula>, inputs::BinaryCases};
}

// The formula that applies a function of scalars, where Eigen has no array form or a faulty one.
template <typename Function>
struct PerElement {
  PerElement() = default;
  explicit PerElement(Function /*function*/) {}

  template <typename T>
  auto operator()(const Array<T>& x) const {
    return x.unaryExpr(Function{});
  }
  template <typename T>
  auto operator()(const Array<T>& x, const Array<T>& y) const {
    return x.binaryExpr(y, Function{});
  }
};

}  // namespace opcompat::kernels
