#pragma once

#include <cmath>
#include <concepts>
#include <type_traits>

#include "kernels/core/arrays.h"

// Division of scalars. An integer divisor of 0 throws, and the least int64 over -1 wraps.
namespace opcompat::kernels {

inline Int WrappingNegate(Int x) { return static_cast<Int>(-static_cast<Unsigned>(x)); }

// Truncates integers.
template <typename T>
T Quotient(T x, T y) {
  if constexpr (std::is_integral_v<T>) {
    if (y == 0) throw InvalidInput("integer division by zero");
  }
  if constexpr (std::is_same_v<T, Int>) {
    if (y == -1) return WrappingNegate(x);
  }
  return x / y;
}

// Has the sign of `x`.
template <typename T>
T Remainder(T x, T y) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(static_cast<Unsigned>(x) - static_cast<Unsigned>(Quotient(x, y)) * y);
  } else {
    return std::fmod(x, y);
  }
}

// Whether flooring a quotient differs from truncating it.
template <typename T>
bool OpposesDivisor(T remainder, T y) {
  if constexpr (std::is_unsigned_v<T>) {
    return false;
  } else {
    return remainder != 0 && (remainder < 0) != (y < 0);
  }
}

template <std::integral T>
T FlooredQuotient(T x, T y) {
  return Quotient(x, y) - (OpposesDivisor(Remainder(x, y), y) ? 1 : 0);
}

// Has the sign of `y`.
template <typename T>
T FlooredRemainder(T x, T y) {
  const T remainder = Remainder(x, y);
  return OpposesDivisor(remainder, y) ? remainder + y : remainder;
}

}  // namespace opcompat::kernels
