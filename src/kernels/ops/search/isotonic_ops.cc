#include "kernels/op_family.h"

namespace opcompat::kernels {
namespace {

Shapes ShapeOfIsotonicRegression(const ShapeContext& context) {
  return Shapes(2, context.WithRankAtLeast(0, 1));
}

// Neighbouring values that share one fitted value, their mean.
struct PooledRun {
  Wide sum = 0;
  Int count = 0;

  Wide mean() const { return sum / static_cast<Wide>(count); }
};

// The nearest row that never rises, found by pooling neighbours that do.
Tensors RunIsotonicRegression(const KernelContext& context) {
  Array<Wide> values = Load<Wide>(context.inputs[0]);
  Array<Int> segments(values.size());
  const Int length = context.shape().back();
  for (Int start = 0; start < values.size(); start += length) {
    std::vector<PooledRun> runs;
    for (const Wide value : values.segment(start, length)) {
      PooledRun run{value, 1};
      for (; !runs.empty() && runs.back().mean() < run.mean(); runs.pop_back())
        run = {run.sum + runs.back().sum, run.count + runs.back().count};
      runs.push_back(run);
    }
    Int next = start;
    for (Int i = 0; i < std::ssize(runs); next += runs[i++].count) {
      values.segment(next, runs[i].count) = runs[i].mean();
      segments.segment(next, runs[i].count) = i;
    }
  }
  return {Store(values, context.dtype(), context.shape()),
          Store(segments, context.dtype(1), context.shape())};
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

// The mean in `dtype` of the elements in [begin, end), even if their sum overflows it.
Element MeanOfRun(const Array& input, std::int64_t begin, std::int64_t end, pb::DataType dtype) {
  Summation total(dtype);
  const auto count = static_cast<Real>(end - begin);
  Element large{.bound = Bound::kApproximate, .roundings = count};
  for (std::int64_t at = begin; at < end; ++at) {
    total.Add(input.elements[at].value);
    large.value += input.elements[at].real() / count;
    large.size += std::abs(input.elements[at].real()) / count;
  }
  const Element mean = total.Mean();
  return mean.IsSpecified() ? mean : large;
}

// The first fitted value is the largest mean of any prefix, and all of that prefix shares it. The
// same then holds for the rest of the row.
Arrays IsotonicRegression(const Call& call) {
  const Array& input = call[0];
  const std::int64_t length = input.shape[Axis(-1, input.rank())];
  Array fitted{call.node.Type("output_dtype", pb::DT_FLOAT), input.shape};
  for (std::int64_t begin = 0, end = 0; begin < std::ssize(input.elements); begin = end) {
    Real sum = 0, largest = -kInfinity;
    for (std::int64_t at = begin; at < (begin / length + 1) * length; ++at) {
      if (!IsFinite(input.elements[at].value)) throw UnspecifiedCall("no fit is the nearest");
      sum += input.elements[at].real();
      const Real mean = sum / static_cast<Real>(at - begin + 1);
      if (mean >= largest) end = at + 1;
      largest = std::max(largest, mean);
    }
    fitted.elements.resize(end, MeanOfRun(input, begin, end, fitted.dtype));
  }
  return {fitted, LeftToLaw(pb::DT_INT32, input.shape)};
}

// Neighbouring segments with equal means may be joined or not. Either way the segments of a row are
// numbered from 0, and each one's fitted value is its own mean.
void RequireSegmentsOfFit(const Call& call, const Arrays& outputs) {
  const std::vector<Element>&fitted = outputs[0].elements, &segments = outputs[1].elements;
  const FloatFormat& format = *FloatFormatOf(outputs[0].dtype);
  const std::int64_t length = call[0].shape.back();
  for (std::int64_t begin = 0, end = 0; begin < std::ssize(segments); begin = end) {
    const Real id = segments[begin].real(), value = fitted[begin].real();
    if (id != (begin % length == 0 ? 0 : segments[begin - 1].real() + 1))
      throw LawBroken("segment {} is out of sequence", id);
    for (end = begin + 1; end % length != 0 && segments[end].real() == id; ++end) {
      if (fitted[end].real() != value) throw LawBroken("segment {} has two fitted values", id);
    }
    const Element mean = MeanOfRun(call[0], begin, end, outputs[0].dtype);
    const Real allowed = (mean.roundings + 8) * format.epsilon() * mean.size + format.min_normal();
    if (value != format.Round(mean.real()) && !(std::abs(value - mean.real()) <= allowed))
      throw LawBroken("segment {} has the mean {:.6g}, but the fitted value {:.6g}", id,
                      mean.real(), value);
  }
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

void IsotonicRegressionCases(CaseSet& cases) {
  // Ordinary integers are so large that their rounding to a narrow float could hide a whole mean.
  cases.Add({Data({3, 9}, IsPlainInteger(cases.dtype()) ? Fill::kPositive : Fill::kOrdinary)});
  cases.Add({Data({2, 19}, Fill::kWhole)});
  cases.Add({Data({6, 3}, Fill::kWide)});
  cases.Add({Matrix(6, {9, 7, 6, 4, 2, 1, 1, 2, 4, 6, 7, 9, 8, 9, 5, 5, 1, 4})});
  for (const Shape& shape : std::vector<Shape>{{2, 1}, {0, 3}, {2, 0}}) cases.Add({Data(shape)});
  // The sum overflows the input's dtype, although the mean does not.
  const judge::Real highest = judge::FiniteLimitOf(cases.dtype(), 1);
  cases.Add({Matrix(3, {std::floor(highest / 2), highest, highest})});
  if (cases.dtype() != cases.node().Type("output_dtype", pb::DT_FLOAT)) return;
  cases.AddLongSums([](auto count, auto term) {
    // The rise at the end pools the whole row.
    std::vector<judge::Number> row(count, term);
    row.back() *= 2;
    return Sample{{Values({1, count}, std::move(row))}};
  });
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs IsotonicOps() {
  return {
      {"IsotonicRegression", Takes(kData).Gives(kFloating, kIndices), kRealArithmetic,
       ShapeOfIsotonicRegression, RunIsotonicRegression, inputs::IsotonicRegressionCases,
       Judged(judge::IsotonicRegression, judge::RequireSegmentsOfFit)},
  };
}

}  // namespace opcompat::kernels
