#include <algorithm>
#include <numeric>

#include "verify/judge/definitions.h"

// Ops that reorder, repeat or pad the elements of one tensor.
namespace opcompat::judge {
namespace {

Array Transpose(const Call& call) {
  const Index permutation = IntegerVector(call[1]);
  Index axes(call[0].rank());
  std::iota(axes.begin(), axes.end(), 0);
  Require(std::ranges::is_permutation(permutation, axes), "not a permutation of the axes");
  return Transposed(call[0], permutation);
}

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

Array Tile(const Call& call) {
  const Array& input = call[0];
  Shape shape = IntegerVector(call[1]);
  Require(std::ssize(shape) == input.rank(), "each dimension needs a multiple");
  std::ranges::transform(shape, input.shape, shape.begin(), std::multiplies());
  return Build(input.dtype, shape, [&](Index index) {
    std::ranges::transform(index, input.shape, index.begin(), std::modulus());
    return input.At(index);
  });
}

// What is added before and after each dimension.
struct Margins {
  Index before{}, after{};

  // `sign` is -1 to crop.
  Shape Around(Shape shape, std::int64_t sign = 1) const {
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
      shape[axis] += sign * (before[axis] + after[axis]);
    }
    return shape;
  }
};

Margins MarginsOf(const Array& pairs, std::int64_t rank) {
  Require(pairs.shape == Shape{rank, 2}, "each dimension needs two margins");
  Margins margins;
  for (const std::int64_t margin : Integers(pairs)) {
    Require(margin >= 0, "a margin is negative");
    (margins.before.size() == margins.after.size() ? margins.before : margins.after)
        .push_back(margin);
  }
  return margins;
}

Array Pad(const Array& input, const Array& pairs, const Element& filler) {
  const Margins margins = MarginsOf(pairs, input.rank());
  return Build(input.dtype, margins.Around(input.shape), [&](Index index) {
    std::ranges::transform(index, margins.before, index.begin(), std::minus());
    return IsInside(index, input.shape) ? input.At(index) : filler;
  });
}

Array MirrorPad(const Call& call) {
  const Array& input = call[0];
  const Margins margins = MarginsOf(call[1], input.rank());
  const std::int64_t skipped = call.node.String("mode") == "REFLECT" ? 1 : 0;
  for (std::int64_t axis = 0; axis < input.rank(); ++axis) {
    Require(std::max(margins.before[axis], margins.after[axis]) <= input.shape[axis] - skipped,
            "a margin is wider than the input");
  }
  return Build(input.dtype, margins.Around(input.shape), [&](Index index) {
    for (std::size_t axis = 0; axis < index.size(); ++axis) {
      const std::int64_t at = index[axis] - margins.before[axis], size = input.shape[axis];
      index[axis] = at < 0 ? -at - 1 + skipped : at < size ? at : 2 * size - at - 1 - skipped;
    }
    return input.At(index);
  });
}

// Pairs the elements of a tensor in space with those of one whose batch holds the block offsets.
struct Blocks {
  Shape block;
  Margins margins;

  explicit Blocks(const Call& call)
      : block(IntegerVector(call[1])), margins(MarginsOf(call[2], std::ssize(block))) {
    Require(NumElements(block) > 0 && call[0].rank() > std::ssize(block), "the block is wrong");
  }

  Index InSpace(const Index& in_batch, std::int64_t space_batch) const {
    Index index = Replaced(in_batch, 0, in_batch[0] % space_batch);
    std::int64_t offsets = in_batch[0] / space_batch;
    for (std::size_t axis = block.size(); axis-- > 0; offsets /= block[axis]) {
      index[axis + 1] =
          in_batch[axis + 1] * block[axis] + offsets % block[axis] - margins.before[axis];
    }
    return index;
  }
};

Array SpaceToBatch(const Call& call) {
  const Array& input = call[0];
  const Blocks blocks(call);
  Shape shape = Replaced(input.shape, 0, input.shape[0] * NumElements(blocks.block));
  const Shape padded = blocks.margins.Around(Part(input.shape, 1, std::ssize(blocks.block) + 1));
  for (std::size_t axis = 0; axis < padded.size(); ++axis) {
    Require(padded[axis] % blocks.block[axis] == 0, "the block does not divide the padded input");
    shape[axis + 1] = padded[axis] / blocks.block[axis];
  }
  return Build(input.dtype, shape, [&](const Index& index) {
    const Index source = blocks.InSpace(index, input.shape[0]);
    return IsInside(source, input.shape) ? input.At(source) : Element{};
  });
}

Array BatchToSpace(const Call& call) {
  const Array& input = call[0];
  const Blocks blocks(call);
  Require(input.shape[0] % NumElements(blocks.block) == 0, "the block does not divide the batch");
  Shape space = blocks.block;
  std::ranges::transform(space, From(input.shape, 1), space.begin(), std::multiplies());
  const Shape shape = Joined(
      Inserted(blocks.margins.Around(space, -1), 0, input.shape[0] / NumElements(blocks.block)),
      From(input.shape, std::ssize(space) + 1));
  Array output{input.dtype, shape, std::vector<Element>(NumElements(shape))};
  ForEachIndex(input.shape, [&](const Index& index) {
    const Index target = blocks.InSpace(index, shape[0]);
    if (IsInside(target, shape)) output.At(target) = input.At(index);
  });
  return output;
}

// Both directions swap the two middle axes of six: batch, row, (a, b), column in block, channel.
Definition DepthShuffle(bool to_depth) {
  return Single([=](const Call& call) {
    const std::int64_t block = call.node.Int("block_size");
    const std::string format = call.node.String("data_format", "NHWC");
    if (format != "NHWC" && format != "NCHW") throw UnspecifiedCall("an unknown layout");
    Require(call[0].rank() == 4 && block >= 2, "the input must have rank 4");
    Array array = format == "NCHW" ? Transposed(call[0], {0, 2, 3, 1}) : call[0];
    const std::int64_t batch = array.shape[0], rows = array.shape[1], columns = array.shape[2],
                       depth = array.shape[3], area = block * block;
    Require(to_depth ? rows % block == 0 && columns % block == 0 : depth % area == 0,
            "the block does not divide the input");
    array.shape = to_depth ? Shape{batch, rows / block, block, columns / block, block, depth}
                           : Shape{batch, rows, columns, block, block, depth / area};
    array = Transposed(array, {0, 1, 3, 2, 4, 5});
    array.shape = to_depth ? Shape{batch, rows / block, columns / block, depth * area}
                           : Shape{batch, rows * block, columns * block, depth / area};
    return format == "NCHW" ? Transposed(array, {0, 3, 1, 2}) : array;
  });
}

}  // namespace

void DefineLayoutOps(Definitions& ops) {
  ops["Transpose"] = Single(Transpose);
  ops["ReverseV2"] = Single(Reverse);
  ops["ReverseSequence"] = Single(ReverseSequence);
  ops["Tile"] = Single(Tile);
  ops["Pad"] = Single([](const Call& call) { return Pad(call[0], call[1], {}); });
  ops["PadV2"] = Single([](const Call& call) { return Pad(call[0], call[1], Scalar(call[2])); });
  ops["MirrorPad"] = Single(MirrorPad);
  ops["SpaceToBatchND"] = Single(SpaceToBatch);
  ops["BatchToSpaceND"] = Single(BatchToSpace);
  ops["SpaceToDepth"] = DepthShuffle(true);
  ops["DepthToSpace"] = DepthShuffle(false);
}

}  // namespace opcompat::judge
