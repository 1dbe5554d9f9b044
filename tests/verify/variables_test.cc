// Ops on resource variables, as functions from the old values to the new.

#include "kernels/variables.h"

#include <algorithm>
#include <span>
#include <utility>

#include "kernels/inputs/cases.h"
#include "kernels/kernels.h"
#include "kernels/shape_query.h"
#include "registry/op_def.h"
#include "support/catch.h"
#include "verify/compare/case_run.h"
#include "verify/cross_dtype/eligibility.h"
#include "verify/emit_cases.h"
#include "verify/fixtures.h"

namespace opcompat {
namespace {

Tensor FloatVector(const std::vector<float>& values) {
  return Tensor::Of(pb::DT_FLOAT, {std::ssize(values)}, values);
}

VerifyOptions StrictInFloat() {
  VerifyOptions options;
  options.selection = OnlyDtypes({pb::DT_FLOAT});
  options.is_strict = true;
  return options;
}

}  // namespace

TEST_CASE("variables: a call takes the old values, and gives the outputs and the new values") {
  const pb::OpDef& gather = *BundledOps().Get("ResourceGather").def;
  const Tensor old = FloatVector({3, 5}), index = Tensor::Of<int>(pb::DT_INT32, {1}, {1});
  const OpCall call = MakeCall(gather, {}, {old, index});
  CHECK(CallInputDtypes(call.node) == std::vector{pb::DT_FLOAT, pb::DT_INT32});
  CHECK(RunKernel(call) == std::vector{FloatVector({5}), old});

  const pb::OpDef& add = *BundledOps().Get("AssignAddVariableOp").def;
  CHECK(RunKernel(MakeCall(add, {}, {old, old})) == std::vector{FloatVector({6, 10})});
  CHECK_THROWS_AS(RunKernel(MakeCall(add, {}, {old, index})), InvalidInput);
}

TEST_CASE("variables: a shape query names each variable") {
  const ShapeAnswer answer =
      AnswerShapeQuery(*BundledOps().Get("ResourceGather").def, {"[7,3]", "[?]"}, {});
  REQUIRE(answer.outputs.size() == 2);
  CHECK(DescribePartialShape(answer.outputs[0].shape) == "[?,3]");
  CHECK(answer.outputs[1].name == "resource");
  CHECK(DescribePartialShape(answer.outputs[1].shape) == "[7,3]");
}

TEST_CASE("variables: a finding names the variable that is wrong, on a shrunk input") {
  PlantedBackend keeps_old_m([](const OpCall& call, const auto& run) {
    Outcome outcome = run(call);
    if (!outcome.outputs.empty()) outcome.outputs[1] = call.inputs[1];
    return outcome;
  });
  const Verification verification =
      Verify(SomeOps({"ResourceApplyAdam"}), keeps_old_m, StrictInFloat());
  REQUIRE(KeysOf(verification) == std::vector<std::string>{"error kernel-wrong ResourceApplyAdam"});
  CHECK_CONTAINS(TextOf(verification.findings[0]), "var = [1], m = [");
  CHECK_CONTAINS(TextOf(verification.findings[0]), "in variable 'm'");
}

TEST_CASE("variables: an optimizer that misreads any one input is caught, even in bfloat16") {
  for (const std::string& op : OpsToTest()) {
    if (KernelFamily(op) != "variable" || op.find("Apply") == std::string::npos) continue;
    const Registry ops = SomeOps({op});
    const ArgList& args = ops.Get(op).def->input_arg();
    for (int input = 0; input < args.size(); ++input) {
      // Dual averaging computes the weights anew.
      const bool is_unused = input == 0 && op.ends_with("AdagradDA");
      if (is_unused || args[input].name() == "indices") continue;
      PlantedBackend misreads([&](OpCall call, const auto& run) {
        Tensor& tensor = call.inputs[input];
        for (std::int64_t n = 0; n < tensor.size(); ++n) {
          judge::Store(tensor, n, judge::Load(tensor, n) * 0.75L);
        }
        return run(call);
      });
      OpNode node{.op = ops.Get(op).def.get(), .attrs = {{"T", TypeAttr(pb::DT_BFLOAT16)}}};
      if (FindAttr(*node.op, "Tindices") != nullptr)
        node.attrs["Tindices"] = TypeAttr(pb::DT_INT32);
      INFO(op << " " << args[input].name());
      CHECK(std::ranges::any_of(inputs::MakeCases(op, node, 0), [&](const inputs::Case& given) {
        return RunCase(op, given.call, misreads, nullptr).fault.has_value();
      }));
    }
  }
}

TEST_CASE("variables: emitted cases replay, and catch an update that does nothing") {
  const Registry ops = SomeOps({"ResourceScatterUpdate", "ResourceSparseApplyAdagrad"});
  const std::vector<RecordedCase> cases = ParseCases(EmitCases(ops, StrictInFloat()), "cases");
  ReferenceBackend kernels;
  CHECK(std::cmp_equal(ReplayOn(kernels, cases, ops).tally.passed, cases.size()));

  PlantedBackend idle([](const OpCall& call, const auto& run) {
    Outcome outcome = run(call);
    if (!outcome.outputs.empty()) outcome.outputs[0] = call.inputs[0];
    return outcome;
  });
  CHECK(ReplayOn(idle, cases, ops).verification.findings.size() == 2);
}

TEST_CASE("variables: a repeated index may keep any of its updates, so no case file records one") {
  const Registry ops = SomeOps({"ResourceScatterUpdate"});
  PlantedBackend first_wins([](OpCall call, const auto& run) {
    Tensor &indices = call.inputs[1], &updates = call.inputs[2];
    if (indices.rank() == 1 && indices.dtype == pb::DT_INT32 && updates.shape == indices.shape) {
      std::ranges::reverse(std::span(reinterpret_cast<int*>(indices.bytes.data()), indices.size()));
      std::ranges::reverse(std::span(reinterpret_cast<int*>(updates.bytes.data()), updates.size()));
    }
    return run(call);
  });
  CHECK(Verify(ops, first_wins, StrictInFloat()).findings.empty());
  const std::vector<RecordedCase> cases = ParseCases(EmitCases(ops, StrictInFloat()), "cases");
  CHECK(ReplayOn(first_wins, cases, ops).tally.failed == 0);
}

TEST_CASE("variables: an op on a resource that has no record is never run") {
  PlantedBackend forbidden([](const OpCall& call, const auto&) -> Outcome {
    throw Error("{} was run", call.node.op->name());
  });
  const Registry ops = SomeOps({"ResourceCountUpTo", "TensorArrayReadV3"});
  for (const Cell& cell : Verify(ops, forbidden, {}).cells) {
    CHECK(cell.status == CellStatus::kUntested);
  }
  for (const OpEntry& op : ops.ops()) CHECK(cross_dtype::FindReasonNotToRun(*op.def));
}

}  // namespace opcompat
