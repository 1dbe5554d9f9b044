#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "kernels/judge/array.h"

// Running error analysis and automatic differentiation, for definitions of several steps. A
// definition writes the op's formula once. That gives each result a bound which follows from the
// steps, and gives the gradient op its expected values without a formula of its own. Inexact is for
// real floating-point numbers, and bounds rounding errors only. The optimizers use Estimate
// (ops/variable/estimate.h), which also covers underflow, complex numbers and integers, but has no
// gradients.
namespace opcompat::judge {

class Computation;

// A true value, and the largest error of a kernel that rounds after every step.
struct Inexact {
  static constexpr std::int64_t kUntraced = -1;

  // An exact constant. Each operation needs one operand that belongs to a Computation.
  Inexact(Real value = 0, Real error = 0, Computation* computation = nullptr)
      : value(value), error(error), computation(computation) {}

  Inexact Exp() const;
  Inexact Log() const;
  Inexact Power(Real exponent) const;
  Inexact Clipped(Real limit) const;
  // A gradient op is given results of the forward pass. If there is a `saved` one, it stands in for
  // the result here, in the derivative too.
  Inexact Sigmoid(std::optional<Real> saved) const;
  Inexact Tanh(std::optional<Real> saved) const;
  Inexact OrSaved(std::optional<Real> saved) const;

  // Whether a kernel might have computed `number` for this value.
  bool Admits(Real number) const { return std::abs(number - value) <= error; }
  // What an output of that dtype must be.
  Element AsElement(pb::DataType dtype) const;

  Real value, error;
  Computation* computation;
  // Set if the value depends on one of the computation's variables.
  std::int64_t node = kUntraced;
};

using Inexacts = std::vector<Inexact>;

Inexact operator+(const Inexact& a, const Inexact& b);
Inexact operator-(const Inexact& a, const Inexact& b);
Inexact operator*(const Inexact& a, const Inexact& b);
Inexact operator/(const Inexact& a, const Inexact& b);

Array ArrayOfInexacts(pb::DataType dtype, const Shape& shape, const Inexacts& values);

// The precision that steps round to, and the record of the steps that depend on variables.
class Computation {
 public:
  explicit Computation(pb::DataType dtype);
  Computation(const Computation&) = delete;
  Computation& operator=(const Computation&) = delete;

  Inexacts Constants(const Array& array);
  Inexacts Variables(const Array& array);
  // A kernel may first round a float attr to its dtype.
  Inexact Attribute(Real value);

  // The terms may be added in any order.
  Inexact Sum(const Inexacts& terms);
  // The error that is allowed in a sum of `count` terms, as a fraction of the sum of |terms|. It is
  // tighter than RoundingsOfTerms: half an epsilon for each addition, and a lower cap in half and
  // bfloat16.
  Real RelativeErrorOfSum(std::int64_t count) const;

  // Call AddGradient with the upstream gradient of each output, then Backpropagate once.
  void AddGradient(const Inexact& output, Real gradient);
  void Backpropagate();
  Inexacts GradientsOf(const Inexacts& values);

  // For the operators and methods of Inexact. Gives the result of a step, with `roundings` times
  // epsilon added to its error.
  Inexact Step(Real value, Real error, Real roundings);
  Real function_roundings() const { return function_roundings_; }
  // Records that `result` depends on `operand`, if that is traced.
  void Link(Inexact& result, const Inexact& operand, const Inexact& derivative);

 private:
  struct Total {
    void Add(const Inexact& term);

    Real sum = 0, magnitudes = 0, error = 0;
    std::int64_t count = 0;
  };
  struct Edge {
    std::int64_t operand, result;
    Real derivative, error;
  };

  Inexact ValueOf(const Total& total);
  std::int64_t NewNode();

  const FloatFormat& format_;
  Real epsilon_, function_roundings_;
  std::vector<Edge> edges_;
  // One for each node.
  std::vector<Total> gradients_;
};

}  // namespace opcompat::judge
