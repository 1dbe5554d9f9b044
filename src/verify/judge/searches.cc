#include <algorithm>
#include <cmath>
#include <numeric>

#include "verify/judge/definitions.h"

namespace opcompat::judge {
namespace {

// Where NaN goes in an order is a convention, and a flushed subnormal ties with zero.
void RequireComparable(const Array& array) {
  const FloatFormat* format = FloatFormatOf(array.dtype);
  if (format == nullptr) return;
  for (const Element& element : array.elements) {
    const Real magnitude = Magnitude(element.value);
    if (std::isnan(magnitude) || format->IsSubnormal(magnitude)) throw Unspecified("no order");
  }
}

// The places along `axis` through `index`, from the largest value times `sign`; ties keep order.
Index Ranking(const Array& array, const Index& index, std::int64_t axis, Real sign) {
  std::vector<Real> keys;
  for (std::int64_t place = 0; place < array.shape[axis]; ++place) {
    keys.push_back(sign * array.At(Replaced(index, axis, place)).real());
  }
  Index places(keys.size());
  std::iota(places.begin(), places.end(), 0);
  std::ranges::sort(places, [&](std::int64_t a, std::int64_t b) {
    return keys[a] != keys[b] ? keys[a] > keys[b] : a < b;
  });
  return places;
}

Element Position(std::int64_t place) { return Exactly(static_cast<Real>(place)); }

Definition ArgExtreme(Real sign) {
  return Single([=](const Call& call) {
    const Array& input = call[0];
    const std::int64_t axis = Axis(IntegerScalar(call[1]), input.rank());
    Require(input.shape[axis] > 0, "the axis is empty");
    RequireComparable(input);
    const pb::DataType dtype = call.node.Type("output_type", pb::DT_INT64);
    return Build(dtype, Erased(input.shape, axis), [&](const Index& place) {
      const Index ranking = Ranking(input, Inserted(place, axis, 0), axis, sign);
      const auto ranked = [&](int n) { return input.At(Inserted(place, axis, ranking[n])).value; };
      return ranking.size() > 1 && ranked(0) == ranked(1) ? Open() : Position(ranking[0]);
    });
  });
}

Arrays TopK(const Call& call) {
  const Array& input = call[0];
  const std::int64_t axis = Axis(-1, input.rank()), k = IntegerScalar(call[1]);
  Require(k >= 0 && k <= input.shape[axis], "k is out of range");
  RequireComparable(input);
  const bool has_order = call.node.Bool("sorted", true) || k == 1;
  const Shape shape = Replaced(input.shape, axis, k);
  Arrays outputs{{input.dtype, shape}, {call.node.Type("index_type", pb::DT_INT32), shape}};
  ForEachIndex(Replaced(shape, axis, 1), [&](const Index& row) {
    for (const std::int64_t place : Part(Ranking(input, row, axis, 1), 0, k)) {
      outputs[0].elements.push_back(has_order ? input.At(Replaced(row, axis, place)) : Open());
      outputs[1].elements.push_back(has_order ? Position(place) : Open());
    }
  });
  return outputs;
}

Arrays Unique(const Call& call) {
  const Array& input = call[0];
  Require(input.rank() == 1, "the input must be a vector");
  RequireComparable(input);
  Array values{input.dtype}, places{call.node.Type("out_idx", pb::DT_INT32), input.shape};
  for (const Element& element : input.elements) {
    const auto seen = std::ranges::find_if(values.elements, [&](const Element& value) {
      return value.value == element.value && value.text == element.text;
    });
    places.elements.push_back(Position(seen - values.elements.begin()));
    if (seen == values.elements.end()) values.elements.push_back(element);
  }
  values.shape = {std::ssize(values.elements)};
  return {values, places};
}

Array Where(const Call& call) {
  const Array& input = call[0];
  RequireComparable(input);
  Array places{pb::DT_INT64, {0, input.rank()}};
  ForEachIndex(input.shape, [&](const Index& index) {
    if (input.At(index).value == Number(0)) return;
    ++places.shape[0];
    for (const std::int64_t place : index) places.elements.push_back(Position(place));
  });
  return places;
}

Real IntersectionOverUnion(const Array& boxes, std::int64_t a, std::int64_t b) {
  Real area_a = 1, area_b = 1, shared = 1;
  for (const std::int64_t axis : {0, 1}) {
    const Real a0 = boxes.At({a, axis}).real(), a1 = boxes.At({a, axis + 2}).real();
    const Real b0 = boxes.At({b, axis}).real(), b1 = boxes.At({b, axis + 2}).real();
    area_a *= std::abs(a1 - a0);
    area_b *= std::abs(b1 - b0);
    shared *= std::max(0.0L, std::min(std::max(a0, a1), std::max(b0, b1)) -
                                 std::max(std::min(a0, a1), std::min(b0, b1)));
  }
  return shared == 0 ? 0 : shared / (area_a + area_b - shared);
}

Arrays NonMaxSuppression(const Call& call) {
  const Array &boxes = call[0], &scores = call[1];
  const std::int64_t limit = IntegerScalar(call[2]);
  const Real max_overlap = Scalar(call[3]).real(), min_score = Scalar(call[4]).real();
  Require(scores.rank() == 1 && boxes.shape == Shape{scores.shape[0], 4}, "the shapes are wrong");
  Require(limit >= 0 && max_overlap >= 0 && max_overlap <= 1, "a limit is out of range");
  RequireComparable(scores);
  Index kept;
  for (const std::int64_t box : Ranking(scores, {0}, 0, 1)) {
    if (std::ssize(kept) == limit || scores.At({box}).real() <= min_score) break;
    const bool is_hidden = std::ranges::any_of(kept, [&](std::int64_t better) {
      const Real excess = IntersectionOverUnion(boxes, box, better) - max_overlap;
      if (!(std::abs(excess) > 0.01L)) throw Unspecified("rounding decides");
      return excess > 0;
    });
    if (!is_hidden) kept.push_back(box);
  }
  const Array count{pb::DT_INT32, {}, {Position(std::ssize(kept))}};
  if (call.node.Bool("pad_to_max_output_size", false)) kept.resize(limit);
  return {Build(pb::DT_INT32, {std::ssize(kept)},
                [&](const Index& at) { return Position(kept[at[0]]); }),
          count};
}

}  // namespace

void DefineSearches(Definitions& ops) {
  ops["ArgMax"] = ArgExtreme(1);
  ops["ArgMin"] = ArgExtreme(-1);
  ops["TopKV2"] = TopK;
  ops["Unique"] = Unique;
  ops["Where"] = Single(Where);
  ops["NonMaxSuppressionV4"] = NonMaxSuppression;
}

}  // namespace opcompat::judge
