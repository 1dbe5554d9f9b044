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
    if (std::isnan(magnitude) || format->IsSubnormal(magnitude)) throw UnspecifiedCall("no order");
  }
}

// The positions along `axis` through `index`, from the largest value times `sign`; ties keep order.
Index Ranking(const Array& array, const Index& index, std::int64_t axis, Real sign) {
  std::vector<Real> keys;
  for (std::int64_t position = 0; position < array.shape[axis]; ++position) {
    keys.push_back(sign * array.At(Replaced(index, axis, position)).real());
  }
  Index positions(keys.size());
  std::iota(positions.begin(), positions.end(), 0);
  std::ranges::sort(positions, [&](std::int64_t a, std::int64_t b) {
    return keys[a] != keys[b] ? keys[a] > keys[b] : a < b;
  });
  return positions;
}

Element Position(std::int64_t position) { return Exactly(static_cast<Real>(position)); }

Definition ArgExtreme(Real sign) {
  return Single([=](const Call& call) {
    const Array& input = call[0];
    const std::int64_t axis = Axis(IntegerScalar(call[1]), input.rank());
    Require(input.shape[axis] > 0, "the axis is empty");
    RequireComparable(input);
    const pb::DataType dtype = call.node.Type("output_type", pb::DT_INT64);
    return Build(dtype, Erased(input.shape, axis), [&](const Index& position) {
      const Index ranking = Ranking(input, Inserted(position, axis, 0), axis, sign);
      const auto ranked = [&](int n) {
        return input.At(Inserted(position, axis, ranking[n])).value;
      };
      return ranking.size() > 1 && ranked(0) == ranked(1) ? Unspecified() : Position(ranking[0]);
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
    for (const std::int64_t position : Part(Ranking(input, row, axis, 1), 0, k)) {
      outputs[0].elements.push_back(has_order ? input.At(Replaced(row, axis, position))
                                              : Unspecified());
      outputs[1].elements.push_back(has_order ? Position(position) : Unspecified());
    }
  });
  return outputs;
}

Arrays Unique(const Call& call) {
  const Array& input = call[0];
  Require(input.rank() == 1, "the input must be a vector");
  RequireComparable(input);
  Array values{input.dtype}, positions{call.node.Type("out_idx", pb::DT_INT32), input.shape};
  for (const Element& element : input.elements) {
    const auto seen = std::ranges::find_if(values.elements, [&](const Element& value) {
      return value.value == element.value && value.text == element.text;
    });
    positions.elements.push_back(Position(seen - values.elements.begin()));
    if (seen == values.elements.end()) values.elements.push_back(element);
  }
  values.shape = {std::ssize(values.elements)};
  return {values, positions};
}

Array Where(const Call& call) {
  const Array& input = call[0];
  RequireComparable(input);
  Array positions{pb::DT_INT64, {0, input.rank()}};
  ForEachIndex(input.shape, [&](const Index& index) {
    if (input.At(index).value == Number(0)) return;
    ++positions.shape[0];
    for (const std::int64_t position : index) positions.elements.push_back(Position(position));
  });
  return positions;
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
      if (!(std::abs(excess) > 0.01L)) throw UnspecifiedCall("rounding decides");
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
