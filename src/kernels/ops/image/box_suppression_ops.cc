// Non-max suppression: a greedy selection of boxes that have high scores and do not overlap.

#include <functional>
#include <limits>

#include "kernels/op_family.h"
#include "kernels/ops/image/box_selections.h"
#include "kernels/ops/image/box_suppression_cases.h"

namespace opcompat::kernels {
namespace {

// The length of the selected indices, for an op whose boxes have been checked.
Shape ShapeOfSelection(const ShapeContext& context, Int box_count) {
  MergeSizes(box_count, context.WithRank(1, 1)[0], "the numbers of boxes and of scores");
  const std::optional<Int> most = context.ScalarConstant(2);
  if (most) AtLeast(*most, 0, context.Name(2));
  for (int input = 3; input < context.input_count(); ++input) context.WithRank(input, 0);
  const bool is_padded = context.node().Bool("pad_to_max_output_size", false);
  return {is_padded && most ? *most : kUnknownSize};
}

// The outputs are the indices; or those and their count; or the indices, scores and count.
template <int kOutputs>
Shapes ShapeOfSuppression(const ShapeContext& context) {
  const Shape boxes = context.WithRank(0, 2);
  MergeSizes(boxes[1], 4, "the columns of the boxes and the coordinates of a box");
  Shapes shapes(kOutputs, ShapeOfSelection(context, boxes[0]));
  if (kOutputs > 1) shapes.back() = Shape{};
  return shapes;
}

Shapes ShapeOfSuppressionWithOverlaps(const ShapeContext& context) {
  const Shape overlaps = context.WithRank(0, 2);
  return {ShapeOfSelection(context, MergeSizes(overlaps[0], overlaps[1], "the overlaps' sizes"))};
}

Shapes ShapeOfCombinedSuppression(const ShapeContext& context) {
  const Shape boxes = context.WithRank(0, 4), scores = context.WithRank(1, 3);
  const Int batch = MergeSizes(boxes[0], scores[0], "the batch sizes");
  MergeSizes(boxes[1], scores[1], "the numbers of boxes and of scores");
  if (boxes[2] != 1) MergeSizes(boxes[2], scores[2], "the classes of the boxes and of the scores");
  MergeSizes(boxes[3], 4, "the last size of the boxes and the coordinates of a box");
  for (const int input : {4, 5}) context.WithRank(input, 0);
  const auto limit = [&](int input) {
    const std::optional<Int> value = context.ScalarConstant(input);
    return value ? AtLeast(*value, 1, context.Name(input)) : kUnknownSize;
  };
  const Int of_all_classes = MultiplySizes(limit(2), scores[2]);
  Int length = limit(3);
  if (context.node().Bool("pad_per_class", false)) {
    length = IsKnown(length) && IsKnown(of_all_classes) ? std::min(length, of_all_classes)
                                                        : kUnknownSize;
  }
  return {Shape{batch, length, 4}, Shape{batch, length}, Shape{batch, length}, Shape{batch}};
}

// A box is two opposite corners, in any order.
double IntersectionOverUnion(const Eigen::Array4d& a, const Eigen::Array4d& b) {
  const Eigen::Array2d a_low = a.head<2>().min(a.tail<2>());
  const Eigen::Array2d a_high = a.head<2>().max(a.tail<2>());
  const Eigen::Array2d b_low = b.head<2>().min(b.tail<2>());
  const Eigen::Array2d b_high = b.head<2>().max(b.tail<2>());
  const double a_area = (a_high - a_low).prod();
  const double b_area = (b_high - b_low).prod();
  if (a_area <= 0 || b_area <= 0) return 0;
  const double shared = (a_high.min(b_high) - a_low.max(b_low)).max(0.0).prod();
  return shared / (a_area + b_area - shared);
}

double ScalarInput(const KernelContext& context, int input, double absent = 0) {
  return input < std::ssize(context.inputs) ? Load<double>(context.inputs[input])[0] : absent;
}

double CheckedOverlapThreshold(double threshold) {
  if (!(threshold >= 0 && threshold <= 1)) {
    throw InvalidInput("the overlap threshold must be in [0, 1], not {}", threshold);
  }
  return threshold;
}

struct Suppressor {
  // Selects among `candidates`, the first of equals first. With a `sigma`, it lowers `scores`.
  Indices Select(Indices candidates, Array<double>& scores) const {
    Indices selected;
    while (std::ssize(selected) < most) {
      std::erase_if(candidates, [&](Int box) { return !(scores[box] > score_threshold); });
      if (candidates.empty()) break;
      const Int best =
          *std::ranges::max_element(candidates, {}, [&](Int box) { return scores[box]; });
      selected.push_back(best);
      std::erase_if(candidates, [&](Int box) {
        return box == best || (sigma == 0 && overlap(box, best) > overlap_threshold);
      });
      if (sigma == 0) continue;
      for (const Int box : candidates) {
        scores[box] *= std::exp(-0.5 * std::pow(overlap(box, best), 2) / sigma);
      }
    }
    return selected;
  }

  std::function<double(Int box, Int selected)> overlap;
  Int most;
  double overlap_threshold, score_threshold;
  double sigma = 0;
};

Tensors Suppress(const KernelContext& context, const std::function<double(Int, Int)>& overlap,
                 double overlap_threshold) {
  const Suppressor suppressor{overlap, IndicesIn(context.inputs[2])[0], overlap_threshold,
                              ScalarInput(context, 4, -std::numeric_limits<double>::infinity()),
                              ScalarInput(context, 5)};
  if (!(suppressor.sigma >= 0)) throw InvalidInput("soft_nms_sigma must not be negative");
  Array<double> scores = Load<double>(context.inputs[1]);
  Indices selected = suppressor.Select(Sequence(scores.size()), scores);
  const Int count = std::ssize(selected);
  const Shape shape = IsKnown(context.shape()[0]) ? context.shape() : Shape{count};
  Tensors outputs{IndexTensor(context.dtype(0), shape, selected)};
  if (context.output_dtypes.size() == 3) {
    selected.resize(shape[0], kPadding);
    outputs.push_back(Take(Store(scores, context.dtype(1), {scores.size()}), selected, shape));
  }
  if (context.output_dtypes.size() > 1) {
    outputs.push_back(IndexTensor(context.output_dtypes.back(), {}, {count}));
  }
  return outputs;
}

Tensors RunSuppression(const KernelContext& context) {
  const Array<double> boxes = Load<double>(context.inputs[0]);
  const auto overlap = [&](Int a, Int b) {
    return IntersectionOverUnion(boxes.segment<4>(4 * a), boxes.segment<4>(4 * b));
  };
  const double threshold = ScalarInput(context, 3, context.node.Float("iou_threshold", 0.5F));
  return Suppress(context, overlap, CheckedOverlapThreshold(threshold));
}

Tensors RunSuppressionWithOverlaps(const KernelContext& context) {
  const Array<double> overlaps = Load<double>(context.inputs[0]);
  const Int count = context.inputs[1].size();
  return Suppress(
      context, [&](Int box, Int selected) { return overlaps[box * count + selected]; },
      ScalarInput(context, 3));
}

// Selects among the offsets of the scores, for each class apart, and keeps the best of all classes.
Tensors RunCombinedSuppression(const KernelContext& context) {
  const Shape& shape = context.inputs[1].shape;
  const Int batch = shape[0], box_count = shape[1], classes = shape[2],
            length = context.shape(1)[1];
  const Array<double> boxes = Load<double>(Broadcast(context.inputs[0], Chain(shape, {4})));
  Array<double> scores = Load<double>(context.inputs[1]);
  const Suppressor suppressor{
      [&](Int a, Int b) {
        return IntersectionOverUnion(boxes.segment<4>(4 * a), boxes.segment<4>(4 * b));
      },
      IndicesIn(context.inputs[2])[0], CheckedOverlapThreshold(ScalarInput(context, 4)),
      ScalarInput(context, 5)};
  Array<double> best_boxes = Array<double>::Zero(4 * batch * length);
  Array<double> best_scores = Array<double>::Zero(batch * length), best_classes = best_scores;
  Indices counts(batch);
  for (Int image = 0; image < batch; ++image) {
    Indices selected;
    for (Int label = 0; label < classes; ++label) {
      const Int first = image * box_count * classes + label;
      selected = Chain(selected, suppressor.Select(Sequence(box_count, first, classes), scores));
    }
    std::ranges::stable_sort(selected, std::greater(), [&](Int box) { return scores[box]; });
    counts[image] = std::min<Int>(std::ssize(selected), length);
    for (Int i = 0; i < counts[image]; ++i) {
      const Int place = image * length + i;
      best_boxes.segment<4>(4 * place) = boxes.segment<4>(4 * selected[i]);
      best_scores[place] = scores[selected[i]];
      best_classes[place] = static_cast<double>(selected[i] % classes);
    }
  }
  if (context.node.Bool("clip_boxes", true)) best_boxes = best_boxes.max(0.0).min(1.0);
  return {Store(best_boxes, context.dtype(0), context.shape(0)),
          Store(best_scores, context.dtype(1), context.shape(1)),
          Store(best_classes, context.dtype(2), context.shape(2)),
          IndexTensor(context.dtype(3), context.shape(3), counts)};
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

std::vector<Arrays> SelectedBoxes(const Call& call, SelectionRules rules, int output_count) {
  Require(rules.limit >= 0, "the most boxes to select must not be negative");
  if (call.inputs.size() > 4) rules.min_score = Scalar(call[4]).real();
  if (call.inputs.size() > 5) rules.sigma = Scalar(call[5]).real();
  Require(rules.sigma >= 0, "sigma must not be negative");
  const pb::DataType dtype = rules.scores.dtype;
  std::vector<Arrays> all;
  for (const BoxSelection& selection : AllBoxSelections(rules)) {
    const Array count{pb::DT_INT32, {}, {Position(std::ssize(selection))}};
    Array indices{pb::DT_INT32, {std::ssize(selection)}}, scores{dtype, indices.shape};
    for (const auto& [box, score] : selection) {
      indices.elements.push_back(Position(box));
      scores.elements.push_back(score.error == 0
                                    ? Exactly(score.value)
                                    : WithinError(score.value, score.error, score.value, dtype));
    }
    if (call.node.Bool("pad_to_max_output_size", false)) {
      // The CPU kernel pads with zeros, and XLA with other boxes.
      for (Array* output : {&indices, &scores}) {
        output->shape = {rules.limit};
        output->elements.resize(NumElements(output->shape), Unspecified());
      }
    }
    Arrays& outputs = all.emplace_back(1, indices);
    if (output_count == 3) outputs.push_back(scores);
    if (output_count > 1) outputs.push_back(count);
  }
  return all;
}

Real OverlapThreshold(Real threshold) {
  Require(threshold >= 0 && threshold <= 1, "the overlap threshold is out of range");
  return threshold;
}

template <int kOutputs>
std::vector<Arrays> NonMaxSuppression(const Call& call) {
  const Array &boxes = call[0], &scores = call[1];
  Require(scores.rank() == 1 && boxes.shape == Shape{scores.shape[0], 4}, "the shapes are wrong");
  const Real threshold =
      call.inputs.size() > 3 ? Scalar(call[3]).real() : call.node.Float("iou_threshold", 0.5F);
  const auto overlap = [&](std::int64_t a, std::int64_t b) { return BoxOverlap(boxes, a, b); };
  return SelectedBoxes(call, {scores, overlap, IntegerScalar(call[2]), OverlapThreshold(threshold)},
                       kOutputs);
}

std::vector<Arrays> SuppressionWithOverlaps(const Call& call) {
  const Array &overlaps = call[0], &scores = call[1];
  Require(scores.rank() == 1 && overlaps.shape == Shape(2, scores.shape[0]),
          "the shapes are wrong");
  const auto overlap = [&](std::int64_t box, std::int64_t selected) {
    return FloatResult(overlaps.At({box, selected}).real());
  };
  return SelectedBoxes(call, {scores, overlap, IntegerScalar(call[2]), Scalar(call[3]).real()}, 1);
}

// One greedy selection among all classes of an image, where only boxes of one class can overlap.
std::vector<Arrays> CombinedSuppression(const Call& call) {
  const Array &boxes = call[0], &scores = call[1];
  Require(boxes.rank() == 4 && scores.rank() == 3, "the ranks are wrong");
  const std::int64_t batch = scores.shape[0], count = scores.shape[1], classes = scores.shape[2];
  const bool shares_boxes = boxes.shape[2] == 1;
  Require(boxes.shape == Shape{batch, count, shares_boxes ? 1 : classes, 4},
          "the shapes are wrong");
  const std::int64_t class_limit = IntegerScalar(call[2]), limit = IntegerScalar(call[3]);
  Require(class_limit > 0 && limit > 0, "the limits must be positive");
  const Real max_overlap = OverlapThreshold(Scalar(call[4]).real());
  const Real min_score = Scalar(call[5]).real();
  const std::int64_t length =
      call.node.Bool("pad_per_class", false) ? std::min(limit, class_limit * classes) : limit;
  const bool clips = call.node.Bool("clip_boxes", true);
  const auto zeros = [](pb::DataType dtype, const Shape& shape) {
    return Build(dtype, shape, [](const Index&) { return Exactly(0); });
  };
  std::vector<Arrays> all{{zeros(pb::DT_FLOAT, {batch, length, 4}),
                           zeros(pb::DT_FLOAT, {batch, length}),
                           zeros(pb::DT_FLOAT, {batch, length}), zeros(pb::DT_INT32, {batch})}};
  for (std::int64_t image = 0; image < batch; ++image) {
    const Array own_scores = Build(scores.dtype, {count, classes},
                                   [&](const Index& at) { return scores.At(Joined({image}, at)); });
    const Array own_boxes = Build(boxes.dtype, {count, classes, 4}, [&](const Index& at) {
      return boxes.BroadcastAt(Joined({image}, at));
    });
    const auto overlap = [&](std::int64_t a, std::int64_t b) {
      return BoxOverlap(own_boxes, a, b);
    };
    const std::vector<BoxSelection> selections = AllBoxSelections(
        {own_scores, overlap, length, max_overlap, min_score, 0, classes, class_limit});
    if (all.size() * selections.size() > kMostBoxSelections) throw UnspecifiedCall("too many ties");
    for (const Arrays& before : std::exchange(all, {})) {
      for (const BoxSelection& selection : selections) {
        Arrays& outputs = all.emplace_back(before);
        for (std::int64_t i = 0; i < std::ssize(selection); ++i) {
          for (const std::int64_t side : {0, 1, 2, 3}) {
            const Real edge = own_boxes.elements[4 * selection[i].box + side].real();
            outputs[0].At({image, i, side}) = Exactly(clips ? std::clamp<Real>(edge, 0, 1) : edge);
          }
          outputs[1].At({image, i}) = Exactly(selection[i].score.value);
          outputs[2].At({image, i}) = Position(selection[i].box % classes);
        }
        outputs[3].At({image}) = Position(std::ssize(selection));
      }
    }
  }
  return all;
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::kernels {

OpSpecs BoxSuppressionOps() {
  const auto any_of = [](const judge::RightOutputs& right_outputs) {
    return Judged(judge::CommonToAll(right_outputs), judge::OneOfAll(right_outputs));
  };
  const ArgRoles two_thresholds = Takes(kOwnDtype, kOwnDtype, kIndices, kOwnDtype, kOwnDtype);
  return {
      {"NonMaxSuppression", Takes(kOwnDtype, kOwnDtype, kIndices).Gives(kIndices), kRealFloat,
       ShapeOfSuppression<1>, RunSuppression, inputs::SuppressionCases,
       any_of(judge::NonMaxSuppression<1>)},
      {"NonMaxSuppressionV2", Takes(kOwnDtype, kOwnDtype, kIndices, kOwnDtype).Gives(kIndices),
       kRealFloat, ShapeOfSuppression<1>, RunSuppression, inputs::SuppressionCases,
       any_of(judge::NonMaxSuppression<1>)},
      {"NonMaxSuppressionV3", two_thresholds.Gives(kIndices), kRealFloat, ShapeOfSuppression<1>,
       RunSuppression, inputs::SuppressionCases, any_of(judge::NonMaxSuppression<1>)},
      {"NonMaxSuppressionV4", two_thresholds.Gives(kIndices, kIndices), kRealFloat,
       ShapeOfSuppression<2>, RunSuppression, inputs::SuppressionCases,
       any_of(judge::NonMaxSuppression<2>)},
      {"NonMaxSuppressionV5",
       Takes(kData, kData, kIndices, kData, kData, kData).Gives(kIndices, kData, kIndices),
       kRealFloat, ShapeOfSuppression<3>, RunSuppression, inputs::SoftSuppressionCases,
       any_of(judge::NonMaxSuppression<3>)},
      {"NonMaxSuppressionWithOverlaps", two_thresholds.Gives(kIndices), kRealFloat,
       ShapeOfSuppressionWithOverlaps, RunSuppressionWithOverlaps,
       inputs::SuppressionWithOverlapsCases, any_of(judge::SuppressionWithOverlaps)},
      {"CombinedNonMaxSuppression",
       Takes(kData, kData, kIndices, kIndices, kData, kData).Gives(kData, kData, kData, kIndices),
       kRealFloat, ShapeOfCombinedSuppression, RunCombinedSuppression,
       inputs::CombinedSuppressionCases, any_of(judge::CombinedSuppression)},
  };
}

}  // namespace opcompat::kernels
