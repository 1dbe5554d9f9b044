#include <map>

#include "kernels/op_family.h"
#include "kernels/ops/search/comparing.h"

namespace opcompat::kernels {
namespace {

// The hypothesis is the sparse tensor in inputs 0 to 2, and the truth is the one in inputs 3 to 5.
Shapes ShapeOfEditDistance(const ShapeContext& context) {
  Int rank = kUnknownSize;
  for (const int first : {0, 3}) {
    const Shape indices = context.WithRank(first, 2);
    MergeSizes(indices[0], context.WithRank(first + 1, 1)[0],
               "the numbers of indices and of values");
    for (const Int given : {indices[1], context.WithRank(first + 2, 1)[0]})
      rank = MergeSizes(rank, given, "the ranks of the sparse tensors");
  }
  if (!IsKnown(rank)) return {std::nullopt};
  MaybeShape shape = UnknownDims(AtLeast(rank, 2, "the rank of the sparse tensors") - 1);
  const std::optional<Indices> hypothesis = context.Constant(2), truth = context.Constant(5);
  for (Int axis = 0; hypothesis && truth && axis < rank - 1; ++axis)
    (*shape)[axis] =
        std::max(AtLeast((*hypothesis)[axis], 0, "a size"), AtLeast((*truth)[axis], 0, "a size"));
  return {shape};
}

// The symbols of each sequence, by the offset of its result.
std::vector<Indices> SymbolSequences(const Tensor& tuples, const Indices& symbols,
                                     const Shape& shape) {
  const Indices indices = IndicesIn(tuples);
  std::vector<Indices> sequences(NumElements(shape));
  for (std::size_t i = 0; i < symbols.size(); ++i) {
    Int offset = 0;
    for (std::size_t axis = 0; axis < shape.size(); ++axis)
      offset =
          offset * shape[axis] + CheckIndex(indices[i * (shape.size() + 1) + axis], shape[axis]);
    sequences[offset].push_back(symbols[i]);
  }
  return sequences;
}

// Fills the table of distances between prefixes, a row at a time.
Int Levenshtein(const Indices& a, const Indices& b) {
  Indices row = Sequence(std::ssize(b) + 1);
  for (const Int symbol : a) {
    Int diagonal = row[0]++;
    for (std::size_t j = 0; j < b.size(); ++j)
      diagonal = std::exchange(
          row[j + 1], std::min({row[j] + 1, row[j + 1] + 1, diagonal + (symbol == b[j] ? 0 : 1)}));
  }
  return row.back();
}

Tensors RunEditDistance(const KernelContext& context) {
  const Tensors& inputs = context.inputs;
  const Indices symbols = FirstEqualOffsets(EndToEnd({&inputs[1], &inputs[4]}));
  const auto hypotheses =
      SymbolSequences(inputs[0], Head(symbols, inputs[1].size()), context.shape());
  const auto truths = SymbolSequences(inputs[3], Tail(symbols, inputs[1].size()), context.shape());
  const bool normalizes = context.node.Bool("normalize", true);
  Array<double> distances(std::ssize(truths));
  for (Int i = 0; i < distances.size(); ++i) {
    distances[i] = static_cast<double>(Levenshtein(hypotheses[i], truths[i]));
    if (normalizes && distances[i] > 0) distances[i] /= static_cast<double>(truths[i].size());
  }
  return {Store(distances, context.dtype(), context.shape())};
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

using Word = std::vector<Element>;

// The sequences of the sparse tensor whose indices are input `first`, by their leading indices.
std::map<Index, Word> WordsOf(const Call& call, std::size_t first) {
  const Array &indices = call[first], &values = call[first + 1];
  const Shape shape = IntegerVector(call[first + 2]);
  Require(shape.size() >= 2 && values.rank() == 1 &&
              indices.shape == Shape{values.shape[0], std::ssize(shape)},
          "the parts of a sparse tensor do not fit");
  RequireNoneComparesAsZero(values);
  const std::vector<Index> rows = IndexRows(indices, shape);
  std::map<Index, Word> words;
  for (std::size_t n = 0; n < rows.size(); ++n) {
    if (!IsInside(rows[n], shape) || (n > 0 && rows[n] <= rows[n - 1]))
      throw UnspecifiedCall("an index is out of range or out of order");
    words[Part(rows[n], 0, std::ssize(shape) - 1)].push_back(values.elements[n]);
  }
  return words;
}

// Allows one more edit at a time, and follows how far into `a` that gets for each difference
// between the lengths of the two prefixes (Ukkonen's method).
std::int64_t FewestEdits(const Word& a, const Word& b) {
  const std::int64_t a_size = std::ssize(a), b_size = std::ssize(b);
  std::map<std::int64_t, std::int64_t> reach{{0, 0}};
  for (std::int64_t edits = 0;; ++edits) {
    std::map<std::int64_t, std::int64_t> next;
    const auto offer = [&](std::int64_t in_a, std::int64_t in_b) {
      if (in_a <= a_size && in_b <= b_size) next[in_b - in_a] = std::max(next[in_b - in_a], in_a);
    };
    for (const auto& [lead, start] : reach) {
      const auto ends = std::mismatch(a.begin() + start, a.end(), b.begin() + (start + lead),
                                      b.end(), AreEqualValues);
      const std::int64_t in_a = ends.first - a.begin(), in_b = in_a + lead;
      if (in_a == a_size && in_b == b_size) return edits;
      offer(in_a + 1, in_b);
      offer(in_a, in_b + 1);
      offer(in_a + 1, in_b + 1);
    }
    reach = std::move(next);
  }
}

Array EditDistance(const Call& call) {
  std::map<Index, Word> hypotheses = WordsOf(call, 0), truths = WordsOf(call, 3);
  Require(call[2].shape == call[5].shape, "the ranks differ");
  Shape shape = Integers(call[2]);
  std::ranges::transform(shape, Integers(call[5]), shape.begin(), std::ranges::max);
  shape.pop_back();
  return Build(pb::DT_FLOAT, shape, [&](const Index& index) {
    const Word& truth = truths[index];
    const auto edits = static_cast<Real>(FewestEdits(hypotheses[index], truth));
    if (edits == 0 || !call.node.Bool("normalize", true)) return Exactly(edits);
    return Element{.value = edits / static_cast<Real>(truth.size()),
                   .bound = Bound::kCorrectlyRounded};
  });
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

// The indices and the shape of a sparse tensor whose sequences have these lengths, in row-major
// order.
std::pair<Input, Input> SequenceLayout(const Shape& batch, const Shape& lengths) {
  std::vector<judge::Number> indices;
  judge::ForEachIndex(batch, [&](const judge::Index& index) {
    for (std::int64_t at = 0; at < lengths[judge::OffsetOf(index, batch)]; ++at) {
      indices.insert(indices.end(), index.begin(), index.end());
      indices.emplace_back(at);
    }
  });
  const Shape shape = judge::Joined(batch, {std::ranges::max(lengths)});
  return {Values({std::ssize(indices) / std::ssize(shape), std::ssize(shape)}, indices),
          SizesInput(shape)};
}

void EditDistanceCases(CaseSet& cases) {
  const auto add = [&](const std::pair<Input, Input>& hypothesis,
                       const std::pair<Input, Input>& truth) {
    const Shape given{hypothesis.first.shape[0]}, wanted{truth.first.shape[0]};
    for (const bool normalizes : {true, false}) {
      cases.Add(
          {hypothesis.first,
           normalizes ? Data(given, Fill::kWhole) : ComparableEdges(cases, given, WithNan::kYes),
           hypothesis.second, truth.first,
           normalizes ? Data(wanted, Fill::kWhole) : ComparableEdges(cases, wanted, WithNan::kYes),
           truth.second},
          {{"normalize", normalizes}});
    }
  };
  add(SequenceLayout({3}, {5, 19, 1}), SequenceLayout({3}, {7, 17, 1}));
  add(SequenceLayout({2, 3}, {0, 3, 0, 2, 4, 1}), SequenceLayout({2, 3}, {2, 0, 0, 3, 4, 0}));
  add(SequenceLayout({2}, {3, 2}), SequenceLayout({4}, {3, 0, 0, 2}));
  add(SequenceLayout({2}, {0, 0}), SequenceLayout({2}, {0, 1}));
  add(SequenceLayout({2}, {0, 0}), SequenceLayout({2}, {0, 0}));
  add(SequenceLayout({2}, {1, 1}), SequenceLayout({2, 1}, {1, 1}));
  // A common start and end, a shifted middle, and zeros that are equal although their bits differ.
  const auto [indices, shape] = SequenceLayout({1}, {7});
  cases.Add({indices, Vector({1, 0, 2, 3, 4, 5, 1}), shape, indices,
             Vector({1, -0.0L, 3, 4, 5, 2, 1}), shape});
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs EditDistanceOps() {
  return {
      {"EditDistance", Takes(kIndices, kData, kIndices, kIndices, kData, kIndices).Gives(kFloating),
       kAnyValue, ShapeOfEditDistance, RunEditDistance, inputs::EditDistanceCases,
       Judged(judge::EditDistance)},
  };
}

}  // namespace opcompat::kernels
