#include <algorithm>
#include <bit>
#include <numeric>

#include "verify/judge/definitions.h"

// Ops that cut tensors apart or join them.
namespace opcompat::judge {
namespace {

// `shape` elements along each axis, from `begin` in steps of `strides`.
Array Cut(const Array& input, const Index& begin, const Index& strides, const Shape& shape) {
  return Build(input.dtype, shape, [&](Index index) {
    for (std::size_t axis = 0; axis < index.size(); ++axis) {
      index[axis] = begin[axis] + index[axis] * strides[axis];
    }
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

Arrays Pieces(const Array& input, std::int64_t axis, const Index& sizes) {
  Require(std::accumulate(sizes.begin(), sizes.end(), std::int64_t{0}) == input.shape[axis] &&
              std::ranges::none_of(sizes, [](std::int64_t size) { return size < 0; }),
          "the pieces do not add up to the whole");
  Arrays pieces;
  Index begin(input.rank());
  for (const std::int64_t size : sizes) {
    pieces.push_back(Cut(input, begin, Index(input.rank(), 1), Replaced(input.shape, axis, size)));
    begin[axis] += size;
  }
  return pieces;
}

Arrays SplitEvenly(const Call& call) {
  const std::int64_t axis = Axis(IntegerScalar(call[0]), call[1].rank());
  const std::int64_t count = call.node.Int("num_split");
  Require(count > 0, "there must be a piece");
  return Pieces(call[1], axis, Index(count, call[1].shape[axis] / count));
}

Arrays SplitBySizes(const Call& call) {
  const std::int64_t axis = Axis(IntegerScalar(call[2]), call[0].rank());
  Index sizes = IntegerVector(call[1]);
  Require(std::ssize(sizes) == call.node.Int("num_split"), "each piece needs a size");
  if (const auto rest = std::ranges::find(sizes, -1); rest != sizes.end()) {
    *rest = call[0].shape[axis] - std::accumulate(sizes.begin(), sizes.end(), std::int64_t{1});
  }
  return Pieces(call[0], axis, sizes);
}

Arrays Unpack(const Call& call) {
  const std::int64_t axis = Axis(call.node.Int("axis", 0), call[0].rank());
  Arrays pieces = Pieces(call[0], axis, Index(call.node.Int("num"), 1));
  for (Array& piece : pieces) piece.shape = Erased(piece.shape, axis);
  return pieces;
}

Array Pack(const Call& call) {
  const std::int64_t axis = Axis(call.node.Int("axis", 0), call[0].rank() + 1);
  for (const Array& input : call.inputs) Require(input.shape == call[0].shape, "shapes differ");
  return Build(call[0].dtype, Inserted(call[0].shape, axis, std::ssize(call.inputs)),
               [&](const Index& index) { return call[index[axis]].At(Erased(index, axis)); });
}

Array Concat(const Call& call) {
  const std::size_t count = call.inputs.size() - 1;
  const std::int64_t axis = Axis(IntegerScalar(call[count]), call[0].rank());
  Shape shape = Replaced(call[0].shape, axis, 0);
  for (std::size_t input = 0; input < count; ++input) {
    Require(call[input].rank() == call[0].rank() &&
                Erased(call[input].shape, axis) == Erased(shape, axis),
            "the other dimensions differ");
    shape[axis] += call[input].shape[axis];
  }
  return Build(call[0].dtype, shape, [&](Index index) {
    std::size_t input = 0;
    while (index[axis] >= call[input].shape[axis]) index[axis] -= call[input++].shape[axis];
    return call[input].At(index);
  });
}

}  // namespace

void DefineSlicingOps(Definitions& ops) {
  ops["Slice"] = Single(Slice);
  ops["StridedSlice"] = Single(StridedSlice);
  ops["Split"] = SplitEvenly;
  ops["SplitV"] = SplitBySizes;
  ops["Unpack"] = Unpack;
  ops["Pack"] = Single(Pack);
  ops["ConcatV2"] = Single(Concat);
}

}  // namespace opcompat::judge
