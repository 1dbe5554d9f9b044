#include "kernels/ops/variable/optimizer.h"

namespace opcompat::judge {
namespace {

using kernels::Operand;

// Kernels may refuse a scalar outside its range, or treat it as zero.
bool HasMeaning(Operand operand, Number value) {
  if (operand == Operand::kRatePower) return value.real() <= 0;
  if (operand == Operand::kL1 || operand == Operand::kL2) return value.real() >= 0;
  return (operand != Operand::kRate && operand != Operand::kStepCount) || value.real() > 0;
}

// Checks the shapes of the dense op's inputs, and returns its scalars.
std::vector<Estimate> CheckedScalars(const kernels::Optimizer& optimizer, const Call& call) {
  std::vector<Estimate> scalars;
  for (std::size_t input = 0; input < optimizer.operands.size(); ++input) {
    const Operand operand = optimizer.operands[input];
    if (operand <= Operand::kGradient) {
      Require(call[input].shape == call[0].shape, "the variables and the gradient differ in shape");
      continue;
    }
    const Element& scalar = Scalar(call[input]);
    if (!HasMeaning(operand, scalar.value)) throw UnspecifiedCall("a scalar is out of range");
    scalars.emplace_back(scalar, call[0].dtype);
  }
  return scalars;
}

// The elements of the rows [first, first + count) of an array, as a vector.
Array RowsAsVector(const Array& array, std::int64_t first, std::int64_t count) {
  const std::int64_t width = NumElements(From(array.shape, 1));
  const auto begin = array.elements.begin() + first * width;
  return {array.dtype, {count * width}, {begin, begin + count * width}};
}

}  // namespace

UpdatePlace::UpdatePlace(const OpNode& node, std::vector<Element> variables, pb::DataType dtype,
                         const Estimate& gradient, const std::vector<Estimate>& scalars,
                         unsigned conventions)
    : node_(&node),
      variables_(std::move(variables)),
      dtype_(dtype),
      gradient_(gradient),
      scalars_(&scalars),
      conventions_(conventions) {}

bool UpdatePlace::Follows(Convention convention) {
  depends_on_convention_ = true;
  return (conventions_ & convention) != 0;
}

Estimate UpdatePlace::Set(int index, const Estimate& value) {
  variables_[index] = value.ToElement();
  const bool is_infinite = value.Overflows() && Follows(kRereadsOverflow);
  return is_infinite ? value * value.Constant(kInfinity) : value;
}

Estimate UpdatePlace::Larger(const Estimate& a, const Estimate& b) {
  return (a.IsNan() || b.IsNan()) && !Follows(kDropsNan) ? a + b : a.AtLeast(b);
}

Estimate UpdatePlace::Shrunk(const Estimate& value, const Estimate& amount,
                             const Estimate& divisor) {
  if (value.IsNan()) return Follows(kDropsNan) ? value.Constant(0) : value;
  return value.Shrunk(amount) / divisor;
}

Arrays DenseUpdate(const kernels::Optimizer& optimizer, const Call& call) {
  const std::vector<Estimate> scalars = CheckedScalars(optimizer, call);
  const Array& gradients = call[optimizer.GradientInput()];
  Arrays variables(call.inputs.begin(), call.inputs.begin() + optimizer.VariableCount());
  std::vector<Element> old(variables.size());
  for (std::size_t offset = 0; offset < gradients.elements.size(); ++offset) {
    for (std::size_t n = 0; n < old.size(); ++n) old[n] = call[n].elements[offset];
    const Estimate gradient(gradients.elements[offset], gradients.dtype);
    for (unsigned conventions = 0; conventions <= UpdatePlace::kAllConventions; ++conventions) {
      UpdatePlace place(call.node, old, gradients.dtype, gradient, scalars, conventions);
      optimizer.definition(place);
      for (std::size_t n = 0; n < old.size(); ++n) {
        Element& result = variables[n].elements[offset];
        result = conventions == 0 ? place.variables()[n] : Either(result, place.variables()[n]);
      }
      if (!place.depends_on_convention()) break;
    }
  }
  return variables;
}

Arrays SparseUpdate(const kernels::Optimizer& optimizer, const Call& call) {
  const int count = optimizer.VariableCount(), gradient = optimizer.GradientInput();
  const Index rows = IntegerVector(call[gradient + 1]);
  const Shape& shape = call[0].shape;
  Require(!shape.empty(), "a variable must have rows");
  Require(call[gradient].shape == Replaced(shape, 0, std::ssize(rows)),
          "the gradient needs a row for each index");
  Require(IsInside(rows, Shape(rows.size(), shape[0])), "an index is out of range");
  Arrays variables(call.inputs.begin(), call.inputs.begin() + count);
  for (const Array& variable : variables) {
    Require(variable.shape == shape, "the variables differ in shape");
  }

  Arrays dense = call.inputs;
  dense.erase(dense.begin() + gradient + 1);
  const auto update_rows = [&](std::int64_t row, std::int64_t position, std::int64_t row_count) {
    for (int n = 0; n < count; ++n) dense[n] = RowsAsVector(variables[n], row, row_count);
    dense[gradient] = RowsAsVector(call[gradient], position, row_count);
    const Arrays updated = DenseUpdate(optimizer, {call.node, call.tensors, dense});
    for (int n = 0; n < count; ++n) {
      std::ranges::copy(updated[n].elements,
                        variables[n].elements.begin() + row * updated[n].shape[0]);
    }
  };
  // The scalars must be right even if there are no rows.
  update_rows(0, 0, 0);
  for (std::int64_t position = 0; position < std::ssize(rows); ++position) {
    update_rows(rows[position], position, 1);
  }
  return variables;
}

}  // namespace opcompat::judge
