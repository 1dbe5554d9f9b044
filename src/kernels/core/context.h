#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/call.h"
#include "kernels/core/dims.h"

namespace opcompat::kernels {

using Shapes = std::vector<MaybeShape>;
using Tensors = std::vector<Tensor>;

// What a shape function sees. Inputs are numbered with lists flattened. Each method that names a
// rank throws InvalidInput if the input is known to have another.
class ShapeContext {
 public:
  ShapeContext(const OpNode& node, const std::vector<PartialInput>& inputs);

  const OpNode& node() const { return *node_; }
  int input_count() const { return static_cast<int>(inputs_->size()); }
  const MaybeShape& shape(int input) const { return (*inputs_)[input].shape.dims; }
  // Null unless the input is a constant.
  const Tensor* value(int input) const { return (*inputs_)[input].value; }
  // "input 'perm'".
  std::string Name(int input) const;

  Shape WithRank(int input, int rank) const;
  MaybeShape WithRankAtLeast(int input, int rank) const;
  MaybeShape WithRankAtMost(int input, int rank) const;
  // `shape`, whose rank must be the length of the input: a vector, or with `pairs` an [n, 2]
  // matrix.
  MaybeShape WithOneEntryAnAxis(int input, const MaybeShape& shape, bool pairs = false) const;

  // The elements of an integer input, if it is a constant.
  std::optional<Indices> Constant(int input) const;
  std::optional<std::int64_t> ScalarConstant(int input) const;
  std::optional<Indices> VectorConstant(int input) const;
  // A scalar, or a vector of one element.
  std::optional<std::int64_t> SingleConstant(int input) const;
  // A vector of sizes.
  MaybeShape ShapeConstant(int input) const;

 private:
  [[noreturn]] void RefuseRank(int input, std::string_view bound, int rank) const;

  const OpNode* node_;
  const std::vector<PartialInput>* inputs_;
  std::vector<const pb::ArgDef*> args_;
};

// What a kernel sees, once the op's shape function has accepted the inputs.
struct KernelContext {
  const OpNode& node;
  const Tensors& inputs;
  // Fully known, unless they depend on the data.
  Shapes output_shapes;
  std::vector<pb::DataType> output_dtypes;

  const Shape& shape(int output = 0) const { return output_shapes[output].value(); }
  pb::DataType dtype(int output = 0) const { return output_dtypes[output]; }
};

// A string attr, which is the first of `known` if the op lacks it. Any other value is a fork's own,
// and throws NoKernel.
std::string Choice(const OpNode& node, std::string_view attr,
                   std::initializer_list<std::string_view> known);

// The shape functions of elementwise ops.
Shapes ShapeOfFirstInput(const ShapeContext& context);
Shapes ShapeOfEqualInputs(const ShapeContext& context);
Shapes ShapeOfBroadcastInputs(const ShapeContext& context);
// Each input is a scalar, or has the shape of the others that are not.
Shapes ShapeOfEqualOrScalarInputs(const ShapeContext& context);

// For an op whose one output is a scalar, whatever its inputs.
Shapes ShapeOfScalar(const ShapeContext& context);

// For an op that takes a tensor and the axes to reduce, and has the attr `keep_dims`.
Shapes ShapeOfAxisReduction(const ShapeContext& context);

}  // namespace opcompat::kernels
