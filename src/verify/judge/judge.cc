#include "verify/judge/judge.h"

#include <algorithm>

#include "verify/judge/definitions.h"

namespace opcompat::judge {
namespace {

const Definitions& AllDefinitions() {
  static const Definitions kDefinitions = [] {
    Definitions ops;
    for (const auto define :
         {DefineUnaryOps, DefineBinaryOps, DefineComparisons, DefineSpecialFunctions, DefineCasts,
          DefineReductions, DefineSearches, DefineMatrixOps, DefineWindowOps, DefineImageOps,
          DefineQuantizers, DefineShapeOps, DefineSlicingOps, DefineLayoutOps, DefineIndexingOps}) {
      define(ops);
    }
    return ops;
  }();
  return kDefinitions;
}

bool HasInvalidElement(const Array& array) {
  return std::ranges::any_of(
      array.elements, [](const Element& element) { return element.bound == Bound::kInvalid; });
}

}  // namespace

bool Knows(std::string_view op) { return AllDefinitions().contains(op); }

Expectation Judge(std::string_view op, const OpCall& call) {
  Call decoded{call.node, call.inputs, {}};
  for (const Tensor& input : call.inputs) decoded.inputs.push_back(ArrayOf(input));
  try {
    Expectation expectation{.outputs = AllDefinitions().at(std::string(op))(decoded)};
    if (std::ranges::any_of(expectation.outputs, HasInvalidElement)) {
      expectation.kind = Expectation::Kind::kInvalid;
      expectation.reason = "the result is not an integer";
    }
    return expectation;
  } catch (const InvalidInput& error) {
    return {.kind = Expectation::Kind::kInvalid, .reason = error.what()};
  } catch (const UnspecifiedCall&) {
    return {.kind = Expectation::Kind::kUnspecified};
  } catch (const NoKernel&) {  // an output past the size limit
    return {.kind = Expectation::Kind::kUnspecified};
  }
}

}  // namespace opcompat::judge
