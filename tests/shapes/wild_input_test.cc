// A model file can give a shape function anything, and none may crash on it.

#include <algorithm>
#include <limits>

#include "kernels/core/integers.h"
#include "kernels/shapes/infer_node.h"
#include "shapes/comparison.h"
#include "support/catch.h"

namespace opcompat {
namespace {

std::int64_t ExtremeNumber(Dice& dice) {
  using Limits = std::numeric_limits<std::int64_t>;
  constexpr std::array<std::int64_t, 9> kNumbers{
      0, -1, -2, 300, 2147483647, -2147483648, 1LL << 40, Limits::max(), Limits::min()};
  return kNumbers[dice() % kNumbers.size()];
}

KnownTensor WildView(Tensor value, Dice& dice) {
  if (IsSmallConstant(value.dtype, value.shape) && Roll(dice, 0, 2) > 0) {
    if (IsPlainInteger(value.dtype) && value.size() > 0 && Roll(dice, 0, 4) == 0) {
      kernels::SetIntegerAt(value, *IntegerFormatOf(value.dtype),
                            Roll(dice, 0, static_cast<int>(value.size()) - 1), ExtremeNumber(dice));
    }
    return KnownConstant(value);
  }
  if (Roll(dice, 0, 3) == 0) return {};
  for (std::int64_t& size : value.shape) {
    if (Roll(dice, 0, 3) == 0) size = std::max(ExtremeNumber(dice), kUnknownSize);
  }
  return {.shape = value.shape, .contents = value.shape};
}

void MakeAttrsWild(OpNode& node, Dice& dice) {
  for (auto& [name, value] : node.attrs) {
    if (Roll(dice, 0, 7) > 0) continue;
    if (value.has_i()) value.set_i(ExtremeNumber(dice));
    if (const int count = value.list().i_size(); count > 0) {
      value.mutable_list()->set_i(Roll(dice, 0, count - 1), ExtremeNumber(dice));
      if (Roll(dice, 0, 2) == 0) value.mutable_list()->mutable_i()->Truncate(Roll(dice, 0, count));
    }
  }
}

}  // namespace

TEST_CASE("whatever the inputs and attrs, inference refuses them or gives shapes that can exist") {
  ForEachMutatedCall([](OpCall call, Dice& dice) {
    for (int round = 0; round < 4; ++round) {
      Mutate(call, dice);
      OpNode node = call.node;
      MakeAttrsWild(node, dice);
      KnownTensors inputs;
      for (const Tensor& input : call.inputs) inputs.push_back(WildView(input, dice));
      for (const ShapeStage stage : {ShapeStage::kImport, ShapeStage::kRun}) {
        for (const KnownTensor& output : InferNode(stage, node, inputs).outputs) {
          const Shape sizes = output.shape.value_or(Shape{});
          CHECK(std::ranges::all_of(sizes, [](std::int64_t size) { return size >= kUnknownSize; }));
        }
      }
    }
    return false;
  });
}

}  // namespace opcompat
