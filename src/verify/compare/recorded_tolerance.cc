#include "verify/compare/recorded_tolerance.h"

#include "kernels/kernels.h"

namespace opcompat {
namespace {

// Copies to each element of `expected` what the judge knows about its accuracy.
void ApplyJudgedTolerances(const judge::Array& judged, judge::Array& expected) {
  if (judged.dtype != expected.dtype || judged.shape != expected.shape) return;
  for (std::size_t offset = 0; offset < expected.elements.size(); ++offset) {
    const judge::Element& known = judged.elements[offset];
    judge::Element& element = expected.elements[offset];
    if (known.bound == judge::Bound::kCopied || known.bound == judge::Bound::kExact) {
      element.bound = judge::Bound::kCopied;
    } else if (known.is_sum) {
      element.size = known.size;
    }
  }
}

}  // namespace

judge::Expectation ExpectRecorded(std::string_view reference, const OpCall& call,
                                  const std::vector<Tensor>& recorded) {
  const judge::Bound inexact = KernelFamily(reference) == "special"
                                   ? judge::Bound::kRecordedSpecialFunction
                                   : judge::Bound::kRecorded;
  const std::vector<judge::Array> judged =
      judge::Knows(reference) ? judge::Judge(reference, call).outputs : std::vector<judge::Array>();
  judge::Expectation expectation;
  for (std::size_t output = 0; output < recorded.size(); ++output) {
    const Tensor& tensor = recorded[output];
    // A tensor of an unknown dtype has no elements to read, and no result will match its dtype.
    judge::Array& expected = expectation.outputs.emplace_back(
        IsStorable(tensor.dtype) ? judge::ArrayOf(tensor)
                                 : judge::Array{tensor.dtype, tensor.shape});
    const DtypeKind kind = KindOf(tensor.dtype);
    if (kind != DtypeKind::kFloat && kind != DtypeKind::kComplex) continue;
    for (judge::Element& element : expected.elements) element.bound = inexact;
    if (output < judged.size()) ApplyJudgedTolerances(judged[output], expected);
  }
  return expectation;
}

}  // namespace opcompat
