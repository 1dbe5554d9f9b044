#pragma once

#include <string_view>
#include <vector>

#include "kernels/core/context.h"
#include "kernels/shapes/known_tensor.h"

namespace opcompat::kernels {

// The shape and value of each tensor, which is all that a kernel's shape function reads. An input
// of `node` that is a variable stands for the variable's value.
std::vector<PartialInput> KernelInputs(const OpNode& node, const KnownTensors& inputs);

// What a shape rule sees: all that a kernel's shape function does, and the rest of what is known.
class RuleContext : public ShapeContext {
 public:
  // `partial` is KernelInputs(node, inputs). `producer` is the graph's GraphDef version.
  RuleContext(const OpNode& node, const KnownTensors& inputs,
              const std::vector<PartialInput>& partial, int producer)
      : ShapeContext(node, partial), inputs_(&inputs), partial_(&partial), producer_(producer) {}

  const KnownTensors& inputs() const { return *inputs_; }
  const KnownTensor& input(int input) const { return (*inputs_)[input]; }
  const std::vector<PartialInput>& partial_inputs() const { return *partial_; }
  int producer() const { return producer_; }
  int output_count() const { return static_cast<int>(FlatOutputArgs(node()).size()); }

  // The shape that a vector of sizes describes. A size of -1 is unknown, and a lower one is
  // refused.
  MaybeShape SizesAt(int input) const;
  // The value of an integer input that must not be negative. Unknown unless it is a constant.
  std::int64_t SizeAt(int input) const;
  MaybeShape ShapeAttr(std::string_view name) const;
  Shapes ShapeListAttr(std::string_view name) const;

  // Runs the shape function of the op's kernel, on these inputs or on edited ones.
  Shapes AsKernel() const { return AsKernel(*partial_); }
  Shapes AsKernel(const std::vector<PartialInput>& inputs) const;

 private:
  const KnownTensors* inputs_;
  const std::vector<PartialInput>* partial_;
  int producer_;
};

}  // namespace opcompat::kernels
