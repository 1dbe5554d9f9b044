#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "base/text.h"
#include "kernels/core/arrays.h"
#include "kernels/core/integers.h"
#include "kernels/core/take.h"
#include "kernels/op_family.h"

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
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

Arrays TopK(const Call& call) {
  const Array& input = call[0];
  const std::int64_t axis = Axis(-1, input.rank()), k = IntegerScalar(call[1]);
  Require(k >= 0 && k <= input.shape[axis], "k is out of range");
  RequireComparable(input);
  const bool has_order = call.node.Bool("sorted", true) || k == 1;
  const Shape shape = Replaced(input.shape, axis, k);
  Arrays outputs{{input.dtype, shape}, {call.node.Type("index_type", pb::DT_INT32), shape}};
  ForEachIndex(Replaced(shape, axis, 1), [&](const Index& row) {
    for (const std::int64_t position : Part(Ranking(input, row, axis, 1), 0, k)) {
      outputs[0].elements.push_back(has_order ? input.At(Replaced(row, axis, position))
                                              : Unspecified());
      outputs[1].elements.push_back(has_order ? Position(position) : Unspecified());
    }
  });
  return outputs;
}

Arrays Unique(const Call& call) {
  const Array& input = call[0];
  Require(input.rank() == 1, "the input must be a vector");
  RequireComparable(input);
  Array values{input.dtype}, positions{call.node.Type("out_idx", pb::DT_INT32), input.shape};
  for (const Element& element : input.elements) {
    const auto seen = std::ranges::find_if(values.elements, [&](const Element& value) {
      return value.value == element.value && value.text == element.text;
    });
    positions.elements.push_back(Position(seen - values.elements.begin()));
    if (seen == values.elements.end()) values.elements.push_back(element);
  }
  values.shape = {std::ssize(values.elements)};
  return {values, positions};
}

Array Where(const Call& call) {
  const Array& input = call[0];
  RequireComparable(input);
  Array positions{pb::DT_INT64, {0, input.rank()}};
  ForEachIndex(input.shape, [&](const Index& index) {
    if (input.At(index).value == Number(0)) return;
    ++positions.shape[0];
    for (const std::int64_t position : index) positions.elements.push_back(Position(position));
  });
  return positions;
}

Array CheckNumerics(const Call& call) {
  for (const Element& element : call[0].elements) Require(IsFinite(element.value), "not finite");
  return call[0];
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

void TopCases(CaseSet& cases) {
  cases.Add({Data({67}, Fill::kDistinct), Scalar(5)});
  cases.Add({Data({2, 9}, Fill::kWide), Scalar(9)});
  cases.Add({Data({3, 9}, Fill::kWhole), Scalar(4)});
  cases.Add({Data({2, 2, 3}), Scalar(1)}, {{"sorted", false}});
  cases.Add({Data({2, 3}), Scalar(0)});
  cases.Add({Data({3}), Scalar(4)});
}

void UniqueCases(CaseSet& cases) {
  for (const Fill fill : {Fill::kWhole, Fill::kWide}) cases.Add({Data({19}, fill)});
  for (const Shape& shape : std::vector<Shape>{{0}, {1}, {2, 2}}) cases.Add({Data(shape)});
}

void WhereCases(CaseSet& cases) {
  for (const Shape& shape : std::vector<Shape>{{67}, {3, 4}, {2, 3, 2}, {0, 2}}) {
    cases.Add({Data(shape, Fill::kWhole)});
  }
}

void NumericsCases(CaseSet& cases) {
  for (const Input& input : {Data({67}, Fill::kWide), Data({}), Data({0}), Vector({1, judge::kNan}),
                             Vector({-judge::kInfinity})}) {
    cases.Add({input}, {{"message", "checked"}});
  }
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs SearchOps() {
  return {
      {"Where", Takes(kData).Gives(kIndices), kNumberOrBool, ShapeOfWhere, RunWhere,
       inputs::WhereCases, Judged(judge::Where)},
      {"Unique", Takes(kData).Gives(kData, kIndices), kAnyValue, ShapeOfUnique, RunUnique,
       inputs::UniqueCases, Judged(judge::Unique)},
      {"TopKV2", Takes(kData).MayTake(kIndices).Gives(kData, kIndices), kOrdered, ShapeOfTopK,
       RunTopK, inputs::TopCases, Judged(judge::TopK)},
      {"CheckNumerics", Takes(kData).Gives(kData), kAnyNumber, ShapeOfFirstInput, RunCheckNumerics,
       inputs::NumericsCases, Judged(judge::CheckNumerics)},
  };
}

}  // namespace opcompat::kernels
