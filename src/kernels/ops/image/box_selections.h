#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "kernels/judge/definitions.h"
#include "kernels/ops/image/float_result.h"

// The judge's greedy selection of boxes. It lists every right result, since boxes with equal scores
// may come in any order, and rounding decides about a value next to its threshold.
namespace opcompat::judge {

struct SelectionRules {
  // With several classes, a "box" is the number of the box times `class_count`, plus the class.
  const Array& scores;
  std::function<FloatResult(std::int64_t box, std::int64_t selected)> overlap;
  std::int64_t limit;
  Real max_overlap;
  Real min_score = -kInfinity;
  // If positive, an overlap lowers the score of a box and does not remove it.
  Real sigma = 0;
  std::int64_t class_count = 1, class_limit = limit;
};

struct ScoredBox {
  std::int64_t box;
  FloatResult score;
};
using BoxSelection = std::vector<ScoredBox>;

// Throws UnspecifiedCall if there are too many.
std::vector<BoxSelection> AllBoxSelections(const SelectionRules& rules);

// Of two boxes, which are numbered as if `boxes` were a matrix of four columns.
FloatResult BoxOverlap(const Array& boxes, std::int64_t a, std::int64_t b);

// Gives every right set of outputs of a call.
using RightOutputs = std::function<std::vector<Arrays>(const Call&)>;

// A definition that specifies what they have in common, and the law that the outputs are one of
// them.
Definition CommonToAll(const RightOutputs& right_outputs);
Law OneOfAll(const RightOutputs& right_outputs);

inline constexpr std::size_t kMostBoxSelections = 1024;

}  // namespace opcompat::judge
