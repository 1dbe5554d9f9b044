#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "kernels/judge/numbers.h"

// The judge's own matrix arithmetic, in plain loops.
namespace opcompat::judge {

class PlainMatrix {
 public:
  using Entries = std::function<Number(std::int64_t row, std::int64_t column)>;

  PlainMatrix(std::int64_t rows, std::int64_t columns, const Entries& entries);
  static PlainMatrix Identity(std::int64_t size);

  std::int64_t rows() const { return rows_; }
  std::int64_t columns() const { return columns_; }
  const std::vector<Number>& values() const { return values_; }
  Number operator()(std::int64_t row, std::int64_t column) const {
    return values_[row * columns_ + column];
  }
  Number& operator()(std::int64_t row, std::int64_t column) {
    return values_[row * columns_ + column];
  }

  PlainMatrix operator+(const PlainMatrix& other) const;
  PlainMatrix operator-(const PlainMatrix& other) const;
  PlainMatrix operator*(const PlainMatrix& other) const;
  PlainMatrix operator*(Number factor) const;

  PlainMatrix Adjoint() const;
  PlainMatrix Column(std::int64_t column) const;
  // With zeros on the other side of the diagonal.
  PlainMatrix Triangle(bool is_lower) const;
  // The Hermitian matrix that has this lower triangle.
  PlainMatrix MirroredLower() const;

  // The Frobenius norm.
  Real Norm() const;
  Number Trace() const;
  bool HasNan() const;

 private:
  std::int64_t rows_, columns_;
  std::vector<Number> values_;
};

using PlainMatrices = std::vector<PlainMatrix>;

struct Inversion {
  PlainMatrix inverse;
  Number determinant = 1;
  // The product of the norms of the matrix and its inverse. It is infinite if the matrix is
  // singular, and `inverse` then means nothing.
  Real condition = kInfinity;
};

// Gauss-Jordan elimination that takes the largest remaining element as each pivot.
Inversion Invert(PlainMatrix matrix);

}  // namespace opcompat::judge
