#include "kernels/inputs/cases.h"

#include "kernels/inputs/tensor_slices.h"
#include "kernels/op_table.h"

namespace opcompat::inputs {

std::vector<Case> MakeCases(std::string_view reference, const OpNode& node, std::uint32_t seed) {
  CaseSet cases(reference, node, seed);
  kernels::GetOp(reference).cases(cases);
  return cases.Take();
}

std::vector<std::string> FindMisfits(std::string_view reference, const OpNode& node) {
  CaseSet cases(reference, node, 0);
  kernels::GetOp(reference).cases(cases);
  return cases.misfits();
}

void KeepElements(OpCall& call, const judge::Array& output, bool (*keeps)(const judge::Element&)) {
  std::vector<std::int64_t> positions;
  for (std::int64_t position = 0; position < std::ssize(output.elements); ++position) {
    if (keeps(output.elements[position])) positions.push_back(position);
  }
  for (Tensor& input : call.inputs) {
    if (input.rank() == 1) input = PickAlong(input, 0, positions);
  }
}

}  // namespace opcompat::inputs
