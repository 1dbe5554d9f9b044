#include <algorithm>
#include <bit>
#include <cstdint>
#include <numeric>
#include <vector>

#include "kernels/core/integers.h"
#include "kernels/core/take.h"
#include "kernels/op_family.h"
#include "kernels/ops/array/strided_slice.h"

namespace opcompat::kernels {
namespace {

// A `size` of -1 takes all that follows `begin`.
std::int64_t SliceSize(std::int64_t whole, std::optional<std::int64_t> begin,
                       std::optional<std::int64_t> size) {
  const std::int64_t start = AtLeast(begin.value_or(0), 0, "the start of a slice");
  const std::int64_t least =
      std::max<std::int64_t>(AtLeast(size.value_or(0), -1, "a slice's size"), 0);
  if (IsKnown(whole) && AddSizes(start, least) > whole) {
    throw InvalidInput("a slice of size {} from {} does not fit an axis of size {}", least, start,
                       whole);
  }
  if (size != -1) return size.value_or(kUnknownSize);
  return begin && IsKnown(whole) ? whole - start : kUnknownSize;
}

Shapes ShapeOfSlice(const ShapeContext& context) {
  MaybeShape shape = context.WithOneEntryAnAxis(1, context.WithOneEntryAnAxis(2, context.shape(0)));
  const std::optional<Indices> begins = context.VectorConstant(1);
  const std::optional<Indices> sizes = context.VectorConstant(2);
  for (std::size_t axis = 0; shape && axis < shape->size(); ++axis) {
    const auto at = [&](const std::optional<Indices>& values) {
      return values ? std::optional((*values)[axis]) : std::nullopt;
    };
    (*shape)[axis] = SliceSize((*shape)[axis], at(begins), at(sizes));
  }
  return {shape};
}

Tensors RunSlice(const KernelContext& context) {
  std::vector<Indices> grid;
  for (const std::int64_t begin : IndicesIn(context.inputs[1])) {
    grid.push_back(Sequence(context.shape()[grid.size()], begin));
  }
  return {TakeGrid(context.inputs[0], grid)};
}

Shapes ShapeOfReverse(const ShapeContext& context) {
  const std::optional<Indices> axes = context.VectorConstant(1);
  if (axes && context.shape(0)) MarkAxes(*axes, RankOf(*context.shape(0)));
  return {context.shape(0)};
}

Tensors RunReverse(const KernelContext& context) {
  const Tensor& input = context.inputs[0];
  std::vector<Indices> grid = AllIndices(input.shape);
  for (const std::int64_t axis : IndicesIn(context.inputs[1])) {
    Indices& indices = grid[NormalizeAxis(axis, input.rank())];
    std::reverse(indices.begin(), indices.end());
  }
  return {TakeGrid(input, grid)};
}

Shapes ShapeOfReverseSequence(const ShapeContext& context) {
  const std::int64_t sequence = AtLeast(context.node().Int("seq_dim"), 0, "attr 'seq_dim'");
  const std::int64_t batch = AtLeast(context.node().Int("batch_dim", 0), 0, "attr 'batch_dim'");
  const std::int64_t length_count = context.WithRank(1, 1)[0];
  MaybeShape shape = context.WithRankAtLeast(0, 2);
  if (!shape) return {shape};
  MarkAxes({sequence, batch}, RankOf(*shape));
  (*shape)[batch] =
      MergeSizes((*shape)[batch], length_count, "the numbers of sequences and of lengths");
  for (const std::int64_t length : context.VectorConstant(1).value_or(Indices{})) {
    AtLeast(length, 0, "a sequence's length");
    if (IsKnown((*shape)[sequence])) AtLeast((*shape)[sequence], length, "the size of seq_dim");
  }
  return {shape};
}

Tensors RunReverseSequence(const KernelContext& context) {
  const Tensor& input = context.inputs[0];
  const Indices lengths = IndicesIn(context.inputs[1]);
  const std::int64_t sequence = context.node.Int("seq_dim");
  const std::int64_t step = ProductOf(Tail(input.shape, sequence + 1));
  const std::int64_t batch_step =
      ProductOf(Tail(input.shape, context.node.Int("batch_dim", 0) + 1));
  Indices offsets = Sequence(input.size());
  for (std::int64_t& offset : offsets) {
    const std::int64_t length = lengths[offset / batch_step % std::ssize(lengths)];
    const std::int64_t position = offset / step % input.shape[sequence];
    if (position < length) offset += (length - 1 - 2 * position) * step;
  }
  return {Take(input, offsets, input.shape)};
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

Array Reverse(const Call& call) {
  const Array& input = call[0];
  std::vector<bool> is_reversed(input.rank());
  for (const std::int64_t given : IntegerVector(call[1])) {
    const std::int64_t axis = Axis(given, input.rank());
    Require(!is_reversed[axis], "an axis is named twice");
    is_reversed[axis] = true;
  }
  return Build(input.dtype, input.shape, [&](Index index) {
    for (std::size_t axis = 0; axis < index.size(); ++axis) {
      if (is_reversed[axis]) index[axis] = input.shape[axis] - 1 - index[axis];
    }
    return input.At(index);
  });
}

Array ReverseSequence(const Call& call) {
  const Array& input = call[0];
  const Index lengths = IntegerVector(call[1]);
  const std::int64_t along = call.node.Int("seq_dim"), batch = call.node.Int("batch_dim", 0);
  Require(along != batch && IsInside({along, batch}, Shape(2, input.rank())), "the axes are wrong");
  Require(std::ssize(lengths) == input.shape[batch], "each sequence needs a length");
  for (const std::int64_t length : lengths) {
    Require(length >= 0 && length <= input.shape[along], "a length is out of range");
  }
  return Build(input.dtype, input.shape, [&](Index index) {
    const std::int64_t length = lengths[index[batch]];
    if (index[along] < length) index[along] = length - 1 - index[along];
    return input.At(index);
  });
}

Array Slice(const Call& call) {
  const Array& input = call[0];
  const Index begin = IntegerVector(call[1]);
  Shape shape = IntegerVector(call[2]);
  Require(std::ssize(begin) == input.rank() && shape.size() == begin.size(), "the ranks differ");
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] == -1) shape[axis] = input.shape[axis] - begin[axis];
    Require(begin[axis] >= 0 && begin[axis] + shape[axis] <= input.shape[axis], "out of range");
  }
  return Cut(input, begin, Index(shape.size(), 1), shape);
}

// One axis of a strided slice, as Python's slices have it.
struct Run {
  std::int64_t first, stride, count;
};

Run RunOf(std::int64_t size, std::optional<std::int64_t> begin, std::optional<std::int64_t> end,
          std::int64_t stride) {
  const std::int64_t lowest = stride > 0 ? 0 : -1, highest = lowest + size;
  const auto place = [&](std::int64_t at) {
    return std::clamp(at < 0 ? at + size : at, lowest, highest);
  };
  const std::int64_t first = begin ? place(*begin) : stride > 0 ? lowest : highest;
  const std::int64_t last = end ? place(*end) : stride > 0 ? highest : lowest;
  const std::int64_t span = std::max<std::int64_t>(0, stride > 0 ? last - first : first - last);
  return {first, stride, (span + std::abs(stride) - 1) / std::abs(stride)};
}

Array StridedSlice(const Call& call) {
  const Array& input = call[0];
  const Index begin = IntegerVector(call[1]), end = IntegerVector(call[2]),
              strides = IntegerVector(call[3]);
  const std::int64_t count = std::ssize(begin);
  Require(end.size() == begin.size() && strides.size() == begin.size() && count < 32,
          "begin, end and strides differ in length");
  const auto mask = [&](const char* name) {
    return static_cast<std::uint64_t>(call.node.Int(name, 0)) & ((std::uint64_t{1} << count) - 1);
  };
  const auto has = [&](const char* name, std::int64_t at) { return (mask(name) >> at & 1) != 0; };
  Require(std::popcount(mask("ellipsis_mask")) <= 1, "there are two ellipses");
  const std::int64_t unnamed =
      input.rank() - count + std::popcount(mask("ellipsis_mask") | mask("new_axis_mask"));
  Require(unnamed >= 0, "there are more indices than dimensions");

  Index firsts, steps;
  Shape counts, shape;
  const auto take = [&](Run run, bool keeps_axis) {
    firsts.push_back(run.first);
    steps.push_back(run.stride);
    counts.push_back(run.count);
    if (keeps_axis) shape.push_back(run.count);
  };
  const auto next_size = [&] { return input.shape[counts.size()]; };
  for (std::int64_t at = 0; at < count; ++at) {
    if (has("ellipsis_mask", at)) {
      for (std::int64_t n = 0; n < unnamed; ++n) take({0, 1, next_size()}, true);
    } else if (has("new_axis_mask", at)) {
      shape.push_back(1);
    } else if (has("shrink_axis_mask", at)) {
      Require(strides[at] > 0, "a single index needs a positive stride");
      if (has("begin_mask", at)) throw UnspecifiedCall("a single index is masked");
      take({Axis(begin[at], next_size()), 1, 1}, false);
    } else {
      Require(strides[at] != 0, "a stride is zero");
      take(RunOf(next_size(), has("begin_mask", at) ? std::nullopt : std::optional(begin[at]),
                 has("end_mask", at) ? std::nullopt : std::optional(end[at]), strides[at]),
           true);
    }
  }
  while (std::ssize(counts) < input.rank()) take({0, 1, next_size()}, true);
  Array output = Cut(input, firsts, steps, counts);
  output.shape = shape;
  return output;
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

void StridedSliceCases(CaseSet& cases) {
  cases.Add({EdgeData({3, 19}), Vector({1, 0}), Vector({3, 19}), Vector({1, 2})});
  cases.Add({Data({6}), Vector({-100}), Vector({100}), Vector({4})});
  cases.Add({Data({6}), Vector({2}), Vector({2}), Vector({-1})}, {{"begin_mask", 1}});
  cases.Add({Data({3, 4}), Vector({-1, 1}), Vector({0, 0}), Vector({1, 1})},
            {{"end_mask", 2}, {"shrink_axis_mask", 1}});
  cases.Add({Data({2, 3, 4}), Vector({0, 0, 3}), Vector({0, 0, 0}), Vector({1, 1, -2})},
            {{"ellipsis_mask", 1}, {"new_axis_mask", 2}});
  // Any of the first five bits of any mask changes this one.
  cases.Add({Data({3, 3, 3, 3, 3}), Vector({1, 1, 1, 1, 1}), Vector({2, 2, 2, 2, 2}),
             Vector({1, 1, 1, 1, 1})});
  cases.Add({Data({4}), Vector({3}), Vector({1}), Vector({1})});
  cases.Add({Data({4}), Vector({0}), Vector({4}), Vector({0})});
}

void SliceCases(CaseSet& cases) {
  cases.Add({EdgeData({3, 19}), Vector({1, 1}), Vector({2, 17})});
  cases.Add({Data({5}), Vector({2}), Vector({-1})});
  cases.Add({Data({2, 3}), Vector({1, 3}), Vector({1, 0})});
  cases.Add({Data({3}), Vector({2}), Vector({2})});
}

void ReverseV2Cases(CaseSet& cases) {
  cases.Add({EdgeData({19}), Vector({0})});
  cases.Add({Data({2, 4, 3}), Vector({1})});
  cases.Add({Data({2, 3, 2}), Vector({0, -1})});
  cases.Add({Data({0, 2}), Vector({0})});
  cases.Add({Data({2, 3}), Vector({2})});
}

void ReverseSequenceCases(CaseSet& cases) {
  cases.Add({EdgeData({3, 4}), Vector({2, 4, 0})}, {{"seq_dim", 1}});
  cases.Add({Data({4, 2, 2}), Vector({3, 1})}, {{"seq_dim", 0}, {"batch_dim", 2}});
  cases.Add({Data({2, 3}), Vector({1, 4})}, {{"seq_dim", 1}});
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs SliceOps() {
  return {
      {"Slice", Takes(kData, kIndices, kIndices).Gives(kData), kAnyValue, ShapeOfSlice, RunSlice,
       inputs::SliceCases, Judged(judge::Slice)},
      {"StridedSlice", Takes(kData, kIndices, kIndices, kIndices).Gives(kData), kAnyValue,
       ShapeOfStridedSlice, RunStridedSlice, inputs::StridedSliceCases,
       Judged(judge::StridedSlice)},
      {"ReverseV2", Takes(kData, kIndices).Gives(kData), kAnyValue, ShapeOfReverse, RunReverse,
       inputs::ReverseV2Cases, Judged(judge::Reverse)},
      {"ReverseSequence", Takes(kData, kIndices).Gives(kData), kAnyValue, ShapeOfReverseSequence,
       RunReverseSequence, inputs::ReverseSequenceCases, Judged(judge::ReverseSequence)},
  };
}

}  // namespace opcompat::kernels
