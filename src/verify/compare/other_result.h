#pragma once

#include <vector>

#include "kernels/inputs/random.h"
#include "kernels/judge/judge.h"

// Expectations that come from another run of a kernel, and not from the judge. Nothing is known
// about the op's arithmetic, so their bounds are generous, and are widened by as much as rounding
// the inputs would move the result.
namespace opcompat {

// A float or complex dtype.
bool IsInexact(pb::DataType dtype);

// The epsilon of the least precise inexact dtype, or 0 if there is none. An op may compute in the
// least precise of its dtypes, whatever that of an output.
judge::Real CoarsestEpsilon(const std::vector<pb::DataType>& dtypes);
judge::Real CoarsestEpsilon(const OpNode& node);

// Returns what an output of `dtype` must be, if another run gave `result`. An element that is NaN
// or overflows is left unspecified. In an elementwise op, the error of each element is measured
// against its own size; otherwise it is measured against the largest element.
judge::Array ExpectedFrom(const Tensor& result, pb::DataType dtype, judge::Real epsilon,
                          bool is_elementwise);

// Moves each inexact number by about `epsilon` of itself.
void Perturb(std::vector<Tensor>& inputs, judge::Real epsilon, inputs::Random& random);

// Widens the bounds by how far `moved`, the results of perturbed inputs, are from the expected
// ones. Returns false if they cannot be compared, because their shapes differ.
bool AllowFor(const std::vector<Tensor>& moved, judge::Expectation& expectation);

}  // namespace opcompat
