#include "kernels/ops/image/box_suppression_cases.h"

#include <cmath>

#include "kernels/inputs/common_cases.h"
#include "kernels/inputs/random_inputs.h"
#include "kernels/ops/image/image_cases.h"

namespace opcompat::inputs {
namespace {

using judge::Real;

struct BoxProblem {
  Input boxes, scores;
  Real limit, max_overlap, min_score;
};

// The second and the fourth overlap the box before them; the third has its corners swapped.
Input FiveBoxes(Real scale = 1) {
  std::vector<judge::Number> corners{0,  0, 4,  4, 0,  1, 4,  5,  14, 4,
                                     10, 0, 10, 3, 14, 7, 20, 20, 21, 21};
  for (judge::Number& corner : corners) corner *= scale;
  return Values({5, 4}, corners);
}

Input FiveScores() { return Vector({0.5L, 0.75L, 0.625L, 0.875L, 0.125L}); }

// With a tie, the number of boxes may depend on how it is broken. Such a problem is checked only
// where the outputs are padded.
std::vector<BoxProblem> BoxProblems(CaseSet& cases) {
  const judge::FloatFormat* known = judge::FloatFormatOf(cases.dtype());
  if (known == nullptr) return {};
  const judge::FloatFormat& format = *known;
  const Input boxes = FiveBoxes(), scores = FiveScores();
  const Real infinity = judge::kInfinity;
  std::vector<BoxProblem> problems{
      {boxes, scores, 5, 0.5L, 0},
      {boxes, scores, 2, 0.75L, 0},
      {boxes, scores, 6, 0.0625L, 0.25L},
      {boxes, scores, 0, 0.5L, 0},
      {Data({0, 4}), Data({0}), 2, 0.5L, 0},
      {UniformValues(cases, {kShort, 4}, -4, 4), Data({kShort}, Fill::kDistinct), 40, 0.25L,
       -3.0625L},
      // Equal scores, a score on the threshold, and scores that are not finite or nearly so.
      {boxes, Vector({1, 1, 2, 2, 1}), 5, 0.5L, 0},
      {boxes, scores, 5, 0.75L, 0.5L},
      {boxes, Vector({1, judge::kNan, 3, judge::kNan, 2}), 5, 0.5L, 0},
      {boxes, Vector({format.max(), 1, -1, infinity, -format.max()}), 5, 0.75L, -infinity},
      {boxes, Vector({-infinity, 1, -2, -1, -3}), 5, 0.5L, -2.5L},
  };
  // The first box overlaps the others by 1, by a half, by 0 as they touch, and by 0 as it is a
  // line.
  const Input nested = Matrix(4, {0, 0, 4, 4, 4, 4, 0, 0, 0, 0, 2, 4, 4, 0, 8, 4, 1, 1, 1, 3});
  // A threshold may be a half even if the boxes are not.
  constexpr Real kStep = 0x1p-11L;
  for (const Real threshold : {0.0L, 0.5L - kStep, 0.5L, 1 - kStep, 1.0L}) {
    problems.push_back({nested, Vector({5, 4, 3, 2, 1}), 5, threshold, 0});
  }
  // The areas overflow and underflow, although their ratios do not.
  for (const int exponent : {std::ilogb(format.max()) * 2 / 3, std::ilogb(format.min_normal())}) {
    problems.push_back({FiveBoxes(std::ldexp(1.0L, exponent)), scores, 5, 0.5L, 0});
  }
  problems.push_back({boxes, Data({2}), 2, 0.5L, 0});
  problems.push_back({Data({5, 3}), scores, 2, 0.5L, 0});
  return problems;
}

// Passes as much of the problem as this version of the op takes.
void AddBoxProblem(CaseSet& cases, const BoxProblem& problem, Real sigma) {
  std::vector<Input> inputs{problem.boxes,
                            problem.scores,
                            Scalar(problem.limit),
                            Scalar(problem.max_overlap),
                            Scalar(problem.min_score),
                            Scalar(sigma)};
  inputs.resize(cases.node().op->input_arg_size());
  const Attr threshold{"iou_threshold", static_cast<float>(problem.max_overlap)};
  const Attr padding{"pad_to_max_output_size", true};
  cases.Add(inputs, cases.Allows(threshold) ? Attrs{threshold} : Attrs{});
  if (cases.Allows(padding)) cases.Add(inputs, {padding});
}

}  // namespace

void SuppressionCases(CaseSet& cases) {
  for (const BoxProblem& problem : BoxProblems(cases)) AddBoxProblem(cases, problem, 0);
}

void SoftSuppressionCases(CaseSet& cases) {
  SuppressionCases(cases);
  for (const Real sigma : {0.03125L, 0.5L, 100.0L}) {
    AddBoxProblem(cases, {FiveBoxes(), FiveScores(), 6, 0.5L, 0.0625L}, sigma);
    AddBoxProblem(cases, {FiveBoxes(), Vector({1, 1, 2, 2, 3}), 4, 1, 0}, sigma);
  }
  // Each box lowers the scores of all that come after it.
  const Input stack = Matrix(4, {0, 0, 8, 8, 0, 1, 8, 9, 2, 0, 10, 8, 3, 3, 9, 9, 0, 0, 5, 7});
  AddBoxProblem(cases, {stack, Vector({9, 8, 7, 5, 3}), 5, 0.25L, 0}, 0.25L);
  AddBoxProblem(cases, {UniformValues(cases, {9, 4}, 0, 1), Data({9}, Fill::kPositive), 6, 1, 0},
                0.5L);
}

void SuppressionWithOverlapsCases(CaseSet& cases) {
  // Overlaps need not be symmetric, nor lie between 0 and 1.
  for (BoxProblem problem : BoxProblems(cases)) {
    const std::int64_t count = problem.boxes.shape[0];
    problem.boxes = UniformValues(cases, {count, count}, -2, 1);
    AddBoxProblem(cases, problem, 0);
  }
  for (const Real threshold : {-1.0L, 0.0L, 2.0L}) {
    AddBoxProblem(cases, {Data({5, 5}, Fill::kWhole), FiveScores(), 5, threshold, 0}, 0);
  }
  const Real infinity = judge::kInfinity;
  const Input extremes = Matrix(3, {1, infinity, -infinity, infinity, 1, 0, -infinity, 0, 1});
  AddBoxProblem(cases, {extremes, Vector({3, 2, 1}), 3, 0.5L, 0}, 0);
  AddBoxProblem(cases, {Data({5, 4}), FiveScores(), 5, 0.5L, 0}, 0);
}

void CombinedSuppressionCases(CaseSet& cases) {
  const auto add = [&](const Input& boxes, const Input& scores, Real class_limit, Real limit) {
    cases.Add({boxes, scores, Scalar(class_limit), Scalar(limit), Scalar(0.25L), Scalar(-0.5625L)});
  };
  const auto boxes = [&](const Shape& shape) { return UniformValues(cases, shape, -0.25L, 1.25L); };
  add(boxes({2, 6, 1, 4}), Data({2, 6, 3}, Fill::kDistinct), 2, 4);
  add(boxes({2, 6, 3, 4}), Data({2, 6, 3}, Fill::kDistinct), 2, 9);
  add(boxes({1, 7, 2, 4}), Data({1, 7, 2}, Fill::kDistinct), 9, 20);
  cases.RepeatWithEachFlagFlipped({"pad_per_class", "clip_boxes"});
  // Equal scores in different classes.
  add(boxes({1, 2, 1, 4}), Values({1, 2, 2}, {1, 1, 2, 2}), 2, 3);
  add(boxes({0, 2, 1, 4}), Data({0, 2, 2}), 2, 3);
  add(boxes({1, 2, 2, 4}), Data({1, 2, 3}), 2, 3);
  for (BoxProblem problem : BoxProblems(cases)) {
    if (problem.limit == 0) continue;
    problem.boxes.shape = {1, problem.boxes.shape[0], 1, problem.boxes.shape[1]};
    problem.scores.shape = {1, problem.scores.shape[0], 1};
    cases.Add({problem.boxes, problem.scores, Scalar(problem.limit), Scalar(problem.limit),
               Scalar(problem.max_overlap), Scalar(problem.min_score)},
              {{"clip_boxes", false}});
  }
}

}  // namespace opcompat::inputs
