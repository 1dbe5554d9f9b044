#include "kernels/ops/decomposition/matrix_cases.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "kernels/judge/definitions.h"

namespace opcompat::inputs {
namespace {

// More than the largest singular value of a matrix from RandomRealOrComplex.
judge::Real DominantSize(const Shape& shape) {
  const std::int64_t size = std::max(shape[shape.size() - 2], shape.back());
  return 2 + 2 * std::sqrt(static_cast<judge::Real>(size));
}

}  // namespace

Input DominantMatrices(CaseSet& cases, const Shape& shape) {
  return WithEntriesChanged(RandomRealOrComplex(cases, shape), [&](auto i, auto j, auto value) {
    return i == j ? value + std::copysign(DominantSize(shape), value.real()) : value;
  });
}

Input MatricesThatNeedPivoting(CaseSet& cases, const Shape& shape) {
  const judge::Real tiny = judge::CoarserFormatOf(cases.node()).epsilon();
  return WithEntriesChanged(RandomRealOrComplex(cases, shape), [&](auto i, auto j, auto value) {
    if (j == (i + 1) % shape.back()) return value + DominantSize(shape);
    return i == j ? value * tiny : value;
  });
}

Input HermitianMatrices(CaseSet& cases, const Shape& shape) {
  Input matrices = RandomRealOrComplex(cases, shape);
  std::vector<judge::Number>& values = ListedValues(matrices);
  const std::int64_t size = shape.back();
  for (std::int64_t n = 0; n < std::ssize(values); ++n) {
    const std::int64_t above = n % size - n / size % size;
    if (above == 0) values[n].imag(0);
    if (above > 0) values[n] = std::conj(values[n + above * (size - 1)]);
  }
  return matrices;
}

Input PositiveDefiniteMatrices(CaseSet& cases, const Shape& shape) {
  return WithEntriesChanged(HermitianMatrices(cases, shape), [&](auto i, auto j, auto value) {
    return i == j ? value + DominantSize(shape) : value;
  });
}

Input WithEntriesChanged(
    Input matrices,
    const std::function<judge::Number(std::int64_t, std::int64_t, judge::Number)>& change) {
  const std::int64_t rows = matrices.shape[matrices.shape.size() - 2],
                     columns = matrices.shape.back();
  std::int64_t n = 0;
  for (judge::Number& value : ListedValues(matrices)) {
    value = change(n / columns % rows, n % columns, value);
    ++n;
  }
  return matrices;
}

Input WithNanOutsideTriangle(Input matrices, bool is_lower) {
  return WithEntriesChanged(std::move(matrices), [&](auto i, auto j, auto value) {
    return (is_lower ? j > i : j < i) ? judge::kNan : value;
  });
}

void AddSquareMatrices(CaseSet& cases, MatrixKind kind, const Attrs& attrs) {
  for (const Shape& shape : std::vector<Shape>{{2, 3, 3},
                                               {1, 1},
                                               {2, 2, 2, 2},
                                               {4, 4},
                                               {kLargeMatrix, kLargeMatrix},
                                               {0, 2, 2},
                                               {2, 0, 0}}) {
    cases.Add({kind(cases, shape)}, attrs);
  }
  for (const judge::Real scale : ExtremeScales(cases)) {
    cases.Add({ScaledBy(kind(cases, {3, 3}), scale)}, attrs);
  }
  cases.Add({Data({2, 3})}, attrs);
  cases.Add({Data({2})}, attrs);
}

}  // namespace opcompat::inputs
