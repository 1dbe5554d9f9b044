#include "kernels/ops/decomposition/plain_matrix.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace opcompat::judge {

PlainMatrix::PlainMatrix(std::int64_t rows, std::int64_t columns, const Entries& entries)
    : rows_(rows), columns_(columns), values_(NumElements({rows, columns})) {
  for (std::int64_t i = 0; i < rows * columns; ++i) values_[i] = entries(i / columns, i % columns);
}

PlainMatrix PlainMatrix::Identity(std::int64_t size) {
  return {size, size, [](auto i, auto j) { return Number(i == j ? 1 : 0); }};
}

PlainMatrix PlainMatrix::operator+(const PlainMatrix& other) const {
  return {rows_, columns_, [&](auto i, auto j) { return (*this)(i, j) + other(i, j); }};
}

PlainMatrix PlainMatrix::operator-(const PlainMatrix& other) const {
  return {rows_, columns_, [&](auto i, auto j) { return (*this)(i, j) - other(i, j); }};
}

PlainMatrix PlainMatrix::operator*(const PlainMatrix& other) const {
  return {rows_, other.columns_, [&](auto i, auto j) {
            Number sum = 0;
            for (std::int64_t k = 0; k < columns_; ++k) sum += (*this)(i, k) * other(k, j);
            return sum;
          }};
}

PlainMatrix PlainMatrix::operator*(Number factor) const {
  return {rows_, columns_, [&](auto i, auto j) { return (*this)(i, j) * factor; }};
}

PlainMatrix PlainMatrix::Adjoint() const {
  return {columns_, rows_, [&](auto i, auto j) { return std::conj((*this)(j, i)); }};
}

PlainMatrix PlainMatrix::Column(std::int64_t column) const {
  return {rows_, 1, [&](auto i, auto /*j*/) { return (*this)(i, column); }};
}

PlainMatrix PlainMatrix::Triangle(bool is_lower) const {
  return {rows_, columns_,
          [&](auto i, auto j) { return (is_lower ? i >= j : i <= j) ? (*this)(i, j) : 0; }};
}

PlainMatrix PlainMatrix::MirroredLower() const {
  return {rows_, columns_, [&](auto i, auto j) {
            if (i == j) return Number((*this)(i, i).real());
            return i > j ? (*this)(i, j) : std::conj((*this)(j, i));
          }};
}

Real PlainMatrix::Norm() const {
  Real squares = 0;
  for (const Number& value : values_) squares += std::norm(value);
  return std::sqrt(squares);
}

Number PlainMatrix::Trace() const {
  Number sum = 0;
  for (std::int64_t i = 0; i < rows_; ++i) sum += (*this)(i, i);
  return sum;
}

bool PlainMatrix::HasNan() const {
  return std::ranges::any_of(
      values_, [](Number value) { return std::isnan(value.real()) || std::isnan(value.imag()); });
}

Inversion Invert(PlainMatrix matrix) {
  const std::int64_t size = matrix.rows();
  const Real norm = matrix.Norm();
  PlainMatrix steps = PlainMatrix::Identity(size);
  Number determinant = 1;
  // The rows and columns that have had no pivot yet, and the row of each column's pivot.
  std::vector<std::int64_t> rows(size), pivot_rows(size);
  std::iota(rows.begin(), rows.end(), 0);
  std::vector<std::int64_t> columns = rows;
  while (!rows.empty()) {
    std::int64_t best_row = 0, best_column = 0;
    Real largest = 0;
    for (std::int64_t i = 0; i < std::ssize(rows); ++i) {
      for (std::int64_t j = 0; j < std::ssize(columns); ++j) {
        const Real square = std::norm(matrix(rows[i], columns[j]));
        if (square <= largest) continue;
        largest = square;
        best_row = i;
        best_column = j;
      }
    }
    if (!(largest > 0)) return {steps, 0};
    const std::int64_t row = rows[best_row], column = columns[best_column];
    const Number pivot = matrix(row, column);
    determinant *= (best_row + best_column) % 2 == 0 ? pivot : -pivot;
    pivot_rows[column] = row;
    rows.erase(rows.begin() + best_row);
    columns.erase(columns.begin() + best_column);
    for (const std::int64_t j : columns) matrix(row, j) /= pivot;
    for (std::int64_t j = 0; j < size; ++j) steps(row, j) /= pivot;
    for (std::int64_t i = 0; i < size; ++i) {
      const Number factor = matrix(i, column);
      if (i == row || factor == Number(0)) continue;
      for (const std::int64_t j : columns) matrix(i, j) -= factor * matrix(row, j);
      for (std::int64_t j = 0; j < size; ++j) steps(i, j) -= factor * steps(row, j);
    }
  }
  return {{size, size, [&](auto i, auto j) { return steps(pivot_rows[i], j); }},
          determinant,
          norm * steps.Norm()};
}

}  // namespace opcompat::judge
