#include "verify/inputs/cases.h"

#include "verify/inputs/case_set.h"
#include "verify/tensor_parts.h"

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

void KeepPlaces(OpCall& call, const judge::Array& output, bool (*keeps)(const judge::Element&)) {
  std::vector<std::int64_t> places;
  for (std::int64_t place = 0; place < std::ssize(output.elements); ++place) {
    if (keeps(output.elements[place])) places.push_back(place);
  }
  for (Tensor& input : call.inputs) {
    if (input.rank() == 1) input = PickAlong(input, 0, places);
  }
}

}  // namespace opcompat::inputs
