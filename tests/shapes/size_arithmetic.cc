#include "shapes/random_calls.h"

namespace opcompat {
namespace {

class SizeProgram {
 public:
  explicit SizeProgram(Dice& dice) : dice_(&dice) {}

  TestGraph& graph() { return graph_; }

  std::string Scalar(int depth) {
    const int kind = Draw(0, depth == 0 ? 2 : 8);
    if (kind == 0) return graph_.Ints({}, {Draw(1, 4)});
    if (kind == 1) return graph_.Placeholder(pb::DT_INT32, Shape{});
    if (kind == 2) return OfData(Draw(0, 1) == 0 ? "Rank" : "Size", 2);
    if (kind == 3) return Typed(Draw(0, 1) == 0 ? "Mul" : "Add", {Scalar(depth - 1), Scalar(0)});
    const std::string vector = Vector(depth - 1, 2);
    const int index = Draw(0, 1);
    if (kind == 4) return Typed("Unpack", {vector}, {{"num", IntAttr(2)}}) + ":1";
    if (kind == 5) return Typed("Prod", {vector, graph_.Ints({1}, {0})});
    if (kind == 6) {
      return graph_.Add("Gather", {vector, graph_.Ints({}, {index})},
                        {{"Tparams", kInt32}, {"Tindices", kInt32}});
    }
    return Sliced(vector, index, index + 1, {{"shrink_axis_mask", IntAttr(1)}});
  }

  std::string Vector(int depth, int length) {
    const int kind = Draw(0, depth == 0 ? 2 : 9);
    if (kind == 0) return graph_.Ints({length}, std::vector<std::int32_t>(length, Draw(1, 4)));
    if (kind <= 2) return OfData("Shape", length);
    if (kind == 3) return Typed("Identity", {Vector(depth - 1, length)});
    if (kind == 4) {
      const pb::AttrValue wide = TypeAttr(pb::DT_INT64);
      const std::string widened =
          graph_.Add("Cast", {Vector(depth - 1, length)}, {{"SrcT", kInt32}, {"DstT", wide}});
      return graph_.Add("Cast", {widened}, {{"SrcT", wide}, {"DstT", kInt32}});
    }
    if (kind == 5) {
      return Sliced(Vector(depth - 1, length + 1), 1, length + 1,
                    {{"end_mask", IntAttr(Draw(0, 1))}});
    }
    if (kind == 6) {
      return Typed(
          "Slice",
          {Vector(depth - 1, length + 1), graph_.Ints({1}, {0}), graph_.Ints({1}, {length})},
          {{"Index", kInt32}});
    }
    if (kind == 7 && length > 1) {
      return Typed("ConcatV2",
                   {Vector(depth - 1, 1), Vector(depth - 1, length - 1), graph_.Ints({}, {0})},
                   {{"N", IntAttr(2)}});
    }
    std::vector<std::string> items(length);
    for (std::string& item : items) item = Scalar(depth - 1);
    return Typed("Pack", items, {{"N", IntAttr(length)}});
  }

 private:
  int Draw(int low, int high) { return Roll(*dice_, low, high); }

  std::string Typed(const std::string& op, const std::vector<std::string>& inputs,
                    AttrMap attrs = {}) {
    attrs["T"] = kInt32;
    return graph_.Add(op, inputs, attrs);
  }

  std::string OfData(const std::string& op, int rank) {
    Shape shape(rank);
    for (std::int64_t& size : shape) size = Draw(0, 3) == 0 ? kUnknownSize : Draw(1, 4);
    return Typed(op, {graph_.Placeholder(pb::DT_INT32, shape)});
  }

  std::string Sliced(const std::string& vector, int begin, int end, AttrMap masks) {
    masks["Index"] = kInt32;
    return Typed(
        "StridedSlice",
        {vector, graph_.Ints({1}, {begin}), graph_.Ints({1}, {end}), graph_.Ints({1}, {1})}, masks);
  }

  const pb::AttrValue kInt32 = TypeAttr(pb::DT_INT32);
  Dice* dice_;
  TestGraph graph_;
};

}  // namespace

TestGraph SizeArithmeticGraph(Dice& dice) {
  SizeProgram program(dice);
  const std::string sizes = program.Vector(3, 2);
  TestGraph& graph = program.graph();
  const AttrMap dtype{{"T", TypeAttr(pb::DT_FLOAT)}};
  // Fill reads sizes that are partly known, and ResizeBilinear only a whole constant.
  if (Roll(dice, 0, 2) > 0) {
    graph.Add("Fill", {sizes, graph.Placeholder(pb::DT_FLOAT, Shape{})}, dtype);
  } else {
    graph.Add("ResizeBilinear", {graph.Placeholder(pb::DT_FLOAT, Shape{1, 2, 2, 1}), sizes}, dtype);
  }
  return graph;
}

}  // namespace opcompat
