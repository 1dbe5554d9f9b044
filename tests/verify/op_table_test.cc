// What must hold for every record in the table of ops.

#include "base/text.h"
#include "kernels/inputs/cases.h"
#include "kernels/kernels.h"
#include "registry/attr_value.h"
#include "registry/dtype.h"
#include "support/catch.h"
#include "verify/compare/case_run.h"
#include "verify/compare/scratch_outputs.h"
#include "verify/fixtures.h"
#include "verify/generated/plan.h"

namespace opcompat {
namespace {

// The op's node in its usual dtypes, or in the first ones in which it has a result to compare.
OpNode UsualNodeOf(const std::string& op) {
  ReferenceBackend kernels;
  for (const Job& job : PlanFor(BundledOps().Get(op), kernels, {}).jobs) {
    for (const inputs::Case& given : inputs::MakeCases(op, job.node, 0)) {
      if (RunCase(op, given.call, kernels, nullptr).comparison.compared > 0) return job.node;
    }
  }
  throw Error("no case of {} has a result to compare", op);
}

void SpoilElement(Tensor& tensor, std::int64_t offset) {
  if (tensor.dtype == pb::DT_STRING) {
    tensor.strings[offset] += "x";
  } else if (judge::FloatFormatOf(tensor.dtype) != nullptr) {
    const judge::Number value = judge::Load(tensor, offset);
    judge::Store(tensor, offset, value + (1 + judge::Magnitude(value)) / 4);
  } else {
    tensor.bytes[offset * ElementSize(tensor.dtype)] ^= 1;
  }
}

// Changes every element: by 10% in half and bfloat16, and by 0.1% in wider floats.
void SpoilSlightly(Tensor& tensor) {
  const std::size_t bytes = ElementSize(tensor.dtype);
  for (std::int64_t offset = 0, size = tensor.size(); offset < size; ++offset) {
    if (judge::FloatFormatOf(tensor.dtype) == nullptr || bytes == 1) {
      SpoilElement(tensor, offset);
      continue;
    }
    const judge::Number value = judge::Load(tensor, offset);
    const judge::Real error = bytes == 2 ? 0.1L : 1e-3L;
    judge::Store(tensor, offset, value == 0.0L ? error : value * (1 + error));
  }
}

// Whether some case fails if `spoil` changes that output of the op's kernel.
bool IsCaught(const std::string& op, const std::vector<inputs::Case>& cases, std::size_t output,
              void (*spoil)(Tensor&)) {
  PlantedBackend backend([&](const OpCall& call, const auto& run) {
    Outcome outcome = run(call);
    if (output < outcome.outputs.size()) spoil(outcome.outputs[output]);
    return outcome;
  });
  return std::ranges::any_of(cases, [&](const inputs::Case& given) {
    return RunCase(op, given.call, backend, nullptr).fault.has_value();
  });
}

bool IsEverSpecified(const std::string& op, const std::vector<inputs::Case>& cases,
                     std::size_t output) {
  return std::ranges::any_of(cases, [&](const inputs::Case& given) {
    const judge::Arrays outputs = judge::Judge(op, given.call).outputs;
    return output < outputs.size() &&
           std::ranges::any_of(outputs[output].elements, [](const judge::Element& element) {
             return element.bound != judge::Bound::kUnspecified;
           });
  });
}

// The values that a bool attr can have, or a string attr that lists them.
std::vector<pb::AttrValue> ChoicesOf(const pb::AttrDef& attr) {
  if (attr.type() == "bool") return {BoolAttr(false), BoolAttr(true)};
  std::vector<pb::AttrValue> choices;
  for (const std::string& value : attr.allowed_values().list().s()) {
    // Only GPU kernels take this layout.
    if (value != "NCHW_VECT_C") choices.push_back(StringAttr(value));
  }
  return attr.type() == "string" ? choices : std::vector<pb::AttrValue>();
}

}  // namespace

TEST_CASE("table: no case of any op is dropped as mistyped") {
  for (const std::string& op : OpsToTest()) {
    INFO(op);
    const std::vector<std::string> misfits = inputs::FindMisfits(op, UsualNodeOf(op));
    CAPTURE(misfits);
    CHECK(misfits.empty());
  }
}

TEST_CASE("table: the cases have each value of each flag and of each listed string") {
  for (const std::string& op : OpsToTest()) {
    const OpNode node = UsualNodeOf(op);
    const std::vector<inputs::Case> cases = inputs::MakeCases(op, node, 0);
    for (const pb::AttrDef& attr : node.op->attr()) {
      for (const pb::AttrValue& choice : ChoicesOf(attr)) {
        const auto has_it = [&](const inputs::Case& given) {
          return AttrValuesEqual(*given.call.node.Find(attr.name()), choice);
        };
        if (std::ranges::none_of(cases, has_it))
          FAIL_CHECK(op << " has no case with " << attr.name() << " = "
                        << DescribeAttrValue(choice));
      }
    }
  }
}

TEST_CASE("table: one wrong element or a wrong shape in any output is caught") {
  const auto first_element = [](Tensor& tensor) {
    if (tensor.size() > 0) SpoilElement(tensor, 0);
  };
  const auto last_element = [](Tensor& tensor) {
    if (tensor.size() > 0) SpoilElement(tensor, tensor.size() - 1);
  };
  const auto shape = [](Tensor& tensor) { tensor.shape.push_back(1); };
  for (const std::string& op : OpsToTest()) {
    const std::vector<inputs::Case> cases = inputs::MakeCases(op, UsualNodeOf(op), 0);
    const std::size_t output_count = judge::Judge(op, cases.front().call).outputs.size();
    INFO(op << ", whose first case must be valid");
    CHECK(output_count > 0);
    for (std::size_t output = 0; output < output_count; ++output) {
      INFO("output " << output);
      // Some ops have outputs that are only scratch space for their gradients, in any shape.
      const bool is_unused = output > 0 && !IsEverSpecified(op, cases, output);
      const std::vector<const pb::ArgDef*> args = FlatOutputArgs(cases.front().call.node);
      if (is_unused && output < args.size() && IsScratchOutput(*args[output])) continue;
      CHECK(IsCaught(op, cases, output, shape));
      if (is_unused) continue;
      CHECK(IsCaught(op, cases, output, first_element));
      CHECK(IsCaught(op, cases, output, last_element));
    }
  }
}

TEST_CASE("table: a slight error in the first output is caught in every dtype") {
  const ReferenceBackend kernels;
  for (const std::string& op : OpsToTest()) {
    for (const Job& job : PlanFor(BundledOps().Get(op), kernels, {}).jobs) {
      const std::vector<inputs::Case> cases = inputs::MakeCases(op, job.node, 0);
      if (!IsCaught(op, cases, 0, SpoilSlightly) && IsEverSpecified(op, cases, 0))
        FAIL_CHECK(op << " in " << job.label);
    }
  }
}

TEST_CASE("table: a shape function gives nothing false from shapes alone") {
  for (const std::string& op : OpsToTest()) {
    ReferenceBackend kernels;
    for (const inputs::Case& given : inputs::MakeCases(op, UsualNodeOf(op), 0)) {
      const Outcome outcome = kernels.Run(given.call);
      if (outcome.kind != Outcome::Kind::kOutputs) continue;
      for (const std::string_view known : {"shapes", "ranks", "nothing"}) {
        INFO(op << ", knowing " << known);
        std::vector<PartialInput> inputs;
        for (const Tensor& input : given.call.inputs) {
          PartialShape& shape = inputs.emplace_back().shape;
          if (known != "nothing")
            shape.dims = known == "shapes" ? input.shape : Shape(input.rank(), kUnknownSize);
        }
        const std::vector<PartialShape> shapes = InferShapes(given.call.node, inputs);
        const auto agrees = [](const PartialShape& shape, const Tensor& output) {
          return !shape.dims ||
                 std::ranges::equal(*shape.dims, output.shape, [](auto size, auto real) {
                   return size == kUnknownSize || size == real;
                 });
        };
        CHECK(std::ranges::equal(shapes, outcome.outputs, agrees));
      }
    }
  }
}

TEST_CASE("a case that needs an attr which the signature lacks is listed as a misfit") {
  const Registry old =
      SomeOps({"LeakyRelu"}, [](pb::OpDef& op) { AttrOf(op, "alpha").set_name("slope"); });
  const Plan plan = PlanFor(old.ops().front(), ReferenceBackend(), {});
  CHECK_CONTAINS(Join(inputs::FindMisfits("LeakyRelu", plan.jobs.at(0).node), "; "), "alpha = ");
}

TEST_CASE("a cell says what its results were compared with") {
  ReferenceBackend kernels;
  const Verification verification = Verify(SomeOps({"Neg", "RandomUniform"}), kernels, {});
  CHECK(CellOf(verification, "Neg", pb::DT_FLOAT).basis == CellBasis::kJudge);
  CHECK(CellOf(verification, "RandomUniform", pb::DT_FLOAT).basis == CellBasis::kNone);
}

}  // namespace opcompat
