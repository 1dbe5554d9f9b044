#include "kernels/ops/image/box_selections.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace opcompat::judge {
namespace {

struct Candidate : ScoredBox {
  // True if a kernel may have removed the box already.
  bool is_optional = false;
};

struct SelectionInProgress {
  BoxSelection selected{};
  std::vector<Candidate> left{};
};

// TensorFlow removes a box whose score equals the threshold, and its docs only those below it.
void KeepIfHighEnough(Candidate candidate, Real min_score, std::vector<Candidate>& left) {
  if (!(candidate.score.highest() >= min_score)) return;
  if (candidate.score.lowest() <= min_score) candidate.is_optional = true;
  left.push_back(candidate);
}

FloatResult DecayedScore(const SelectionRules& rules, FloatResult score, FloatResult overlap) {
  if (overlap.value == 0) return score;
  if (!(score.value >= 0 && score.value < kInfinity)) throw UnspecifiedCall("no score to lower");
  const FloatFormat& format = *FloatFormatOf(rules.scores.dtype);
  const Real exponent = overlap.value * overlap.value / (2 * rules.sigma);
  const Real factor = std::exp(-exponent), value = score.value * factor;
  const Real relative_error =
      (2 + 4 * exponent) * format.epsilon() + overlap.value * overlap.error / rules.sigma;
  return {value, score.error * factor + value * relative_error + format.min_normal()};
}

SelectionInProgress AfterSelecting(const SelectionRules& rules, const SelectionInProgress& before,
                                   const Candidate& best) {
  SelectionInProgress after{.selected = before.selected};
  after.selected.push_back(best);
  const auto has_its_class = [&](const ScoredBox& other) {
    return other.box % rules.class_count == best.box % rules.class_count;
  };
  const bool is_class_full =
      std::ranges::count_if(after.selected, has_its_class) == rules.class_limit;
  for (Candidate other : before.left) {
    // A better box that was passed over must have been removed.
    if (other.box == best.box || other.score.lowest() > best.score.highest()) continue;
    if (has_its_class(other)) {
      if (is_class_full) continue;
      const FloatResult overlap = rules.overlap(other.box, best.box);
      if (rules.sigma > 0) {
        other.score = DecayedScore(rules, other.score, overlap);
      } else if (overlap.lowest() > rules.max_overlap) {
        continue;
      } else if (!(overlap.highest() <= rules.max_overlap)) {
        // The overlap is next to the threshold, or NaN.
        other.is_optional = true;
      }
    }
    KeepIfHighEnough(other, rules.min_score, after.left);
  }
  return after;
}

bool IsAllowed(const Array& got, const Array& want) {
  return std::ranges::equal(got.elements, want.elements, [&](const Element& a, const Element& b) {
    return b.bound == Bound::kUnspecified || a.value == b.value ||
           (b.roundings > 0 && std::abs(a.real() - b.real()) <= ErrorOf(b, want.dtype));
  });
}

}  // namespace

std::vector<BoxSelection> AllBoxSelections(const SelectionRules& rules) {
  std::vector<SelectionInProgress> pending(1);
  const FloatFormat& format = *FloatFormatOf(rules.scores.dtype);
  for (std::int64_t box = 0; box < std::ssize(rules.scores.elements); ++box) {
    const Real score = rules.scores.elements[box].real();
    // A subnormal score may be flushed to zero.
    const Real error = format.IsSubnormal(score) ? std::abs(score) : 0;
    KeepIfHighEnough({{box, {score, error}}}, rules.min_score, pending[0].left);
  }
  std::vector<BoxSelection> selections;
  while (!pending.empty()) {
    SelectionInProgress current = std::move(pending.back());
    pending.pop_back();
    if (std::ssize(current.selected) == rules.limit) current.left.clear();
    Real score_to_beat = -kInfinity;
    for (const Candidate& candidate : current.left) {
      if (!candidate.is_optional) score_to_beat = std::max(score_to_beat, candidate.score.lowest());
    }
    for (const Candidate& candidate : current.left) {
      if (candidate.score.highest() < score_to_beat) continue;
      pending.push_back(AfterSelecting(rules, current, candidate));
      if (pending.size() + selections.size() > kMostBoxSelections) {
        throw UnspecifiedCall("too many ties");
      }
    }
    if (std::ranges::all_of(current.left, &Candidate::is_optional)) {
      selections.push_back(std::move(current.selected));
    }
  }
  return selections;
}

FloatResult BoxOverlap(const Array& boxes, std::int64_t a, std::int64_t b) {
  FloatResult area_a = 1.0L, area_b = 1.0L, shared = 1.0L;
  for (const std::int64_t axis : {0, 1}) {
    const auto ends = [&](std::int64_t box) -> std::pair<Real, Real> {
      const Real first = boxes.elements[4 * box + axis].real();
      const Real second = boxes.elements[4 * box + axis + 2].real();
      if (!std::isfinite(first + second)) throw UnspecifiedCall("a box has no area");
      return std::minmax(first, second);
    };
    const auto [a0, a1] = ends(a);
    const auto [b0, b1] = ends(b);
    if (std::min(a1, b1) <= std::max(a0, b0)) return 0.0L;
    area_a = area_a * (FloatResult(a1) - a0);
    area_b = area_b * (FloatResult(b1) - b0);
    shared = shared * (FloatResult(std::min(a1, b1)) - std::max(a0, b0));
  }
  FloatResult overlap = shared / (area_a + area_b - shared);
  // A kernel may round it to the dtype of the boxes before it compares.
  const FloatFormat& format = *FloatFormatOf(boxes.dtype);
  overlap.error = std::max({overlap.error, format.Round(overlap.highest()) - overlap.value,
                            overlap.value - format.Round(overlap.lowest())});
  return overlap;
}

Definition CommonToAll(const RightOutputs& right_outputs) {
  return [=](const Call& call) {
    const std::vector<Arrays> all = right_outputs(call);
    Arrays common = all[0];
    for (const Arrays& outputs : all) {
      if (!std::ranges::equal(common, outputs, {}, &Array::shape, &Array::shape)) {
        throw UnspecifiedCall("a tie decides how many boxes there are");
      }
      for (std::size_t output = 0; output < common.size(); ++output) {
        for (std::size_t i = 0; i < common[output].elements.size(); ++i) {
          Element& element = common[output].elements[i];
          const Element& other = outputs[output].elements[i];
          if (element.value != other.value || element.bound != other.bound)
            element = {.bound = Bound::kByLaw};
        }
      }
    }
    return common;
  };
}

Law OneOfAll(const RightOutputs& right_outputs) {
  return [=](const Call& call, const Arrays& outputs) {
    const auto matches = [&](const Arrays& right) {
      return std::ranges::equal(outputs, right, IsAllowed);
    };
    if (std::ranges::none_of(right_outputs(call), matches)) {
      throw LawBroken("the boxes are not those of a greedy selection, however ties are broken");
    }
  };
}

}  // namespace opcompat::judge
