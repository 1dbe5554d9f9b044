#include <map>

#include "kernels/op_family.h"
#include "kernels/ops/search/comparing.h"

namespace opcompat::kernels {
namespace {

// The distinct slices along an axis, the place of each slice among them, and for some ops how often
// each occurs. Without an axis, the input is a vector.
Shapes ShapeOfUnique(const ShapeContext& context) {
  const std::optional<Indices> axes =
      context.input_count() > 1 ? context.VectorConstant(1) : Indices{};
  if (axes && axes->size() > 1)
    throw InvalidInput("{} must hold at most one axis", context.Name(1));
  MaybeShape distinct =
      axes && axes->empty() ? context.WithRank(0, 1) : context.WithRankAtLeast(0, 1);
  Int length = kUnknownSize;
  if (distinct && axes) {
    length = std::exchange(
        (*distinct)[axes->empty() ? 0 : NormalizeAxis(axes->front(), RankOf(*distinct))],
        kUnknownSize);
  } else if (distinct) {
    distinct = UnknownDims(RankOf(*distinct));
  }
  Shapes shapes{distinct, Shape{length}};
  shapes.resize(context.node().op->output_arg_size(), Shape{kUnknownSize});
  return shapes;
}

Tensors RunUnique(const KernelContext& context) {
  const Tensor& x = context.inputs[0];
  const Indices axes = context.inputs.size() > 1 ? IndicesIn(context.inputs[1]) : Indices{};
  const int axis = axes.empty() ? 0 : NormalizeAxis(axes[0], x.rank());
  const Indices classes =
      FirstEqualOffsets(Transposed(x, WithAxis(WithoutAxis(Sequence(x.rank()), axis), 0, axis)));
  const Int width = ProductOf(WithoutAxis(x.shape, axis));
  std::map<Indices, Int> seen;
  Indices firsts, counts, places(x.shape[axis]);
  for (Int i = 0; i < std::ssize(places); ++i) {
    const auto slice = classes.begin() + i * width;
    places[i] = seen.emplace(Indices(slice, slice + width), std::ssize(firsts)).first->second;
    if (places[i] == std::ssize(firsts)) {
      firsts.push_back(i);
      counts.push_back(0);
    }
    ++counts[places[i]];
  }
  Tensors outputs{TakeAlong(x, axis, firsts),
                  IndexTensor(context.dtype(1), context.shape(1), places)};
  if (context.output_shapes.size() > 2)
    outputs.push_back(IndexTensor(context.dtype(2), {std::ssize(counts)}, counts));
  return outputs;
}

Shapes ShapeOfListDiff(const ShapeContext& context) {
  context.WithRank(0, 1);
  context.WithRank(1, 1);
  return Shapes(2, Shape{kUnknownSize});
}

Tensors RunListDiff(const KernelContext& context) {
  const Tensor &x = context.inputs[0], &removed = context.inputs[1];
  const Indices firsts = FirstEqualOffsets(EndToEnd({&removed, &x}));
  const Int start = removed.size();
  Indices kept = Sequence(x.size());
  std::erase_if(kept, [&](Int i) { return firsts[start + i] < start; });
  return {TakeAlong(x, 0, kept), IndexTensor(context.dtype(1), {std::ssize(kept)}, kept)};
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

Array IndexOutput(const Call& call, const Index& positions) {
  return ArrayOfIntegers(call.node.Type("out_idx", pb::DT_INT32), positions);
}

Definition Unique(bool has_counts) {
  return [=](const Call& call) {
    const Array& input = call[0];
    const Index axes = call.inputs.size() > 1 ? IntegerVector(call[1]) : Index{};
    Require(axes.empty() ? input.rank() == 1 : axes.size() == 1, "there must be one axis");
    const std::int64_t axis = Axis(axes.empty() ? 0 : axes[0], input.rank());
    RequireNoneComparesAsZero(input);
    std::vector<std::vector<Element>> slices(input.shape[axis]);
    ForEachIndex(input.shape,
                 [&](const Index& index) { slices[index[axis]].push_back(input.At(index)); });
    Index firsts, places;
    for (const std::vector<Element>& slice : slices) {
      const auto seen = std::ranges::find_if(firsts, [&](std::int64_t first) {
        return std::ranges::equal(slices[first], slice, AreEqualValues);
      });
      places.push_back(seen - firsts.begin());
      if (seen == firsts.end()) firsts.push_back(std::ssize(places) - 1);
    }
    Arrays outputs{Build(input.dtype, Replaced(input.shape, axis, std::ssize(firsts)),
                         [&](const Index& index) {
                           return input.At(Replaced(index, axis, firsts[index[axis]]));
                         }),
                   IndexOutput(call, places)};
    Index counts(firsts.size());
    for (std::int64_t place = 0; place < std::ssize(counts); ++place)
      counts[place] = std::ranges::count(places, place);
    if (has_counts) outputs.push_back(IndexOutput(call, counts));
    return outputs;
  };
}

Arrays ListDiff(const Call& call) {
  const Array &input = call[0], &removed = call[1];
  Require(input.rank() == 1 && removed.rank() == 1, "the inputs must be vectors");
  RequireNoneComparesAsZero(input);
  RequireNoneComparesAsZero(removed);
  Index kept;
  for (std::int64_t at = 0; at < input.shape[0]; ++at) {
    const auto is_it = [&](const Element& other) {
      return AreEqualValues(input.elements[at], other);
    };
    if (std::ranges::none_of(removed.elements, is_it)) kept.push_back(at);
  }
  return {Build(input.dtype, {std::ssize(kept)},
                [&](const Index& at) { return input.elements[kept[at[0]]]; }),
          IndexOutput(call, kept)};
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

// The two zeros are equal although their bits differ, and the NaNs differ although their bits are
// equal.
Input ZerosAndNans(const Shape& shape) {
  return Values(shape, {0, judge::kNan, -0.0L, judge::kNan, 0, 1, -0.0L, 1});
}

std::vector<Input> VectorsWithRepeats(CaseSet& cases) {
  return {Data({19}, Fill::kWhole), Data({19}, Fill::kWide),
          ComparableEdges(cases, {kShort}, WithNan::kYes), ZerosAndNans({8}),
          // A count that overflows 8 bits, and at which bfloat16 stalls.
          Data({300}, Fill::kOnes), Data({1}), Data({0}),
          // Not a vector, and so invalid.
          Data({2, 2})};
}

void UniqueCases(CaseSet& cases) {
  for (const Input& input : VectorsWithRepeats(cases)) cases.Add({input});
}

void UniqueAlongAxisCases(CaseSet& cases) {
  for (const Input& input : VectorsWithRepeats(cases)) cases.Add({input, Vector({})});
  cases.Add({Data({19}, Fill::kWhole), Vector({0})});
  cases.Add({Data({19, 2}, Fill::kWhole), Vector({0})});
  cases.Add({ComparableEdges(cases, {1, kShort}, WithNan::kYes), Vector({-1})});
  cases.Add({Values({2, 4, 2}, {1, 0, 0, 1, 1, 0, 1, 0, 1, 1, 0, 0, 1, 1, 0, 1}), Vector({1})});
  cases.Add({Strings({3, 2}, {"a", "bc", "ab", "c", "a", "bc"}), Vector({0})});
  cases.Add({ZerosAndNans({4, 2}), Vector({0})});
  cases.Add({ZerosAndNans({8}), Vector({0})});
  cases.Add({Data({0, 2}), Vector({0})});
  cases.Add({Data({2, 2}), Vector({2})});
  cases.Add({Data({2, 2}), Vector({0, 1})});
}

void ListDiffCases(CaseSet& cases) {
  cases.Add({Data({19}, Fill::kWhole), Data({3}, Fill::kWhole)});
  cases.Add({ComparableEdges(cases, {kShort}, WithNan::kYes),
             ComparableEdges(cases, {9}, WithNan::kYes)});
  cases.Add({ZerosAndNans({8}), Vector({judge::kNan, 0})});
  cases.Add({Data({3}), Data({0})});
  cases.Add({Data({0}), Data({3})});
  cases.Add({Data({2, 2}), Data({1})});
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs UniqueOps() {
  return {
      {"Unique", Takes(kData).Gives(kData, kIndices), kAnyValue, ShapeOfUnique, RunUnique,
       inputs::UniqueCases, Judged(judge::Unique(false))},
      {"UniqueV2", Takes(kData, kIndices).Gives(kData, kIndices), kAnyValue, ShapeOfUnique,
       RunUnique, inputs::UniqueAlongAxisCases, Judged(judge::Unique(false))},
      {"UniqueWithCounts", Takes(kData).Gives(kData, kIndices, kIndices), kAnyValue, ShapeOfUnique,
       RunUnique, inputs::UniqueCases, Judged(judge::Unique(true))},
      {"UniqueWithCountsV2", Takes(kData, kIndices).Gives(kData, kIndices, kIndices), kAnyValue,
       ShapeOfUnique, RunUnique, inputs::UniqueAlongAxisCases, Judged(judge::Unique(true))},
      {"ListDiff", Takes(kData, kData).Gives(kData, kIndices), kAnyValue, ShapeOfListDiff,
       RunListDiff, inputs::ListDiffCases, Judged(judge::ListDiff)},
  };
}

}  // namespace opcompat::kernels
