#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "base/text.h"
#include "kernels/core/arrays.h"
#include "kernels/core/integers.h"
#include "kernels/core/take.h"
#include "kernels/ops/families.h"

// Ops that look at the values in order to pick some.
namespace opcompat::kernels {
namespace {

Shapes ShapeOfWhere(const ShapeContext& context) {
  return {Shape{kUnknownSize, context.shape(0) ? RankOf(*context.shape(0)) : kUnknownSize}};
}

Tensors RunWhere(const KernelContext& context) {
  const Tensor& input = context.inputs[0];
  const Array<bool> is_set = Load<Complex>(input) != Complex(0);
  const Shape shape{is_set.count(), input.rank()};
  Indices coordinates(NumElements(shape));
  auto next = coordinates.rbegin();
  for (Int i = is_set.size() - 1; i >= 0; --i) {
    if (!is_set[i]) continue;
    Int rest = i;
    for (int axis = input.rank() - 1; axis >= 0; --axis) {
      *next++ = rest % input.shape[axis];
      rest /= input.shape[axis];
    }
  }
  return {IndexTensor(context.dtype(), shape, coordinates)};
}

Shapes ShapeOfUnique(const ShapeContext& context) {
  return {Shape{kUnknownSize}, context.WithRank(0, 1)};
}

// `key_of` gives nothing for an element that equals no other, as NaN does.
template <typename Key, typename KeyOf>
Tensors UniqueBy(const KernelContext& context, const KeyOf& key_of) {
  const Tensor& x = context.inputs[0];
  std::map<Key, Int> seen;
  Indices firsts;
  Indices places(x.size());
  for (Int i = 0; i < std::ssize(places); ++i) {
    const std::optional<Key> key = key_of(i);
    places[i] = key ? seen.emplace(*key, std::ssize(firsts)).first->second : std::ssize(firsts);
    if (places[i] == std::ssize(firsts)) firsts.push_back(i);
  }
  return {Take(x, firsts, {std::ssize(firsts)}), IndexTensor(context.dtype(1), x.shape, places)};
}

Tensors RunUnique(const KernelContext& context) {
  const Tensor& x = context.inputs[0];
  if (x.dtype == pb::DT_STRING) {
    return UniqueBy<std::string_view>(context,
                                      [&](Int i) { return std::string_view(x.strings[i]); });
  }
  if (ComputesIn<Unsigned>(x.dtype)) {
    const Array<Unsigned> values = Load<Unsigned>(x);
    return UniqueBy<Unsigned>(context, [&](Int i) { return values[i]; });
  }
  const Array<Complex> values = Load<Complex>(x);
  return UniqueBy<std::pair<double, double>>(context, [&](Int i) {
    const Complex z = values[i];
    return Eigen::numext::isnan(z) ? std::nullopt : std::optional(std::pair(z.real(), z.imag()));
  });
}

Shapes ShapeOfTopK(const ShapeContext& context) {
  MaybeShape shape = context.WithRankAtLeast(0, 1);
  const std::optional<Int> k =
      context.input_count() > 1 ? context.ScalarConstant(1) : context.node().Int("k");
  if (k) AtLeast(*k, 0, "k");
  if (shape) {
    if (k && IsKnown(shape->back())) AtLeast(shape->back(), *k, "the last size");
    shape->back() = k.value_or(kUnknownSize);
  }
  return {shape, shape};
}

// Sorted even where the op allows any order. NaN is the greatest, and ties keep their order.
Tensors RunTopK(const KernelContext& context) {
  const Tensor& input = context.inputs[0];
  const Int length = input.shape.back();
  const Array<Wide> values = Load<Wide>(input);
  const auto precedes = [&](Int a, Int b) {
    return !std::isnan(values[b]) && (std::isnan(values[a]) || values[a] > values[b]);
  };
  Indices offsets;
  for (Int start = 0; start < values.size(); start += length) {
    Indices row = Sequence(length, start);
    std::stable_sort(row.begin(), row.end(), precedes);
    offsets.insert(offsets.end(), row.begin(), row.begin() + context.shape().back());
  }
  Indices columns = offsets;
  for (Int& column : columns) column %= length;
  return {Take(input, offsets, context.shape()),
          IndexTensor(context.dtype(1), context.shape(), columns)};
}

Tensors RunCheckNumerics(const KernelContext& context) {
  const Array<Complex> values = Load<Complex>(context.inputs[0]);
  if (!values.isFinite().all()) {
    throw InvalidInput("{}: the tensor holds {}", Printable(context.node.String("message", "")),
                       values.isNaN().any() ? "NaN" : "an infinity");
  }
  return {context.inputs[0]};
}

}  // namespace

OpSpecs SearchOps() {
  return {
      {"Where", Takes(kData).Gives(kIndices), kNumberOrBool, ShapeOfWhere, RunWhere},
      {"Unique", Takes(kData).Gives(kData, kIndices), kAnyValue, ShapeOfUnique, RunUnique},
      {"TopKV2", Takes(kData).MayTake(kIndices).Gives(kData, kIndices), kOrdered, ShapeOfTopK,
       RunTopK},
      {"CheckNumerics", Takes(kData).Gives(kData), kAnyNumber, ShapeOfFirstInput, RunCheckNumerics},
  };
}

}  // namespace opcompat::kernels
