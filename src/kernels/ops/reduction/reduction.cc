#include "kernels/ops/reduction/reduction.h"

#include "kernels/core/rows.h"

namespace opcompat::kernels {

Shapes ShapeOfAxisReduction(const ShapeContext& context) {
  const MaybeShape& input = context.shape(0);
  const MaybeShape axes_shape = context.WithRankAtMost(1, 1);
  const bool keep_dims = context.node().Bool("keep_dims", false);
  if (!input) return {std::nullopt};
  const std::int64_t count = axes_shape ? ProductOf(*axes_shape) : kUnknownSize;
  const std::optional<Indices> axes = count == 0 ? Indices{} : context.Constant(1);
  if (!axes) {
    if (count > RankOf(*input)) {
      throw InvalidInput("shape {} does not have {} axes to reduce", Describe(input), count);
    }
    if (keep_dims) return {UnknownDims(RankOf(*input))};
    return {UnknownDims(IsKnown(count) ? RankOf(*input) - count : kUnknownSize)};
  }
  const std::vector<bool> reduced = MarkAxes(*axes, RankOf(*input));
  Shape shape;
  for (int axis = 0; axis < RankOf(*input); ++axis) {
    if (!reduced[axis] || keep_dims) shape.push_back(reduced[axis] ? 1 : (*input)[axis]);
  }
  return {shape};
}

Tensor RowMinima(const Tensor& rows) { return RowExtremes(rows, Extreme::kLeast); }

Tensor RowMaxima(const Tensor& rows) { return RowExtremes(rows, Extreme::kGreatest); }

Tensor FullRowMeans(const Tensor& rows) {
  return RowMeans(rows, Indices(rows.shape[0], rows.shape[1]));
}

}  // namespace opcompat::kernels
