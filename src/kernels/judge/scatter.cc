#include "kernels/judge/scatter.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "kernels/judge/arithmetic.h"
#include "kernels/judge/slices.h"

namespace opcompat::judge {
namespace {

// Any one of the updates may be the last.
Element AnyUpdate(const Updates& updates) {
  // Choices nest, so a long list of them would exhaust the stack.
  constexpr std::size_t kMostChoices = 1024;
  if (updates.size() > kMostChoices) return Unspecified();
  Element result = *updates[0];
  for (std::size_t n = 1; n < updates.size(); ++n) result = Either(*updates[n], std::move(result));
  return result;
}

Element AppendedInAnyOrder(const Element& old, Updates updates) {
  constexpr std::size_t kMostPermuted = 5;
  if (updates.size() > kMostPermuted) return Unspecified();
  std::optional<Element> choices;
  do {
    Element joined = old;
    for (const Element* update : updates) joined.text += update->text;
    choices = choices ? Either(*choices, joined) : joined;
  } while (std::next_permutation(updates.begin(), updates.end()));
  return *choices;
}

Element Accumulated(const Element& old, const Updates& updates, Real sign, pb::DataType dtype) {
  if (dtype == pb::DT_STRING) return AppendedInAnyOrder(old, updates);
  if (dtype == pb::DT_BOOL) {
    const auto is_set = [](const Element* element) { return element->real() != 0; };
    return Boolean(is_set(&old) || std::ranges::any_of(updates, is_set));
  }
  Summation total(dtype);
  total.Add(old.value);
  for (const Element* update : updates) total.Add(sign * update->value);
  Element sum = total.Sum();
  // A single addition is correctly rounded, unless it is so small that a flushed term shows.
  const FloatFormat* format = FloatFormatOf(dtype);
  const bool is_tiny = format != nullptr && dtype != pb::DT_HALF &&
                       sum.size * format->epsilon() < 4 * format->min_normal();
  if (updates.size() == 1 && !is_tiny) sum.roundings = 0;
  return sum;
}

}  // namespace

Element MergedElement(MergeRule rule, const Element& old, const Updates& updates,
                      pb::DataType dtype) {
  if (rule == MergeRule::kReplace) return AnyUpdate(updates);
  if (rule == MergeRule::kAdd || rule == MergeRule::kSubtract)
    return Accumulated(old, updates, rule == MergeRule::kAdd ? 1 : -1, dtype);
  Element result = old;
  for (const Element* update : updates)
    result = rule == MergeRule::kMax ? Larger(result, *update) : Smaller(result, *update);
  return result;
}

Array MergeElements(MergeRule rule, Array base, const Array& updates, const Index& offsets) {
  const pb::DataType dtype = base.dtype;
  const auto merge = [&](const Element& old, const Updates& own) {
    return MergedElement(rule, old, own, dtype);
  };
  return MergeElements(merge, std::move(base), updates, offsets);
}

Array MergeElements(const ElementMerger& merge, Array base, const Array& updates,
                    const Index& offsets) {
  std::vector<Updates> arrivals(base.elements.size());
  for (std::size_t n = 0; n < offsets.size(); ++n) {
    if (offsets[n] != kIgnoredOffset) arrivals[offsets[n]].push_back(&updates.elements[n]);
  }
  for (std::size_t offset = 0; offset < arrivals.size(); ++offset) {
    Element& element = base.elements[offset];
    if (!arrivals[offset].empty()) element = merge(element, arrivals[offset]);
  }
  return base;
}

TupleSelection SelectByTuples(const Call& call, const Array& indices, const Shape& shape) {
  const std::vector<Index> tuples = IndexRows(indices, shape);
  const bool ignores = call.node.String("bad_indices_policy", "") == "IGNORE";
  const Shape indexed = Part(shape, 0, indices.shape.back());
  const Shape slice = From(shape, indices.shape.back());
  const std::int64_t width = NumElements(slice);
  TupleSelection selection{Joined(Part(indices.shape, 0, indices.rank() - 1), slice)};
  selection.offsets.reserve(NumElements(selection.shape));
  for (const Index& tuple : tuples) {
    const bool is_inside = IsInside(tuple, indexed);
    Require(is_inside || ignores, "an index is out of range");
    const auto row = is_inside ? static_cast<std::int64_t>(OffsetOf(tuple, indexed)) : 0;
    for (std::int64_t column = 0; column < width; ++column)
      selection.offsets.push_back(is_inside ? row * width + column : kIgnoredOffset);
  }
  return selection;
}

}  // namespace opcompat::judge
