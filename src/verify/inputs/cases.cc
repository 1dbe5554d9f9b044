#include "verify/inputs/cases.h"

#include "verify/inputs/case_set.h"
#include "verify/inputs/tensor_slices.h"

namespace opcompat::inputs {
namespace {

const Recipes& AllRecipes() {
  static const Recipes kRecipes = [] {
    Recipes recipes;
    for (const auto add : {AddElementwiseRecipes, AddReductionRecipes, AddNetworkRecipes,
                           AddShapeRecipes, AddMovementRecipes}) {
      add(recipes);
    }
    return recipes;
  }();
  return kRecipes;
}

}  // namespace

std::vector<Case> MakeCases(std::string_view reference, const OpNode& node, std::uint32_t seed) {
  CaseSet cases(reference, node, seed);
  AllRecipes().at(std::string(reference))(cases);
  return cases.Take();
}

std::vector<std::string> FindMisfits(std::string_view reference, const OpNode& node) {
  CaseSet cases(reference, node, 0);
  AllRecipes().at(std::string(reference))(cases);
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
