#include "kernels/shapes/shape_record.h"

#include <algorithm>

namespace opcompat::kernels {
namespace {

bool IsPartlyKnown(const PartialInput& input) { return !IsFullyKnown(input.shape.dims); }

}  // namespace

Shapes LikeKernel(const RuleContext& context) {
  Shapes outputs = context.AsKernel();
  // A kernel's function can deduce that an output is empty from sizes that the import leaves open.
  if (std::ranges::none_of(context.partial_inputs(), IsPartlyKnown)) return outputs;
  for (MaybeShape& output : outputs) {
    if (output) std::ranges::replace(*output, 0, kUnknownSize);
  }
  return outputs;
}

Shapes OutputsOfKernel(const RuleContext& context) {
  try {
    return LikeKernel(context);
  } catch (const InvalidInput&) {
    return {};
  }
}

MaybeShape BroadcastAtImport(const MaybeShape& a, const MaybeShape& b) {
  MaybeShape shape = BroadcastShapes(a, b);
  if (shape && !(IsFullyKnown(a) && IsFullyKnown(b))) std::ranges::replace(*shape, 0, kUnknownSize);
  return shape;
}

}  // namespace opcompat::kernels
