#include "kernels/inputs/common_cases.h"

#include "registry/dtype.h"

namespace opcompat::inputs {

using judge::Number;

Input VectorOf(const std::vector<Number>& values) { return Values({std::ssize(values)}, values); }

void UnaryCases(CaseSet& cases) {
  for (const Shape& shape : std::vector<Shape>{{}, {0, 3}, {2, 3}}) {
    cases.Add({Data(shape, Fill::kPositive)});
  }
  cases.AddElementwise({Data({kShort})});
  cases.AddElementwise({Data({kLong}, Fill::kWide)});
  const std::vector<Number> edges = EdgeValues(cases.dtype());
  for (const Number edge : edges) cases.AddElementwise({VectorOf({edge})});
  // Twice, so that none is only in the tail.
  std::vector<Number> twice = edges;
  twice.insert(twice.end(), edges.begin(), edges.end());
  cases.AddElementwise({VectorOf(twice)});
  if (KindOf(cases.dtype()) == DtypeKind::kFloat && ElementSize(cases.dtype()) == 2) {
    cases.AddSweep();
  }
  cases.Add({Scalar(0)});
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
  std::vector<Number> firsts, seconds;
  for (const Number edge : edges) {
    firsts.insert(firsts.end(), edges.size(), edge);
    seconds.insert(seconds.end(), edges.begin(), edges.end());
  }
  cases.AddElementwise({VectorOf(firsts), VectorOf(seconds)});
  for (int count = 0; count < 8; ++count)
    cases.AddElementwise({Data({3}, kEdges), Data({3}, kEdges)});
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

}  // namespace opcompat::inputs
