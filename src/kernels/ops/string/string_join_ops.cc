#include "base/text.h"
#include "kernels/core/algorithms/segments.h"
#include "kernels/judge/segments.h"
#include "kernels/op_family.h"
#include "kernels/ops/string/texts.h"

namespace opcompat::kernels {
namespace {

// Joins the strings of each row of a matrix.
Tensor JoinRows(const Tensor& rows, const OpNode& node) {
  const std::string separator = node.String("separator", "");
  const Int width = rows.shape[1];
  Tensor joined = Tensor::Zeros(pb::DT_STRING, {rows.shape[0]});
  auto row = rows.strings.begin();
  for (std::string& text : joined.strings) {
    text = Join({row, row + width}, separator);
    row += width;
  }
  return joined;
}

Tensors RunStringJoin(const KernelContext& context) {
  Tensor stack = TextTensor({std::ssize(context.inputs), NumElements(context.shape())}, {});
  for (const Tensor& input : context.inputs) {
    std::ranges::copy(Broadcast(input, context.shape()).strings, std::back_inserter(stack.strings));
  }
  return {Reshaped(JoinRows(Transposed(stack, {1, 0}), context.node), context.shape())};
}

Tensors RunReduceJoin(const KernelContext& context) {
  const Tensor& input = context.inputs[0];
  const Indices axes = IndicesIn(context.inputs[1]);
  const std::vector<bool> is_reduced = MarkAxes(axes, input.rank());
  Indices kept, reduced;
  for (int axis = 0; axis < input.rank(); ++axis) {
    if (!is_reduced[axis]) kept.push_back(axis);
  }
  // The first axis that is named varies fastest.
  for (const Int axis : axes) reduced.insert(reduced.begin(), NormalizeAxis(axis, input.rank()));
  const Tensor rows =
      Reshaped(Transposed(input, Chain(kept, reduced)),
               {NumElements(context.shape()), ProductOf(Permuted(input.shape, reduced))});
  return {Reshaped(JoinRows(rows, context.node), context.shape())};
}

Tensors RunSegmentJoin(const KernelContext& context) {
  const Indices ids = IndicesIn(context.inputs[1]);
  for (const Int id : ids) CheckIndex(id, context.shape()[0]);
  const auto join = [&](const Tensor& rows) { return JoinRows(rows, context.node); };
  return {ReduceSegments(context.inputs[0], ids, context.shape(), join, TextTensor({}, {""}))};
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

Array StringJoin(const Call& call) {
  Shape shape;
  for (const Array& input : call.inputs) {
    if (shape.empty()) shape = input.shape;
    Require(input.rank() == 0 || input.shape == shape, "shapes differ");
  }
  return Build(pb::DT_STRING, shape, [&](const Index& index) {
    std::vector<std::string> texts;
    texts.reserve(call.inputs.size());
    for (const Array& input : call.inputs) texts.push_back(input.BroadcastAt(index).text);
    return TextElement(TextsWithSeparator(texts, call.node.String("separator", "")));
  });
}

// Joins along one axis after another.
Array ReduceJoin(const Call& call) {
  Require(call[1].rank() <= 1, "the axes must be a scalar or a vector");
  Array joined = call[0];
  Shape squeezed = joined.shape;
  for (const std::int64_t given : Integers(call[1])) {
    const std::int64_t axis = Axis(given, joined.rank());
    if (squeezed[axis] <= 0) throw UnspecifiedCall("an axis is empty or is named twice");
    squeezed[axis] = -1;
    joined = Build(pb::DT_STRING, Replaced(joined.shape, axis, 1), [&](Index index) {
      std::vector<std::string> texts;
      for (; index[axis] < joined.shape[axis]; ++index[axis])
        texts.push_back(joined.At(index).text);
      return TextElement(TextsWithSeparator(texts, call.node.String("separator", "")));
    });
  }
  std::erase(squeezed, -1);
  if (!call.node.Bool("keep_dims", false)) joined.shape = squeezed;
  return joined;
}

Array SegmentJoin(const Call& call) {
  const Array &data = call[0], &ids = call[1];
  const std::int64_t count = UnsortedSegmentCount(data, ids, call[2]);
  if (ids.rank() == 0 || std::ranges::any_of(Integers(ids), [](auto id) { return id < 0; })) {
    throw UnspecifiedCall("the ids are a scalar, or one is negative");
  }
  return Build(pb::DT_STRING, Joined({count}, From(data.shape, ids.rank())),
               [&](const Index& index) {
                 std::vector<std::string> texts;
                 ForEachIndex(ids.shape, [&](const Index& place) {
                   if (ids.At(place).real() != static_cast<Real>(index[0])) return;
                   texts.push_back(data.At(Joined(place, From(index, 1))).text);
                 });
                 return TextElement(TextsWithSeparator(texts, call.node.String("separator", "")));
               });
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

constexpr std::array kJoinSeparators{"", "-", ", "};

void StringJoinCases(CaseSet& cases) {
  for (const char* separator : kJoinSeparators) {
    const Attrs attrs{{"separator", separator}};
    cases.Add({DistinctTexts({3}), Data({3})}, attrs);
    cases.Add({Data({}), Data({2, 19}), TextScalar(""), DistinctTexts({2, 19})}, attrs);
    cases.Add({TextScalar(""), Data({})}, attrs);
    cases.Add({Data({2})}, attrs);
  }
  cases.Add({Data({0}), Data({})});
  cases.Add({Data({2}), Data({3})});
  cases.Add({Data({2}), Data({1})});
}

void ReduceJoinCases(CaseSet& cases) {
  for (const char* separator : kJoinSeparators) {
    const Attrs attrs{{"separator", separator}};
    cases.Add({DistinctTexts({2, 3}), Scalar(0)}, attrs);
    cases.Add({DistinctTexts({2, 3, 4}), Vector({0, 2})}, attrs);
    cases.Add({DistinctTexts({2, 3, 4}), Vector({-1, 0, 1})}, attrs);
    cases.Add({Data({19, 3}), Vector({1})}, attrs);
    cases.Add({Data({2, 2}), Vector({})}, attrs);
  }
  cases.RepeatWithEachFlagFlipped({"keep_dims"});
  cases.Add({Data({}), Vector({})});
  cases.Add({Data({0, 3}), Vector({1})});
  cases.Add({Data({2, 3}), Vector({2})});
}

void SegmentJoinCases(CaseSet& cases) {
  for (const char* separator : kJoinSeparators) {
    const Attrs attrs{{"separator", separator}};
    cases.Add({DistinctTexts({5}), Vector({2, 0, 2, 3, 0}), Scalar(4)}, attrs);
    cases.Add({DistinctTexts({2, 3, 2}), RandomIntegers(cases, {2, 3}, 0, 2), Scalar(4)}, attrs);
    cases.Add({Data({3, 19}), Vector({1, 1, 1}), Scalar(2)}, attrs);
    cases.Add({TextVector({"", "a", "", "b", ""}), SegmentRuns(1, 5), Scalar(1)}, attrs);
  }
  cases.Add({Data({0, 2}), Vector({}), Scalar(2)});
  cases.Add({Data({2}), Vector({0, 2}), Scalar(2)});
  cases.Add({Data({3}), Vector({0, 1}), Scalar(2)});
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs StringJoinOps() {
  return {
      {"StringJoin", Takes(kDataList).Gives(kData), kTextual, ShapeOfEqualOrScalarInputs,
       RunStringJoin, inputs::StringJoinCases, Judged(judge::StringJoin)},
      {"ReduceJoin", Takes(kData, kIndices).Gives(kData), kTextual, ShapeOfAxisReduction,
       RunReduceJoin, inputs::ReduceJoinCases, Judged(judge::ReduceJoin)},
      {"UnsortedSegmentJoin", Takes(kData, kIndices, kIndices).Gives(kData), kTextual,
       ShapeOfUnsortedSegments, RunSegmentJoin, inputs::SegmentJoinCases,
       Judged(judge::SegmentJoin)},
  };
}

}  // namespace opcompat::kernels
