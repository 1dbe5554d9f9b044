#include "kernels/core/context.h"

#include <algorithm>

#include "base/text.h"
#include "kernels/core/integers.h"

namespace opcompat::kernels {

ShapeContext::ShapeContext(const OpNode& node, const std::vector<PartialInput>& inputs)
    : node_(&node), inputs_(&inputs), args_(FlatInputArgs(node)) {}

std::string ShapeContext::Name(int input) const {
  return fmt::format("input '{}'", Printable(args_[input]->name()));
}

void ShapeContext::RefuseRank(int input, std::string_view bound, int rank) const {
  throw InvalidInput("{} must have rank {}{}, but its shape is {}", Name(input), rank, bound,
                     Describe(shape(input)));
}

Shape ShapeContext::WithRank(int input, int rank) const {
  if (shape(input) && RankOf(*shape(input)) != rank) RefuseRank(input, "", rank);
  return shape(input).value_or(Shape(rank, kUnknownSize));
}

MaybeShape ShapeContext::WithRankAtLeast(int input, int rank) const {
  if (shape(input) && RankOf(*shape(input)) < rank) RefuseRank(input, " or more", rank);
  return shape(input);
}

MaybeShape ShapeContext::WithRankAtMost(int input, int rank) const {
  if (shape(input) && RankOf(*shape(input)) > rank) RefuseRank(input, " or less", rank);
  return shape(input);
}

MaybeShape ShapeContext::WithOneEntryAnAxis(int input, const MaybeShape& shape, bool pairs) const {
  const Shape entries = WithRank(input, pairs ? 2 : 1);
  if (pairs && IsKnown(entries[1]) && entries[1] != 2) {
    throw InvalidInput("{} must have 2 columns, not {}", Name(input), entries[1]);
  }
  if (!shape) return UnknownDims(entries[0]);
  if (IsKnown(entries[0]) && entries[0] != RankOf(*shape)) {
    throw InvalidInput("{} must have an entry for each axis of {}, but has {}", Name(input),
                       Describe(shape), entries[0]);
  }
  return shape;
}

std::optional<Indices> ShapeContext::Constant(int input) const {
  if (value(input) == nullptr) return std::nullopt;
  if (!IsPlainInteger(value(input)->dtype)) {
    throw InvalidInput("{} must hold integers", Name(input));
  }
  return IndicesIn(*value(input));
}

std::optional<std::int64_t> ShapeContext::ScalarConstant(int input) const {
  WithRank(input, 0);
  return SingleConstant(input);
}

std::optional<Indices> ShapeContext::VectorConstant(int input) const {
  return WithRank(input, 1)[0] == 0 ? Indices{} : Constant(input);
}

std::optional<std::int64_t> ShapeContext::SingleConstant(int input) const {
  const std::int64_t count = ProductOf(WithRankAtMost(input, 1).value_or(Shape{}));
  if (IsKnown(count) && count != 1) {
    throw InvalidInput("{} must hold one value, not {}", Name(input), count);
  }
  const std::optional<Indices> values = Constant(input);
  return values ? std::optional(values->front()) : std::nullopt;
}

MaybeShape ShapeContext::ShapeConstant(int input) const {
  std::optional<Indices> sizes = VectorConstant(input);
  if (!sizes) return UnknownDims(WithRank(input, 1)[0]);
  if (const auto least = std::min_element(sizes->begin(), sizes->end()); least != sizes->end()) {
    AtLeast(*least, 0, "each size in " + Name(input));
  }
  return sizes;
}

std::string Choice(const OpNode& node, std::string_view attr,
                   std::initializer_list<std::string_view> known) {
  std::string value = node.String(attr, std::string(*known.begin()));
  if (std::find(known.begin(), known.end(), value) == known.end()) {
    throw NoKernel("the reference kernel does not know {} '{}'", attr, Printable(value));
  }
  return value;
}

Shapes ShapeOfFirstInput(const ShapeContext& context) { return {context.shape(0)}; }

Shapes ShapeOfEqualInputs(const ShapeContext& context) {
  MaybeShape shape;
  for (int i = 0; i < context.input_count(); ++i) {
    shape = MergeShapes(shape, context.shape(i), "the shapes of the inputs");
  }
  return {shape};
}

Shapes ShapeOfBroadcastInputs(const ShapeContext& context) {
  // Inputs of known rank must suit each other even if another's rank is unknown.
  MaybeShape shape = Shape{};
  bool has_rank = true;
  for (int i = 0; i < context.input_count(); ++i) {
    has_rank = has_rank && context.shape(i);
    if (context.shape(i)) shape = BroadcastShapes(shape, context.shape(i));
  }
  return {has_rank ? shape : std::nullopt};
}

Shapes ShapeOfEqualOrScalarInputs(const ShapeContext& context) {
  MaybeShape shape;
  bool are_scalars = true;
  for (int input = 0; input < context.input_count(); ++input) {
    if (context.shape(input) == Shape{}) continue;
    are_scalars = false;
    shape = MergeShapes(shape, context.shape(input), "the shapes that are not scalar");
  }
  return {are_scalars ? Shape{} : shape};
}

Shapes ShapeOfScalar(const ShapeContext& /*context*/) { return {Shape{}}; }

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

}  // namespace opcompat::kernels
