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

void ForEachLongSum(std::string_view reference, const OpNode& node,
                    std::function<void(const LongSum&)> visit) {
  CaseSet cases(reference, node, 0);
  cases.OnLongSum(std::move(visit));
  kernels::GetOp(reference).cases(cases);
}

std::optional<OpCall> MakeLongSum(const OpNode& node, const LongSum& sum, std::int64_t count,
                                  judge::Real term) try {
  const Sample sample = sum(count, term);
  CaseSet cases(node.op->name(), node, 0);
  cases.Add(sample.inputs, sample.attrs);
  std::vector<Case> made = cases.Take();
  return made.empty() ? std::nullopt : std::optional(std::move(made.front().call));
} catch (const NoKernel&) {
  return std::nullopt;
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
