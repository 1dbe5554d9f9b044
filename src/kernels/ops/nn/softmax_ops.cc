#include "kernels/core/algorithms/softmax.h"
#include "kernels/inputs/logits.h"
#include "kernels/judge/softmax.h"
#include "kernels/op_family.h"

namespace opcompat::kernels {
namespace {

Shapes ShapeOfSoftmax(const ShapeContext& context) { return {context.WithRankAtLeast(0, 1)}; }

Array<Wide> LogSoftmaxOfRows(const Tensor& logits) {
  Array<Wide> values = Load<Wide>(logits);
  const Int length = logits.shape.back();
  for (Int start = 0; start < values.size(); start += length)
    values.segment(start, length) = LogSoftmaxOf(values.segment(start, length));
  return values;
}

Tensors RunLogSoftmax(const KernelContext& context) {
  return {Store(LogSoftmaxOfRows(context.inputs[0]), context.dtype(), context.shape())};
}

Tensors RunSoftmax(const KernelContext& context) {
  return {Store(LogSoftmaxOfRows(context.inputs[0]).exp(), context.dtype(), context.shape())};
}

Shapes ShapeOfCrossEntropy(const ShapeContext& context) {
  const Shape shape =
      MergeShapes(ShapeOfBroadcastInputs(context)[0], UnknownDims(2), "the logits and a matrix")
          .value();
  return {Head(shape, 1), shape};
}

Shapes ShapeOfSparseCrossEntropy(const ShapeContext& context) {
  Shape shape = context.WithRank(0, 2);
  shape[0] = MergeSizes(shape[0], context.WithRank(1, 1)[0], "the numbers of rows and of labels");
  return {Head(shape, 1), shape};
}

// `labels` has a probability for each logit.
Tensors CrossEntropy(const Tensor& logits, const Array<Wide>& labels) {
  const Array<Wide> logs = LogSoftmaxOfRows(logits);
  // A class that cannot occur adds nothing, even if its logit is minus infinity.
  const Array<Wide> terms = (labels == 0 && !logs.isNaN()).select(labels, -labels * logs);
  const Int classes = logits.shape[1];
  Array<Wide> losses = Array<Wide>::Zero(logits.shape[0]);
  for (Int row = 0; classes > 0 && row < losses.size(); ++row)
    losses[row] = terms.segment(row * classes, classes).sum();
  return {Store(losses, logits.dtype, {losses.size()}),
          Store(logs.exp() - labels, logits.dtype, logits.shape)};
}

Tensors RunCrossEntropy(const KernelContext& context) {
  return CrossEntropy(Broadcast(context.inputs[0], context.shape(1)),
                      Load<Wide>(Broadcast(context.inputs[1], context.shape(1))));
}

Tensors RunSparseCrossEntropy(const KernelContext& context) {
  const Tensor& logits = context.inputs[0];
  Array<Wide> labels = Array<Wide>::Zero(logits.size());
  Int start = 0;
  for (const Int label : IndicesIn(context.inputs[1])) {
    labels[start + CheckIndex(label, logits.shape[1])] = 1;
    start += logits.shape[1];
  }
  return CrossEntropy(logits, labels);
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

using Row = std::span<const Element>;

// A row whose largest logit is one infinity gives NaN by the formula, and also has a limit. Returns
// the place of that infinity.
std::optional<std::size_t> FindLoneInfinity(Row logits) {
  std::optional<std::size_t> found;
  for (std::size_t index = 0; index < logits.size(); ++index) {
    if (logits[index].real() < kInfinity) continue;
    if (found || std::isnan(logits[index].real())) return std::nullopt;
    found = index;
  }
  return found;
}

Element LogProbabilityElement(const Inexact& log, pb::DataType dtype) {
  Element element = log.AsElement(dtype);
  if (!std::isfinite(log.value)) return element;
  // The sum has a term of 1, whose rounding error the logarithm passes on unchanged.
  element.roundings *= element.size / (1 - log.value);
  element.size = 1 - log.value;
  element.is_sum = true;
  return element;
}

Definition Softmax(bool takes_log) {
  return Single([=](const Call& call) {
    const Array& logits = call[0];
    const std::size_t length = logits.shape[Axis(-1, logits.rank())];
    Computation computation(logits.dtype);
    Array output{logits.dtype, logits.shape};
    output.elements.reserve(logits.elements.size());
    for (std::size_t first = 0; first < logits.elements.size(); first += length) {
      const Row row = Row(logits.elements).subspan(first, length);
      const SoftmaxRow softmax(computation, row);
      const std::optional<std::size_t> infinity = FindLoneInfinity(row);
      for (std::size_t index = 0; index < length; ++index) {
        if (infinity) {
          const Real limit = index == *infinity ? 1 : 0;
          output.elements.push_back(
              Either(Exactly(kNan), Exactly(takes_log ? std::log(limit) : limit)));
        } else {
          output.elements.push_back(
              takes_log ? LogProbabilityElement(softmax.LogProbability(index), logits.dtype)
                        : softmax.Probability(index).AsElement(logits.dtype));
        }
      }
    }
    return output;
  });
}

void RequireDistributions(const Call& call, const Arrays& outputs) {
  RequireUnitSums(call[0], outputs[0]);
}

// Whether the labels are a probability distribution, to within the precision of the dtype.
bool IsDistribution(Row labels, const FloatFormat& format) {
  Real sum = 0, tolerance = 0;
  for (const Element& label : labels) {
    if (!(label.real() >= 0)) return false;
    sum += label.real();
    tolerance += format.Ulp(label.real());
  }
  return std::abs(sum - 1) <= tolerance;
}

// Appends one row's loss and gradient to `outputs`. With `multiplies_zeros`, a kernel may get NaN
// from a label of 0 and a logit of minus infinity.
void AppendCrossEntropy(Row logits, Row labels, bool multiplies_zeros, Arrays& outputs) {
  const pb::DataType dtype = outputs[0].dtype;
  if (!IsDistribution(labels, *FloatFormatOf(dtype)))
    throw UnspecifiedCall("the labels are not a probability distribution");
  Computation computation(dtype);
  const SoftmaxRow softmax(computation, logits);
  const std::optional<std::size_t> infinity = FindLoneInfinity(logits);
  Inexacts terms;
  bool may_be_nan = false;
  for (std::size_t index = 0; index < logits.size(); ++index) {
    const Real label = labels[index].real();
    if (label != 0) terms.push_back(-label * softmax.LogProbability(index));
    if (label == 0 && logits[index].real() == -kInfinity) may_be_nan = multiplies_zeros;
    Element gradient = (softmax.Probability(index) - label).AsElement(dtype);
    if (infinity)
      gradient = Either(gradient, {(index == *infinity ? 1 : 0) - label, Bound::kApproximate});
    outputs[1].elements.push_back(std::move(gradient));
  }
  Element loss = computation.Sum(terms).AsElement(dtype);
  if (infinity) {
    loss = Either(loss, Exactly(labels[*infinity].real() == 1 ? 0 : kInfinity));
  } else if (may_be_nan) {
    loss = Either(loss, Exactly(kNan), ToleratedDeviation::kNanConvention);
  }
  outputs[0].elements.push_back(std::move(loss));
}

Arrays CrossEntropyOfRows(const Array& logits, const Array& labels, bool multiplies_zeros) {
  const std::int64_t rows = logits.shape[0], classes = logits.shape[1];
  Arrays outputs{{logits.dtype, {rows}}, {logits.dtype, logits.shape}};
  outputs[1].elements.reserve(logits.elements.size());
  for (std::int64_t row = 0; row < rows; ++row) {
    AppendCrossEntropy(Row(logits.elements).subspan(row * classes, classes),
                       Row(labels.elements).subspan(row * classes, classes), multiplies_zeros,
                       outputs);
  }
  return outputs;
}

Arrays CrossEntropy(const Call& call) {
  const Shape shape = BroadcastShape(call[0].shape, call[1].shape);
  Require(shape.size() == 2, "the logits and labels must be matrices");
  if (call[0].shape == call[1].shape) return CrossEntropyOfRows(call[0], call[1], true);
  const auto broadcast = [&](const Array& array) {
    return Build(array.dtype, shape, [&](const Index& index) { return array.BroadcastAt(index); });
  };
  return CrossEntropyOfRows(broadcast(call[0]), broadcast(call[1]), true);
}

Arrays SparseCrossEntropy(const Call& call) {
  const Array& logits = call[0];
  const Index classes = IntegerVector(call[1]);
  Require(logits.rank() == 2 && logits.shape[0] == std::ssize(classes), "each row needs a label");
  if (logits.shape == Shape{0, 0}) throw UnspecifiedCall("there are no classes");
  Array labels = Filled(logits.dtype, logits.shape, {0});
  for (std::int64_t row = 0; row < logits.shape[0]; ++row) {
    Require(IsInside({row, classes[row]}, logits.shape), "a label is out of range");
    labels.At({row, classes[row]}).value = 1;
  }
  return CrossEntropyOfRows(logits, labels, false);
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

Input OneRow(const Logits& logits) { return Values({1, std::ssize(logits)}, logits); }

void SoftmaxCases(CaseSet& cases) {
  for (const Shape& shape : std::vector<Shape>{{2, 4}, {3, kShort}, {2, 2, 3}, {1, 1}, {0, 3}, {5}})
    cases.Add({Data(shape)});
  cases.Add({Data({19, 3}, Fill::kWide)});
  for (const Logits& row : HardLogits(cases.dtype())) cases.Add({OneRow(row)});
  AddLongLogits(cases, [](const Logits& logits) { return Sample{{OneRow(logits)}}; });
  cases.Add({Data({})});
}

// Each row is a probability distribution.
Input SoftLabels(CaseSet& cases, const Shape& shape) {
  std::vector<judge::Number> labels(NumElements(shape));
  for (judge::Number& label : labels) label = cases.random().Between(0.1L, 1);
  for (auto row = labels.begin(); row != labels.end(); row += shape.back()) {
    const judge::Real sum = std::accumulate(row, row + shape.back(), judge::Number()).real();
    std::for_each(row, row + shape.back(), [&](judge::Number& label) { label /= sum; });
  }
  return Values(shape, labels);
}

Input OneHotRow(std::size_t classes, std::size_t label) {
  Logits labels(classes, 0);
  labels[label] = 1;
  return OneRow(labels);
}

void CrossEntropyCases(CaseSet& cases) {
  for (const Shape& shape : std::vector<Shape>{{2, 4}, {3, kShort}, {19, 2}, {1, 1}, {0, 3}})
    cases.Add({Data(shape), SoftLabels(cases, shape)});
  cases.Add({Data({3, 4}), SoftLabels(cases, {1, 4})});
  cases.Add({Data({4}), SoftLabels(cases, {3, 4})});
  for (const Logits& row : HardLogits(cases.dtype())) {
    cases.Add({OneRow(row), OneHotRow(row.size(), 0)});
    cases.Add({OneRow(row), SoftLabels(cases, {1, std::ssize(row)})});
  }
  // Equal labels make the loss a long sum too.
  AddLongLogits(cases, [](const Logits& logits) {
    const auto count = std::ssize(logits);
    return Sample{{OneRow(logits), Constant({1, count}, 1 / static_cast<judge::Real>(count))}};
  });
  cases.Add({Data({2, 3}), SoftLabels(cases, {2, 4})});
  cases.Add({Data({2, 2, 3}), SoftLabels(cases, {2, 2, 3})});
}

void SparseCrossEntropyCases(CaseSet& cases) {
  for (const Shape& shape : std::vector<Shape>{{2, 4}, {3, kShort}, {19, 2}, {1, 1}, {0, 3}}) {
    cases.Add({Data(shape), RandomIntegers(cases, {shape[0]}, 0, shape[1] - 1)});
  }
  for (const Logits& row : HardLogits(cases.dtype())) {
    for (const judge::Real label : {0, 1, 2}) cases.Add({OneRow(row), Vector({label})});
  }
  AddLongLogits(cases, [](const Logits& logits) { return Sample{{OneRow(logits), Vector({0})}}; });
  for (const judge::Real label : {-1, 3}) cases.Add({Data({2, 3}), Vector({0, label})});
  cases.Add({Data({2, 3}), Vector({0})});
  cases.Add({Data({3}), Vector({0, 0, 0})});
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs SoftmaxOps() {
  return {
      {"Softmax", Takes(kData).Gives(kData), kRealFloat, ShapeOfSoftmax, RunSoftmax,
       inputs::SoftmaxCases, Judged(judge::Softmax(false), judge::RequireDistributions)},
      {"LogSoftmax", Takes(kData).Gives(kData), kRealFloat, ShapeOfSoftmax, RunLogSoftmax,
       inputs::SoftmaxCases, Judged(judge::Softmax(true))},
      {"SoftmaxCrossEntropyWithLogits", Takes(kData, kData).Gives(kData, kData), kRealFloat,
       ShapeOfCrossEntropy, RunCrossEntropy, inputs::CrossEntropyCases,
       Judged(judge::CrossEntropy)},
      {"SparseSoftmaxCrossEntropyWithLogits", Takes(kData, kIndices).Gives(kData, kData),
       kRealFloat, ShapeOfSparseCrossEntropy, RunSparseCrossEntropy,
       inputs::SparseCrossEntropyCases, Judged(judge::SparseCrossEntropy)},
  };
}

}  // namespace opcompat::kernels
