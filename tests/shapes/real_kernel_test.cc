// Compares our inference with what the kernels of a real TensorFlow refuse and return.

#include <fmt/format.h>

#include <algorithm>

#include "graph/shapes/run_shapes.h"
#include "kernels/kernels.h"
#include "kernels/shapes/shape_table.h"
#include "runtime/graph_builder.h"
#include "runtime/runtime.h"
#include "shapes/comparison.h"
#include "support/real_runtime.h"

namespace opcompat {
namespace {

// Whether we have no objection to the call, and it has no empty input. For other calls, TensorFlow
// may return anything.
bool IsSound(const OpCall& call) {
  KnownTensors inputs;
  for (const Tensor& input : call.inputs) {
    if (input.size() == 0) return false;
    inputs.push_back(KnownConstant(input));
    inputs.back().contents = input.shape;
  }
  return InferNode(ShapeStage::kImport, call.node, inputs).refusal.empty() &&
         InferNode(ShapeStage::kRun, call.node, inputs).refusal.empty();
}

void CompareWithRun(const OpCall& call, const RunResult& real, const TestGraph& graph, int version,
                    Tally& tally) {
  const std::string& op = call.node.op->name();
  const Model model = graph.Read();
  const Wiring wiring(model.graphs[0], FindNewestOp);
  const RunShapes ours(wiring);
  std::vector<ShapeFault> faults = ours.Faults();
  std::erase_if(
      faults, [&](const ShapeFault& fault) { return fault.is_uncertain || fault.since > version; });
  if (real.kind != RunResult::Kind::kOutputs)
    return tally.Add(faults.empty() ? "not-seen" : "caught", op);
  if (!faults.empty())
    return tally.Add("false-alarm", op, graph.Describe() + " => " + faults[0].reason);
  for (int i = 0; i < std::ssize(call.node.OutputDtypes()) && IsSound(call); ++i) {
    const KnownTensor known = ours.OutputOf(0, graph.def().node_size() - 1, i);
    const bool is_true =
        SaysNoMore(known.shape, real.outputs[i].shape) &&
        (!known.value || !IsPlainInteger(known.value->dtype) || *known.value == real.outputs[i]);
    tally.Add(is_true ? "true-shape" : "false-shape", op,
              fmt::format("{} => output {} {}, not {}", graph.Describe(), i,
                          kernels::Describe(known.shape), DescribeShape(real.outputs[i].shape)));
  }
}

// A call cannot hold a ref, nor a handle other than that of a variable.
bool CanRunAlone(const OpCall& call) {
  const auto has_refs = [](const ArgList& args) {
    return std::ranges::any_of(args, &pb::ArgDef::is_ref);
  };
  const pb::OpDef& op = *call.node.op;
  if (FindKernel(op.name())) return true;
  return kernels::FindShapeRow(op.name())->run && !has_refs(op.input_arg()) &&
         !std::ranges::count(op.attr(), "func", &pb::AttrDef::type) &&
         !std::ranges::count(op.attr(), "list(func)", &pb::AttrDef::type) &&
         !op.name().ends_with("Switch") && op.name() != "Enter" &&
         std::ranges::all_of(call.node.InputDtypes(), IsStorable) &&
         std::ranges::all_of(call.node.OutputDtypes(), IsStorable);
}

// Releases before 2.0 cannot be given attrs in an eager call. The placeholders declare no shapes,
// so that the import has nothing to refuse.
RunResult RunInSession(Runtime& runtime, int version, const OpCall& call) {
  GraphBuilder builder(version, "CPU:0");
  std::vector<NodeOutput> inputs;
  std::vector<Feed> feeds;
  for (const Tensor& value : call.inputs) {
    inputs.push_back(builder.AddPlaceholder(value.dtype, {}));
    feeds.push_back({inputs.back(), value});
  }
  std::vector<NodeOutput> outputs = builder.AddOp(call.node, inputs);
  GraphRun run{builder.run().graph, std::move(outputs), std::move(feeds)};
  // Some attrs, and the defaults of others, are newer than the release.
  for (pb::NodeDef& node : *run.graph.mutable_node()) {
    if (node.op() != call.node.op->name()) continue;
    auto& attrs = *node.mutable_attr();
    const auto is_default = [&](const pb::AttrEntry& attr) {
      return !call.node.attrs.contains(attr.key());
    };
    attrs.erase(std::remove_if(attrs.begin(), attrs.end(), is_default), attrs.end());
  }
  return runtime.RunGraph(run, false);
}

}  // namespace

TEST_CASE("the real kernels refuse all that we say they do, and give the shapes that we infer") {
  SKIP_WITHOUT_RUNTIME();
  Runtime runtime({.library = RealRuntime()});
  const pb::OpList ops = runtime.ListOps();
  const int version = runtime.GraphVersions().producer();
  Tally tally;
  ForEachMutatedCall([&](OpCall call, Dice& dice) {
    if (!FitToRelease(ops, call.node)) return false;
    // A kernel that we never rely on to refuse would only crash on wrong input.
    const kernels::ShapeRow& row = *kernels::FindShapeRow(call.node.op->name());
    if (!CanRunAlone(call) || (row.is_lax && !row.strict_within && !IsSound(call))) return false;
    const RunResult real = runtime.version().starts_with("1.")
                               ? RunInSession(runtime, version, call)
                               : runtime.Run(call);
    if (real.kind != RunResult::Kind::kOutputs && real.kind != RunResult::Kind::kError) {
      tally.Add("not-run", call.node.op->name(), real.message);
      return false;
    }
    for (int view = 0; view < 2; ++view)
      CompareWithRun(call, real, PartlyKnownGraph(call, dice), version, tally);
    return real.kind == RunResult::Kind::kOutputs;
  });
  tally.Print({"false-alarm", "false-shape", "not-run"});
  const std::string overclaims = tally.List("false-alarm") + tally.List("false-shape");
  INFO(overclaims);
  CHECK(overclaims.empty());
  CHECK(tally.Total("caught") > tally.Total("not-seen"));
}

}  // namespace opcompat
