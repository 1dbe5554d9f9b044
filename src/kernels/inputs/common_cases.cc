#include "kernels/inputs/common_cases.h"

#include <cmath>
#include <utility>

#include "kernels/judge/arithmetic.h"
#include "registry/dtype.h"

namespace opcompat::inputs {

using judge::Number;

namespace {

// So that no value is only in the tail of a vector loop.
Input Twice(const std::vector<Number>& values) {
  std::vector<Number> twice = values;
  twice.insert(twice.end(), values.begin(), values.end());
  return VectorOf(twice);
}

// Each extreme value with those that bring a sum, a product or a quotient back into range, and with
// ordinary ones.
void AddExtremePairs(CaseSet& cases) {
  const std::vector<Number> extremes = ExtremeValues(cases.dtype());
  const judge::FloatFormat* format = judge::FloatFormatOf(cases.dtype());
  if (format == nullptr) return AddAllPairs(cases, extremes, extremes);
  std::vector<Number> firsts, seconds;
  for (const Number x : extremes) {
    const Number inverse = 1.0L / x;
    for (const Number y : {x, -x, x * (1 - format->epsilon()), std::conj(x) * 0.6L, inverse * 0.7L,
                           inverse * inverse * 0.7L, Number(0), Number(0.3L), Number(-1.25L),
                           Number(3), cases.random().Pick(extremes)}) {
      if (!(judge::Magnitude(y) <= 2 * format->max())) continue;
      firsts.insert(firsts.end(), {x, y});
      seconds.insert(seconds.end(), {y, x});
    }
  }
  cases.AddElementwise({VectorOf(firsts), VectorOf(seconds)});
}

}  // namespace

Input VectorOf(const std::vector<Number>& values) { return Values({std::ssize(values)}, values); }

void UnaryCases(CaseSet& cases) {
  for (const Shape& shape : std::vector<Shape>{{}, {0, 3}, {2, 3}}) {
    cases.Add({Data(shape, Fill::kPositive)});
  }
  cases.AddElementwise({Data({kShort})});
  cases.AddElementwise({Data({kLong}, Fill::kWide)});
  const std::vector<Number> edges = EdgeValues(cases.dtype());
  for (const Number edge : edges) cases.AddElementwise({VectorOf({edge})});
  cases.AddElementwise({Twice(edges)});
  cases.AddElementwise({Twice(ExtremeValues(cases.dtype()))});
  if (KindOf(cases.dtype()) == DtypeKind::kFloat && ElementSize(cases.dtype()) == 2) {
    cases.AddSweep();
  }
  cases.Add({Scalar(0)});
}

Recipe UnaryCasesAround(std::vector<Number> points) {
  return [points = std::move(points)](CaseSet& cases) {
    UnaryCases(cases);
    std::vector<Number> values;
    for (const Number point : points) {
      for (const Number value : ValuesAround(point, cases.dtype())) values.push_back(value);
    }
    cases.AddElementwise({Twice(values)});
  };
}

void AddAllPairs(CaseSet& cases, const std::vector<Number>& firsts,
                 const std::vector<Number>& seconds) {
  std::vector<Number> xs, ys;
  for (const Number first : firsts) {
    xs.insert(xs.end(), seconds.size(), first);
    ys.insert(ys.end(), seconds.begin(), seconds.end());
  }
  cases.AddElementwise({VectorOf(xs), VectorOf(ys)});
}

void SameShapeCases(CaseSet& cases) {
  using enum Fill;
  for (const Shape& shape : std::vector<Shape>{{}, {0, 3}, {2, 3}}) {
    cases.Add({Data(shape), Data(shape, kPositive)});
  }
  for (const auto& [x, y] : {std::pair(kOrdinary, kOrdinary),
                             {kPositive, kPositive},
                             {kWhole, kPositive},
                             {kOrdinary, kWhole},
                             {kWhole, kWhole}}) {
    cases.AddElementwise({Data({kShort}, x), Data({kShort}, y)});
  }
  cases.AddElementwise({Data({kLong}, kWide), Data({kLong}, kWide)});
  const std::vector<Number> edges = EdgeValues(cases.dtype());
  AddAllPairs(cases, edges, edges);
  for (int count = 0; count < 8; ++count)
    cases.AddElementwise({Data({3}, kEdges), Data({3}, kEdges)});
  AddExtremePairs(cases);
  cases.Add({Data({2}), Data({3}, kPositive)});
}

void BinaryCases(CaseSet& cases) {
  SameShapeCases(cases);
  const std::vector<std::pair<Shape, Shape>> shapes{
      {{2, 1}, {3}}, {{3, 19}, {19}}, {{19}, {2, 1}}, {{2, 1, 3, 1}, {4, 1, 2}}, {{0, 1}, {2}}};
  for (const auto& [x, y] : shapes) cases.Add({Data(x), Data(y, Fill::kPositive)});
  // Kernels have paths of their own for a scalar on either side, and for some of its values.
  const Input edges = VectorOf(EdgeValues(cases.dtype()));
  for (const Input& scalar : {Scalar(2), Scalar(0.5L), Scalar(-3), Data({}, Fill::kEdges)}) {
    cases.AddElementwise({scalar, edges});
    cases.AddElementwise({edges, scalar});
  }
  // Invalid for a division or a power of integers.
  cases.Add({Vector({3, 4}), Vector({1, 0})});
  cases.Add({Vector({3, 4}), Vector({1, -1})});
}

Input EdgeData(Shape shape) { return Data(std::move(shape), Fill::kEdges); }

Recipe ForShapes(const std::vector<Shape>& shapes) {
  return [=](CaseSet& cases) {
    for (const Shape& shape : shapes) cases.Add({Data(shape, Fill::kEdges)});
  };
}

void AddHardRanges(CaseSet& cases) {
  // The distance from the start to the limit overflows the dtype.
  const judge::Real highest = judge::FiniteLimitOf(cases.dtype(), 1);
  const judge::Real step = std::ldexp(1.0L, std::ilogb(highest) - 1);
  cases.Add({Scalar(-3 * step), Scalar(3.5L * step), Scalar(step)});
  cases.Add({Scalar(3 * step), Scalar(-3 * step), Scalar(-step)});
  cases.AddLongSums([](auto count, auto term) {
    return Sample{{Scalar(0), Scalar(static_cast<judge::Real>(count) * term), Scalar(term)}};
  });
}

Input SegmentRuns(std::int64_t segments, std::int64_t length) {
  std::vector<judge::Number> ids;
  for (std::int64_t id = 0; id < segments; ++id) {
    ids.insert(ids.end(), length, static_cast<judge::Real>(id));
  }
  return VectorOf(ids);
}

}  // namespace opcompat::inputs
