#include <set>

#include "kernels/op_family.h"
#include "kernels/ops/search/comparing.h"

namespace opcompat::kernels {
namespace {

// The first `count` values along `axis` in sorted order, and their positions. NaN is the greatest,
// and ties keep their order.
Tensors SortedPrefix(const Tensor& input, int axis, Int count, bool is_descending,
                     pb::DataType index_dtype) {
  const Array<Wide> values = Load<Wide>(input);
  const auto precedes = [&](Int a, Int b) {
    if (!is_descending) std::swap(a, b);
    return !std::isnan(values[b]) && (std::isnan(values[a]) || values[a] > values[b]);
  };
  const Shape shape = WithAxis(WithoutAxis(input.shape, axis), axis, count);
  const Int length = input.shape[axis], step = ProductOf(Tail(shape, axis + 1));
  Indices offsets(NumElements(shape)), positions(offsets.size());
  for (Int line = 0; line * count < std::ssize(offsets); ++line) {
    const Int outer = line / step, inner = line % step;
    Indices sorted = Sequence(length, outer * length * step + inner, step);
    std::stable_sort(sorted.begin(), sorted.end(), precedes);
    for (Int i = 0; i < count; ++i) {
      const Int place = (outer * count + i) * step + inner;
      offsets[place] = sorted[i];
      positions[place] = sorted[i] / step % length;
    }
  }
  return {Take(input, offsets, shape), IndexTensor(index_dtype, shape, positions)};
}

MaybeShape ShapeOfPrefix(const ShapeContext& context, Int given_axis, std::optional<Int> k) {
  MaybeShape shape = context.WithRankAtLeast(0, 1);
  if (k) AtLeast(*k, 0, "k");
  if (shape) {
    Int& size = (*shape)[NormalizeAxis(given_axis, RankOf(*shape))];
    if (k && IsKnown(size)) AtLeast(size, *k, "the size of the sorted axis");
    size = k.value_or(kUnknownSize);
  }
  return shape;
}

Shapes ShapeOfTopK(const ShapeContext& context) {
  const std::optional<Int> k =
      context.input_count() > 1 ? context.ScalarConstant(1) : context.node().Int("k");
  return Shapes(2, ShapeOfPrefix(context, -1, k));
}

// Sorted even where the op allows any order.
Tensors RunTopK(const KernelContext& context) {
  const Tensor& input = context.inputs[0];
  return SortedPrefix(input, input.rank() - 1, context.shape().back(), true, context.dtype(1));
}

// Without aggregation, an implementation may give more than k results.
Shapes ShapeOfApproxTopK(const ShapeContext& context) {
  const OpNode& node = context.node();
  const float recall = node.Float("recall_target");
  if (!(recall > 0 && recall <= 1))
    throw InvalidInput("attr 'recall_target' must be in (0, 1], not {}", recall);
  const Int axis = node.Int("reduction_dimension");
  const MaybeShape shape = ShapeOfPrefix(context, axis, node.Int("k"));
  return Shapes(
      2, node.Bool("aggregate_to_topk") ? shape : ShapeOfPrefix(context, axis, std::nullopt));
}

// The exact result meets every recall target.
Tensors RunApproxTopK(const KernelContext& context) {
  const Tensor& input = context.inputs[0];
  return SortedPrefix(input, NormalizeAxis(context.node.Int("reduction_dimension"), input.rank()),
                      context.node.Int("k"), context.node.Bool("is_max_k"), context.dtype(1));
}

Shapes ShapeOfNthElement(const ShapeContext& context) {
  std::optional<Int> count = context.ScalarConstant(1);
  if (count) count = AddSizes(AtLeast(*count, 0, context.Name(1)), 1);
  MaybeShape shape = ShapeOfPrefix(context, -1, count);
  if (shape) shape->pop_back();
  return {shape};
}

Tensors RunNthElement(const KernelContext& context) {
  const Int n = IndicesIn(context.inputs[1])[0];
  const int axis = RankOf(context.shape());
  const Tensor prefix = SortedPrefix(context.inputs[0], axis, n + 1,
                                     context.node.Bool("reverse", false), pb::DT_INT64)[0];
  return {Reshaped(TakeAlong(prefix, axis, {n}), context.shape())};
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

// What an op promises of the k best values along an axis.
struct TopRequest {
  std::int64_t axis = 0, k = 0;
  // 1 if the largest value is the best, and -1 if the smallest is.
  Real sign = 1;
  bool is_sorted = true;
  // Whether the earlier of two equal values comes first.
  bool is_stable = false;
  // The share of the best values that must be found.
  Real recall = 1;
};

TopRequest TopKRequest(const Call& call) {
  const std::int64_t k = IntegerScalar(call[1]);
  const bool is_sorted = call.node.Bool("sorted", true) || k == 1;
  return {.axis = Axis(-1, call[0].rank()), .k = k, .is_sorted = is_sorted, .is_stable = is_sorted};
}

TopRequest ApproxTopKRequest(const Call& call) {
  const TopRequest request{.axis = Axis(call.node.Int("reduction_dimension"), call[0].rank()),
                           .k = call.node.Int("k"),
                           .sign = call.node.Bool("is_max_k") ? 1.0L : -1.0L,
                           .is_sorted = false,
                           .recall = call.node.Float("recall_target")};
  Require(request.recall > 0 && request.recall <= 1, "the recall target is out of range");
  if (!call.node.Bool("aggregate_to_topk") && request.k < call[0].shape[request.axis])
    throw UnspecifiedCall("there may be more than k results");
  return request;
}

// The value as a kernel that flushes subnormals compares it.
Real SortKey(const Element& element, pb::DataType dtype) {
  return MayCompareAsZero(element.value, dtype) ? 0 : element.real();
}

// The keys along `axis` through `index`, times `sign`, from the largest down and without NaN.
std::vector<Real> KeysFromBest(const Array& input, Index index, std::int64_t axis, Real sign) {
  std::vector<Real> keys;
  for (index[axis] = 0; index[axis] < input.shape[axis]; ++index[axis]) {
    const Real key = sign * SortKey(input.At(index), input.dtype);
    if (!std::isnan(key)) keys.push_back(key);
  }
  std::ranges::sort(keys, std::greater());
  return keys;
}

bool HasOneRightOrder(const Array& input, const TopRequest& request) {
  return request.is_stable && std::ranges::all_of(input.elements, [&](const Element& element) {
           return SortKey(element, input.dtype) == element.real();
         });
}

template <TopRequest (*kRequestOf)(const Call&)>
Arrays BestValues(const Call& call) {
  const TopRequest request = kRequestOf(call);
  const Array& input = call[0];
  Require(request.k >= 0 && request.k <= input.shape[request.axis], "k is out of range");
  const Shape shape = Replaced(input.shape, request.axis, request.k);
  Arrays outputs{LeftToLaw(input.dtype, shape),
                 LeftToLaw(call.node.Type("index_type", pb::DT_INT32), shape)};
  if (!HasOneRightOrder(input, request)) return outputs;
  ForEachIndex(Replaced(shape, request.axis, 1), [&](Index place) {
    for (const std::int64_t position :
         Part(Ranking(input, place, request.axis, request.sign), 0, request.k)) {
      outputs[0].At(place) = input.At(Replaced(place, request.axis, position));
      outputs[1].At(place) = Position(position);
      ++place[request.axis];
    }
  });
  return outputs;
}

// The keys of the values that a kernel chose along one line, times the sign and without NaN.
std::vector<Real> ChosenKeys(const Array& input, const TopRequest& request, const Arrays& outputs,
                             Index place) {
  const std::int64_t axis = request.axis;
  std::vector<Real> keys;
  std::set<Real> positions;
  for (; place[axis] < request.k; ++place[axis]) {
    const Real position = outputs[1].At(place).real();
    if (position < 0 || position >= static_cast<Real>(input.shape[axis]) ||
        !positions.insert(position).second)
      throw LawBroken("index {} is repeated or out of range", position);
    const Real key =
        SortKey(input.At(Replaced(place, axis, static_cast<std::int64_t>(position))), input.dtype);
    const Real given = SortKey(outputs[0].At(place), input.dtype);
    if (given != key && !(std::isnan(given) && std::isnan(key)))
      throw LawBroken("value {:.6g} has index {}, where the input has {:.6g}", given, position,
                      key);
    if (!std::isnan(key)) keys.push_back(request.sign * key);
  }
  return keys;
}

// NaN may go anywhere in the order. The other values must be the best ones, in order.
template <TopRequest (*kRequestOf)(const Call&)>
void RequireBestValues(const Call& call, const Arrays& outputs) {
  const TopRequest request = kRequestOf(call);
  const Array& input = call[0];
  ForEachIndex(Replaced(input.shape, request.axis, 1), [&](const Index& line) {
    std::vector<Real> chosen = ChosenKeys(input, request, outputs, line);
    if (chosen.empty()) return;
    const auto rise = std::ranges::adjacent_find(chosen, std::less());
    if (request.is_sorted && rise != chosen.end())
      throw LawBroken("{:.6g} is sorted before {:.6g}", request.sign * rise[0],
                      request.sign * rise[1]);
    std::ranges::sort(chosen, std::greater());
    std::vector<Real> best = KeysFromBest(input, line, request.axis, request.sign), missed;
    best.resize(chosen.size());
    std::ranges::set_difference(best, chosen, std::back_inserter(missed), std::greater());
    const Real may_miss = std::ceil((1 - request.recall) * static_cast<Real>(best.size()));
    // An approximation keeps the best value of each part of the input, and so the best of all.
    if (static_cast<Real>(missed.size()) > may_miss || chosen[0] != best[0])
      throw LawBroken("{:.6g} is left out for {:.6g}", request.sign * missed[0],
                      request.sign * chosen.back());
  });
}

// Wherever the NaNs go in the order, they move the other values back by at most their count.
Array NthElement(const Call& call) {
  const Array& input = call[0];
  const std::int64_t axis = Axis(-1, input.rank()), n = IntegerScalar(call[1]);
  Require(n >= 0 && n < input.shape[axis], "n is out of range");
  RequireNoneComparesAsZero(input);
  const Real sign = call.node.Bool("reverse", false) ? 1 : -1;
  return Build(input.dtype, Erased(input.shape, axis), [&](const Index& row) {
    const std::vector<Real> keys = KeysFromBest(input, Inserted(row, axis, 0), axis, sign);
    const std::int64_t nans = input.shape[axis] - std::ssize(keys);
    if (nans == 0) return Element{sign * keys[n]};
    Element choices{kNan};
    for (std::int64_t at = std::max<std::int64_t>(n - nans, 0); at <= n && at < std::ssize(keys);
         ++at)
      choices = Either({sign * keys[at]}, choices);
    return choices;
  });
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

// Random values, of which about a third are NaN.
Input RowsWithNan(CaseSet& cases, std::int64_t rows, std::int64_t length) {
  std::vector<judge::Number> values(rows * length);
  for (judge::Number& value : values)
    value = cases.random().Whole(0, 2) == 0 ? judge::kNan : cases.random().Between(-4, 4);
  return Values({rows, length}, std::move(values));
}

// Inputs and a k for each. Kernels have paths of their own for a k of 1 and for the whole row.
std::vector<std::pair<Input, int>> RowsToSort(CaseSet& cases) {
  std::vector<std::pair<Input, int>> rows{{Data({kShort}, Fill::kDistinct), 5},
                                          {Data({2, 9}, Fill::kWide), 9},
                                          {Data({2, 2, 3}), 1},
                                          {Data({0, 3}), 2},
                                          {Data({3}), 4}};
  for (const int k : {1, 4, 19}) {
    rows.emplace_back(Data({3, 19}, Fill::kWhole), k);
    rows.emplace_back(ComparableEdges(cases, {4, 19}, WithNan::kNo), k);
    rows.emplace_back(RowsWithNan(cases, 6, 19), k);
  }
  rows.emplace_back(Constant({2, 3}, judge::kNan), 1);
  if (const judge::FloatFormat* format = judge::FloatFormatOf(cases.dtype())) {
    const judge::Real low = -format->max(), inf = judge::kInfinity;
    for (const int k : {1, 2})
      rows.emplace_back(Matrix(3, {-inf, low, -inf, -inf, -inf, -inf, -low, inf, inf}), k);
  }
  return rows;
}

void TopCases(CaseSet& cases) {
  for (const auto& [input, k] : RowsToSort(cases)) {
    for (const bool is_sorted : {true, false})
      cases.Add({input, Scalar(k)}, {{"sorted", is_sorted}});
  }
  cases.Add({EdgeData({kShort}), Scalar(19)});
  cases.Add({Data({2, 3}), Scalar(0)});
  cases.Add({Data({3}), Scalar(-1)});
}

void ApproxTopKCases(CaseSet& cases) {
  for (const auto& [input, k] : RowsToSort(cases))
    cases.Add({input}, {{"k", k}, {"recall_target", 1.0F}});
  cases.Add({Data({2, kLong})}, {{"k", 40}});
  cases.Add({Data({2, 3})}, {{"k", 0}});
  cases.Add({Data({2, 5})}, {{"k", 5}, {"aggregate_to_topk", false}});
  cases.Add({Data({2, 19})}, {{"k", 3}, {"recall_target", 1.0F}, {"is_max_k", false}});
  cases.Add({Data({2, 9, 3})}, {{"k", 4}, {"recall_target", 1.0F}, {"reduction_dimension", 1}});
  cases.Add({Data({5})}, {{"k", 2}, {"recall_target", 1.5F}});
}

void NthElementCases(CaseSet& cases) {
  for (const auto& [input, k] : RowsToSort(cases)) {
    for (const bool is_reversed : {false, true})
      cases.Add({input, Scalar(k - 1)}, {{"reverse", is_reversed}});
  }
  cases.Add({Data({3}), Scalar(-1)});
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs SortOps() {
  return {
      {"TopKV2", Takes(kData).MayTake(kIndices).Gives(kData, kIndices), kOrdered, ShapeOfTopK,
       RunTopK, inputs::TopCases,
       Judged(judge::BestValues<judge::TopKRequest>, judge::RequireBestValues<judge::TopKRequest>)},
      {"ApproxTopK", Takes(kData).Gives(kData, kIndices), kOrdered, ShapeOfApproxTopK,
       RunApproxTopK, inputs::ApproxTopKCases,
       ByLaw(judge::BestValues<judge::ApproxTopKRequest>,
             judge::RequireBestValues<judge::ApproxTopKRequest>)},
      {"NthElement", Takes(kData, kIndices).Gives(kData), kOrdered, ShapeOfNthElement,
       RunNthElement, inputs::NthElementCases, Judged(judge::NthElement)},
  };
}

}  // namespace opcompat::kernels
