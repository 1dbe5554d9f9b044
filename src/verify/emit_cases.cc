#include "verify/emit_cases.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "base/parallel.h"
#include "base/text.h"
#include "kernels/inputs/cases.h"
#include "kernels/inputs/common_cases.h"
#include "kernels/judge/judge.h"
#include "verify/generated/plan.h"
#include "verify/recorded.h"

namespace opcompat {
namespace {

// The tolerance for recorded cases ignores conditioning, and is only 2 ULP in narrow dtypes.
bool IsWellConditioned(const judge::Element& element) {
  return element.HasOneRightValue() && element.size <= 4 * judge::Magnitude(element.value);
}

bool HasSubnormal(const judge::Array& output) {
  const judge::FloatFormat* format = judge::FloatFormatOf(output.dtype);
  return format != nullptr &&
         std::ranges::any_of(output.elements, [&](const judge::Element& element) {
           return element.bound != judge::Bound::kCopied &&
                  format->IsSubnormal(format->Round(element.real()));
         });
}

std::optional<RecordedCase> AsRecorded(std::string_view reference, inputs::Case given) {
  // With larger tensors, the cases of all ops would not fit in one file that can be read back.
  const auto is_large = [](const Tensor& input) { return input.size() >= inputs::kBeyondHalf / 2; };
  if (given.is_sweep || std::ranges::any_of(given.call.inputs, is_large)) return std::nullopt;
  judge::Expectation expectation = judge::Judge(reference, given.call);
  if (expectation.kind == judge::Expectation::Kind::kUnspecified) return std::nullopt;
  if (given.is_elementwise) {
    judge::Array& output = expectation.outputs.at(0);
    for (judge::Element& element : output.elements) {
      if (HasSubnormal({output.dtype, {}, {element}})) element = judge::Unspecified();
    }
    inputs::KeepElements(given.call, output, IsWellConditioned);
    expectation = judge::Judge(reference, given.call);
    if (expectation.outputs.at(0).elements.empty()) return std::nullopt;
  }
  RecordedCase recorded = CaseOf(given.call);
  if (expectation.kind == judge::Expectation::Kind::kInvalid) {
    recorded.error = expectation.reason;
    return recorded;
  }
  for (const judge::Array& output : expectation.outputs) {
    if (!std::ranges::all_of(output.elements, &judge::Element::HasOneRightValue) ||
        HasSubnormal(output)) {
      return std::nullopt;
    }
    recorded.outputs.push_back(judge::TensorOf(output));
  }
  return recorded;
}

}  // namespace

std::string EmitCases(const Registry& registry, const VerifyOptions& options) {
  std::vector<std::string> texts(registry.ops().size());
  ParallelFor(texts.size(), [&](std::size_t op) {
    ReferenceBackend kernels;
    const Plan plan = PlanFor(registry.ops()[op], kernels, options);
    for (const Job& job : plan.jobs) {
      for (inputs::Case& given : inputs::MakeCases(plan.reference, job.node, options.seed)) {
        const std::optional<RecordedCase> recorded = AsRecorded(plan.reference, std::move(given));
        if (!recorded) continue;
        // Where terms cancel, a correct kernel can miss the tolerance for recorded cases. Our own
        // kernels show which cases those are.
        const OpCall call = CallOf(*recorded, *plan.op->def);
        if (!CompareWithRecord(*recorded, plan.reference, call, kernels.Run(call)).fault)
          texts[op] += FormatCase(*recorded);
      }
    }
  });
  return Join(texts, "");
}

}  // namespace opcompat
