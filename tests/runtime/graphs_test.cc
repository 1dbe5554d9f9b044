#include "runtime/graph_builder.h"
#include "runtime/runtime.h"
#include "support/catch.h"
#include "support/real_runtime.h"

namespace opcompat {
namespace {

const pb::OpDef& OpIn(const pb::OpList& ops, std::string_view name) {
  return *std::ranges::find(ops.op(), name, &pb::OpDef::name);
}

Tensor FloatVector(const std::vector<float>& values) {
  return Tensor::Of(pb::DT_FLOAT, {std::ssize(values)}, values);
}

TEST_CASE("a session's optimizer is on or off as asked") {
  SKIP_WITHOUT_RUNTIME();
  Runtime runtime({.library = RealRuntime()});
  const pb::OpList ops = runtime.ListOps();
  const AttrMap floats{{"T", TypeAttr(pb::DT_FLOAT)}};
  // The optimizer turns log(x + 1) into log1p(x), which keeps a tiny x.
  GraphBuilder graph(runtime.GraphVersions().producer(), runtime.Device());
  const NodeOutput x = graph.AddFeed(FloatVector({1e-20F}));
  const NodeOutput one = graph.AddConstant(FloatVector({1}));
  const std::vector<NodeOutput> sum = graph.AddOp({&OpIn(ops, "AddV2"), floats}, {x, one});
  graph.Fetch(graph.AddOp({&OpIn(ops, "Log"), floats}, sum)[0], pb::DT_FLOAT);
  CHECK(runtime.RunGraph(graph.run(), false).outputs == std::vector{FloatVector({0})});
  CHECK(runtime.RunGraph(graph.run(), true).outputs == std::vector{FloatVector({1e-20F})});
}

TEST_CASE("the library infers the shapes of a graph, or refuses it") {
  SKIP_WITHOUT_RUNTIME();
  Runtime runtime({.library = RealRuntime()});
  const pb::OpList ops = runtime.ListOps();
  const auto infer = [&](const char* x, const char* y) {
    GraphBuilder graph(runtime.GraphVersions().producer(), runtime.Device());
    const auto sum = graph.AddOp({&OpIn(ops, "AddV2"), {{"T", TypeAttr(pb::DT_FLOAT)}}},
                                 {graph.AddPlaceholder(pb::DT_FLOAT, ParsePartialShape(x)),
                                  graph.AddPlaceholder(pb::DT_FLOAT, ParsePartialShape(y))});
    graph.Fetch(sum[0], pb::DT_FLOAT);
    const RunResult result = runtime.InferShapes(graph.run());
    return result.outputs.empty() ? "refused" : DescribePartialShape(InferredShapes(result)[0]);
  };
  CHECK(infer("[?,1]", "[3]") == "[?,3]");
  CHECK(infer("[]", "[]") == "[]");
  CHECK(infer("?", "[3]") == "?");
  CHECK(infer("[2]", "[3]") == "refused");
}

TEST_CASE("an op on a variable gives the same results in a graph, compiled and alone") {
  SKIP_WITHOUT_RUNTIME();
  Runtime runtime({.library = RealRuntime()});
  const pb::OpList ops = runtime.ListOps();
  const OpCall call{{&OpIn(ops, "AssignAddVariableOp"), {{"dtype", TypeAttr(pb::DT_FLOAT)}}},
                    {FloatVector({1, 2}), FloatVector({10, 20})}};
  const std::vector sum{FloatVector({11, 22})};
  CHECK(runtime.Run(call).outputs == sum);
  CHECK(runtime.RunCompiled(call).outputs == sum);
  GraphBuilder graph(runtime.GraphVersions().producer(), runtime.Device());
  graph.Fetch(
      graph.AddOp(call.node, {graph.AddFeed(call.inputs[0]), graph.AddFeed(call.inputs[1])})[0],
      pb::DT_FLOAT);
  CHECK(runtime.RunGraph(graph.run(), true).outputs == sum);
}

}  // namespace
}  // namespace opcompat
