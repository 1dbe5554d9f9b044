#include "kernels/op_family.h"

namespace opcompat::kernels {
namespace {

Shapes ShapeOfHistogram(const ShapeContext& context) {
  MergeSizes(context.WithRank(1, 1)[0], 2, "the length of the range and 2");
  const std::optional<Int> bins = context.ScalarConstant(2);
  return {Shape{bins ? AtLeast(*bins, 1, "the number of bins") : kUnknownSize}};
}

Tensors RunHistogram(const KernelContext& context) {
  const Array<Wide> values = Load<Wide>(context.inputs[0]), range = Load<Wide>(context.inputs[1]);
  if (!range.allFinite() || range[0] >= range[1]) {
    throw InvalidInput("the range must be finite and must rise");
  }
  if (values.hasNaN()) throw InvalidInput("NaN belongs to no bin");
  Indices counts(context.shape()[0]);
  const auto bins = static_cast<Wide>(counts.size());
  const Array<Wide> places = (values - range[0]) * bins / (range[1] - range[0]);
  for (const Wide place : places) ++counts[static_cast<Int>(std::clamp<Wide>(place, 0, bins - 1))];
  return {IndexTensor(context.dtype(), context.shape(), counts)};
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

// How many values lie below an edge between two bins. A value within a few rounding errors of the
// edge may be counted on either side.
struct CountBelow {
  Real least = 0, most = 0;
};

// One count for each edge, including the two ends.
std::vector<CountBelow> CountsBelowEdges(const Call& call) {
  Require(call[1].shape == Shape{2}, "the range must have two ends");
  const std::int64_t bins = IntegerScalar(call[2]);
  const Real low = call[1].elements[0].real(), high = call[1].elements[1].real();
  if (!std::isfinite(high - low)) throw UnspecifiedCall("the range is not finite");
  Require(bins > 0 && low < high, "there are no bins");
  // Integers may be placed by arithmetic in double.
  const FloatFormat* own_format = FloatFormatOf(call[0].dtype);
  const FloatFormat& format = own_format != nullptr ? *own_format : *FloatFormatOf(pb::DT_DOUBLE);
  const Real width = (high - low) / static_cast<Real>(bins);
  const Real slack = 4 * format.epsilon() * std::max(std::abs(low), std::abs(high));
  const bool divides_exactly = width == std::ldexp(1.0L, std::ilogb(width));
  const auto is_held = [&](Real value) { return format.Round(value) == value; };
  std::vector<CountBelow> counts(NumElements({bins + 1}));
  for (const Element& element : call[0].elements) {
    const Real value = element.real();
    if (std::isnan(value)) throw UnspecifiedCall("NaN belongs to no bin");
    for (std::int64_t n = 1; n <= bins; ++n) {
      const Real edge = n == bins ? kInfinity : low + static_cast<Real>(n) * width;
      const bool is_exact = divides_exactly && value == edge && is_held(value) && is_held(low) &&
                            is_held(high) && is_held(value - low);
      const bool is_near = !is_exact && std::abs(value - edge) <= slack;
      const bool is_below = n == bins || value < edge;
      counts[n].least += is_below && !is_near ? 1 : 0;
      counts[n].most += is_below || is_near ? 1 : 0;
    }
  }
  return counts;
}

Array Histogram(const Call& call) {
  const std::vector<CountBelow> below = CountsBelowEdges(call);
  Array counts = LeftToLaw(call.node.Type("dtype", pb::DT_INT32), {std::ssize(below) - 1});
  for (std::size_t bin = 0; bin < counts.elements.size(); ++bin) {
    const Real least = below[bin + 1].least - below[bin].most;
    if (least == below[bin + 1].most - below[bin].least) counts.elements[bin] = Exactly(least);
  }
  return counts;
}

void HistogramLaw(const Call& call, const Arrays& outputs) {
  const std::vector<CountBelow> below = CountsBelowEdges(call);
  Real total = 0;
  for (std::size_t bin = 0; bin < outputs[0].elements.size(); ++bin) {
    const Real count = outputs[0].elements[bin].real();
    total += count;
    if (count < 0 || total < below[bin + 1].least || total > below[bin + 1].most) {
      throw LawBroken("the bins up to {} hold {} values, where {} to {} belong", bin, total,
                      below[bin + 1].least, below[bin + 1].most);
    }
  }
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

void HistogramCases(CaseSet& cases) {
  cases.Add({Vector({-1, 0, 1, 2, 2, 5, 15}), Vector({0, 5}), Scalar(5)});
  cases.Add({Data({kShort}), Vector({-3, 4}), Scalar(3)});
  cases.Add({Data({3, 19}, Fill::kWhole), Vector({-4, 4}), Scalar(16)});
  cases.Add({Data({kShort}, Fill::kWide), Vector({-1000, 1000}), Scalar(19)});
  cases.Add({Data({}), Vector({0, 1}), Scalar(1)});
  cases.Add({Data({0}), Vector({0, 1}), Scalar(2)});
  cases.Add({Data({2}), Vector({1, 1}), Scalar(2)});
  cases.Add({Data({2}), Vector({0, 1}), Scalar(0)});
  cases.Add({Data({2}), Vector({0, 1, 2}), Scalar(2)});
  cases.AddLongSums([](auto count, auto term) {
    return Sample{{Constant({count}, term), Vector({0, 4}), Scalar(2)}};
  });
  std::vector<judge::Number> edges = EdgeValues(cases.dtype());
  std::erase_if(edges, [](judge::Number edge) { return std::isnan(edge.real()); });
  const judge::Real lowest = judge::FiniteLimitOf(cases.dtype(), -1);
  const judge::Real highest = judge::FiniteLimitOf(cases.dtype(), 1);
  for (const judge::Real share : {-0.6L, -0.2L, 0.2L, 0.6L}) {
    edges.emplace_back(std::trunc(share * highest));
  }
  // The last range is wider than the largest value of the dtype.
  for (const Input& range :
       {Vector({0, 8}), Vector({-5, 6}), Vector({0, highest}), Vector({lowest, highest})}) {
    for (const judge::Real bins : {4, 7}) cases.Add({VectorOf(edges), range, Scalar(bins)});
  }
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs HistogramOps() {
  return {{"HistogramFixedWidth", Takes(kData, kData, kIndices).Gives(kIndices), kRealArithmetic,
           ShapeOfHistogram, RunHistogram, inputs::HistogramCases,
           Judged(judge::Histogram, judge::HistogramLaw)}};
}

}  // namespace opcompat::kernels
