#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "kernels/judge/definitions.h"
#include "kernels/ops/image/float_result.h"

// The judge's greedy selection of boxes. It lists every right result, since boxes with equal scores
// may come in any order, and a score or overlap that is close to its threshold may be rounded to
// either side of it.
namespace opcompat::judge {

struct SelectionRules {
  // The score of each candidate. With several classes, a candidate is a pair of a box and a class,
  // and `box` in this file is the index box * class_count + class.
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

// Returns every right selection. Throws UnspecifiedCall if there are more than kMostBoxSelections.
std::vector<BoxSelection> AllBoxSelections(const SelectionRules& rules);

// The intersection over union of boxes `a` and `b`, which are rows of `boxes` when it is read as a
// matrix of four columns.
FloatResult BoxOverlap(const Array& boxes, std::int64_t a, std::int64_t b);

// Gives every right set of outputs of a call.
using RightOutputs = std::function<std::vector<Arrays>(const Call&)>;

// These two are used together. CommonToAll returns a definition that specifies the elements on
// which all the right outputs agree. OneOfAll returns a law that requires the kernel's outputs to
// match one of the right sets.
Definition CommonToAll(const RightOutputs& right_outputs);
Law OneOfAll(const RightOutputs& right_outputs);

inline constexpr std::size_t kMostBoxSelections = 1024;

}  // namespace opcompat::judge
