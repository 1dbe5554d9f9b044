#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "kernels/shapes/rule_context.h"

// The shapes of ops as a graph needs them. A kernel's shape function says what a run accepts and
// gives. TensorFlow's import checks less and infers less, and these records say how much.
namespace opcompat::kernels {

// Outputs that it leaves out are unknown. It throws InvalidInput for inputs that it refuses.
using RuleFunction = Shapes (*)(const RuleContext&);

// The inputs must fit the signature, and then pass the function. The outputs come from the
// signature if it has an arrow, and otherwise from the function.
struct ShapeRule {
  std::string_view signature{};
  RuleFunction function = nullptr;
};

struct ShapeRecord {
  // The names of the ops, with spaces between them.
  std::string_view ops;
  // It must refuse nothing that the import accepts, and infer nothing that the import does not.
  ShapeRule import;
  // It must refuse nothing that TensorFlow's kernel accepts. The default is the shape function of
  // our kernel. An op with neither gives the outputs of `import`, and is never known to fail.
  std::optional<ShapeRule> run{};
};

using ShapeRecords = std::vector<ShapeRecord>;

// For an op whose import and kernel check and infer the same.
inline ShapeRecord InBothStages(std::string_view ops, ShapeRule rule) { return {ops, rule, rule}; }

// The import makes all the checks of the kernel's shape function, and infers as much.
Shapes LikeKernel(const RuleContext& context);

// The same, but only if the first input's rank is known and the given inputs are constants.
template <int... kInputs>
Shapes LikeKernelGiven(const RuleContext& context) {
  const bool is_known = context.shape(0) && ((context.value(kInputs) != nullptr) && ...);
  return is_known ? LikeKernel(context) : Shapes{};
}

// The outputs of the kernel's shape function, without its checks.
Shapes OutputsOfKernel(const RuleContext& context);

// As BroadcastShapes, except that an unknown size does not follow a 0.
MaybeShape BroadcastAtImport(const MaybeShape& a, const MaybeShape& b);

// Each of these is defined by the file of records with that name.
ShapeRecords ArrayShapes();
ShapeRecords ControlShapes();
ShapeRecords ImageShapes();
ShapeRecords IndexingShapes();
ShapeRecords InputShapes();
ShapeRecords LinalgShapes();
ShapeRecords MathShapes();
ShapeRecords NetworkShapes();
ShapeRecords SparseShapes();
ShapeRecords StateShapes();

}  // namespace opcompat::kernels
