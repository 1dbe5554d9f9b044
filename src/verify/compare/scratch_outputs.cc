#include "verify/compare/scratch_outputs.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace opcompat {

bool IsScratchOutput(const pb::ArgDef& output) {
  const std::string name = Lowercase(output.name());
  return std::ranges::any_of(std::array{"reserve_space", "scratch", "workspace"},
                             [&](const char* word) { return name.find(word) != name.npos; });
}

Outcome IgnoringScratchShapes(Outcome outcome, const OpNode& node,
                              const judge::Expectation& expectation) {
  if (outcome.outputs.size() != expectation.outputs.size()) return outcome;
  const std::vector<const pb::ArgDef*> args = FlatOutputArgs(node);
  const auto is_unspecified = [](const judge::Element& element) {
    return element.bound == judge::Bound::kUnspecified;
  };
  for (std::size_t n = 0; n < std::min(args.size(), outcome.outputs.size()); ++n) {
    const judge::Array& expected = expectation.outputs[n];
    Tensor& output = outcome.outputs[n];
    if (output.shape != expected.shape &&
        (!expected.elements.empty() || IsScratchOutput(*args[n])) &&
        std::ranges::all_of(expected.elements, is_unspecified)) {
      output = Tensor::Zeros(output.dtype, expected.shape);
    }
  }
  return outcome;
}

}  // namespace opcompat
