#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "verify/judge/arithmetic.h"
#include "verify/judge/definitions.h"

namespace opcompat::judge {
namespace {

using Terms = std::vector<Element>;
using Fold = std::function<Element(const Terms&, pb::DataType)>;

Definition Reduction(const Fold& fold) {
  return Single([=](const Call& call) {
    const Array& input = call[0];
    Require(call[1].rank() <= 1, "the axes must be a scalar or a vector");
    Shape kept = input.shape, reduced(input.rank(), 1), squeezed;
    std::vector<bool> is_reduced(input.rank());
    for (const std::int64_t given : Integers(call[1])) {
      const std::int64_t axis = Axis(given, input.rank());
      if (is_reduced[axis]) throw UnspecifiedCall("an axis is named twice");
      is_reduced[axis] = true;
      std::swap(kept[axis], reduced[axis]);
    }
    Array output = Build(input.dtype, kept, [&](const Index& place) {
      Terms terms;
      ForEachIndex(reduced, [&](Index index) {
        std::ranges::transform(index, place, index.begin(), std::plus());
        terms.push_back(input.At(index));
      });
      return fold(terms, input.dtype);
    });
    for (std::int64_t axis = 0; axis < input.rank(); ++axis) {
      if (!is_reduced[axis]) squeezed.push_back(kept[axis]);
    }
    if (!call.node.Bool("keep_dims", false)) output.shape = squeezed;
    return output;
  });
}

Summation SummationOf(const Terms& terms, pb::DataType dtype) {
  Summation total(dtype);
  for (const Element& term : terms) total.Add(term.value);
  return total;
}

Element IntegerProduct(const Terms& factors, pb::DataType dtype) {
  Element product = Exactly(1);
  for (const Element& factor : factors) {
    product = IntegerResult(Times(IntegerOf(product.value), IntegerOf(factor.value)), dtype);
    if (!product.IsSpecified()) break;
  }
  return product;
}

Element ProductOf(const Terms& factors, pb::DataType dtype) {
  const FloatFormat* format = FloatFormatOf(dtype);
  if (format == nullptr) return IntegerProduct(factors, dtype);
  Number product = 1;
  // The extremes that some order of the factors reaches.
  Real largest = 1, smallest = 1;
  for (const Element& factor : factors) {
    product *= factor.value;
    const Real magnitude = Magnitude(factor.value);
    if (magnitude != 0) (magnitude < 1 ? smallest : largest) *= magnitude;
  }
  if (!format->IsInRange(largest) || !format->IsInRange(smallest)) return Unspecified();
  return {product, Bound::kCorrectlyRounded, static_cast<Real>(factors.size()), Magnitude(product)};
}

Definition Extreme(Element (*choose)(const Element&, const Element&)) {
  return Reduction([=](const Terms& terms, pb::DataType dtype) {
    if (terms.empty()) return Unspecified();
    Element extreme = std::accumulate(terms.begin(), terms.end(), terms.front(), choose);
    const FloatFormat* format = FloatFormatOf(dtype);
    if (format != nullptr && format->IsSubnormal(extreme.real()))
      extreme.tolerated = ToleratedDeviation::kSubnormal;
    return extreme;
  });
}

Array SumOfInputs(const Call& call) {
  for (const Array& input : call.inputs) Require(input.shape == call[0].shape, "shapes differ");
  return Build(call[0].dtype, call[0].shape, [&](const Index& index) {
    Summation total(call[0].dtype);
    for (const Array& input : call.inputs) total.Add(input.At(index).value);
    return total.Sum();
  });
}

Array SegmentSum(const Call& call) {
  const Array& data = call[0];
  const Index ids = IntegerVector(call[1]);
  Require(data.rank() > 0 && data.shape[0] == std::ssize(ids), "each row needs one segment id");
  Require(std::ranges::is_sorted(ids) && (ids.empty() || ids[0] >= 0), "the ids are not sorted");
  const Shape shape = Replaced(data.shape, 0, ids.empty() ? 0 : ids.back() + 1);
  return Build(data.dtype, shape, [&](const Index& index) {
    Summation total(data.dtype);
    const auto [first, end] = std::equal_range(ids.begin(), ids.end(), index[0]);
    for (auto id = first; id != end; ++id) {
      total.Add(data.At(Replaced(index, 0, id - ids.begin())).value);
    }
    return total.Sum();
  });
}

void AppendSoftmax(std::span<const Element> row, bool takes_log, std::vector<Element>& output) {
  const Real top = std::ranges::max(row, {}, &Element::real).real();
  Real sum = 0;
  for (const Element& logit : row) sum += std::exp(logit.real() - top);
  // The sum rounds, and so do the shift, the exponential and the last step.
  const Real roundings = static_cast<Real>(row.size()) + 2;
  for (const Element& logit : row) {
    const Real shifted = logit.real() - top;
    if (!std::isfinite(sum) || !std::isfinite(shifted)) {
      output.push_back(Unspecified());
    } else if (takes_log) {
      // The sum has a term of 1, whose rounding error the logarithm passes on unchanged.
      const Real value = shifted - std::log(sum);
      output.push_back({.value = value,
                        .bound = Bound::kApproximate,
                        .roundings = roundings,
                        .size = 1 - value,
                        .is_sum = true});
    } else {
      const Real value = std::exp(shifted) / sum;
      output.push_back({value, Bound::kApproximate, roundings - shifted, value});
    }
  }
}

Definition Softmax(bool takes_log) {
  return Single([=](const Call& call) {
    const Array& logits = call[0];
    const std::size_t length = logits.shape[Axis(-1, logits.rank())];
    Array output{logits.dtype, logits.shape};
    for (std::size_t first = 0; first < logits.elements.size(); first += length) {
      AppendSoftmax(std::span(logits.elements).subspan(first, length), takes_log, output.elements);
    }
    return output;
  });
}

Array LocalResponseNormalization(const Call& call) {
  const Array& input = call[0];
  const std::int64_t radius = call.node.Int("depth_radius");
  const Real bias = call.node.Float("bias"), alpha = call.node.Float("alpha"),
             beta = call.node.Float("beta");
  Require(input.rank() == 4 && radius >= 0, "the input must have rank 4");
  return Build(input.dtype, input.shape, [&](const Index& index) -> Element {
    Real squares = 0, roundings = 4;
    for (std::int64_t depth = 0; depth < input.shape[3]; ++depth) {
      if (std::abs(depth - index[3]) > radius) continue;
      squares += std::norm(input.At(Replaced(index, 3, depth)).value);
      roundings += 1;
    }
    const Real value = input.At(index).real() / std::pow(bias + alpha * squares, beta);
    if (!(bias > 0 && alpha >= 0 && std::isfinite(value))) return Unspecified();
    return {value, Bound::kApproximate, roundings * std::max(beta, 1.0L), std::abs(value)};
  });
}

bool IsTrue(const Element& element) { return element.real() != 0; }

}  // namespace

void DefineReductions(Definitions& ops) {
  ops["Sum"] =
      Reduction([](const Terms& terms, auto dtype) { return SummationOf(terms, dtype).Sum(); });
  ops["Mean"] =
      Reduction([](const Terms& terms, auto dtype) { return SummationOf(terms, dtype).Mean(); });
  ops["Prod"] = Reduction(ProductOf);
  ops["Max"] = Extreme(Larger);
  ops["Min"] = Extreme(Smaller);
  ops["All"] = Reduction(
      [](const Terms& terms, auto) { return Boolean(std::ranges::all_of(terms, IsTrue)); });
  ops["Any"] = Reduction(
      [](const Terms& terms, auto) { return Boolean(std::ranges::any_of(terms, IsTrue)); });
  ops["AddN"] = Single(SumOfInputs);
  ops["SegmentSum"] = Single(SegmentSum);
  ops["Softmax"] = Softmax(false);
  ops["LogSoftmax"] = Softmax(true);
  ops["LRN"] = Single(LocalResponseNormalization);
}

}  // namespace opcompat::judge
