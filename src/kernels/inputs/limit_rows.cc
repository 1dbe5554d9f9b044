#include "kernels/inputs/limit_rows.h"

#include "kernels/judge/arithmetic.h"

namespace opcompat::inputs {
namespace {

using Numbers = std::vector<judge::Number>;

Numbers LimitsOf(pb::DataType dtype) {
  const judge::Real lowest = judge::FiniteLimitOf(dtype, -1);
  const judge::Real highest = judge::FiniteLimitOf(dtype, 1);
  const judge::FloatFormat* format = judge::FloatFormatOf(dtype);
  if (format == nullptr) return {lowest, lowest + 1, highest - 1, highest};
  Numbers limits{lowest, -1, 2, highest, judge::kNan};
  if (format->has_infinity()) limits.insert(limits.end(), {-judge::kInfinity, judge::kInfinity});
  return limits;
}

Input MatrixOfWidth(std::int64_t width, const Numbers& values) {
  return Values({std::ssize(values) / width, width}, values);
}

}  // namespace

std::vector<Input> RowsOfLimits(CaseSet& cases) {
  // A complex number has no order, and arithmetic on one with an infinite part is unspecified.
  if (judge::IsComplex(cases.dtype())) return {};
  // Long enough for a vector loop and its tail.
  constexpr std::int64_t kWidth = 19;
  const Numbers limits = LimitsOf(cases.dtype());
  Numbers triples, one_among_many;
  for (const judge::Number& first : limits) {
    for (const judge::Number& second : limits) {
      for (const judge::Number& third : limits)
        triples.insert(triples.end(), {first, second, third});
      one_among_many.insert(one_among_many.end(), kWidth, first);
      one_among_many.end()[-cases.random().Whole(1, kWidth)] = second;
    }
  }
  return {MatrixOfWidth(3, triples), MatrixOfWidth(kWidth, one_among_many)};
}

Input RowsAsColumns(const Input& matrix) {
  const auto& values = std::get<Numbers>(matrix.content);
  const std::int64_t rows = matrix.shape[0], columns = matrix.shape[1];
  Numbers transposed(values.size());
  for (std::int64_t offset = 0; offset < rows * columns; ++offset) {
    transposed[offset % columns * rows + offset / columns] = values[offset];
  }
  return MatrixOfWidth(rows, transposed);
}

std::int64_t CountThatWraps(pb::DataType dtype) {
  const auto format = IntegerFormatOf(dtype);
  return format && format->bits <= 16 ? std::int64_t{1} << format->bits : 0;
}

}  // namespace opcompat::inputs
