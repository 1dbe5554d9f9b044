// Compares our inference with the import of a real TensorFlow.

#include <fmt/format.h>

#include <algorithm>

#include "graph/file/wire.h"
#include "graph/shapes/import_shapes.h"
#include "runtime/runtime.h"
#include "shapes/comparison.h"
#include "support/real_runtime.h"

namespace opcompat {
namespace {

class ImportComparison {
 public:
  ImportComparison() : runtime_({.library = RealRuntime()}), ops_(runtime_.ListOps()) {}

  Tally& tally() { return tally_; }
  bool IsNewest() const { return runtime_.version() == "2.19.1"; }

  bool Fit(OpNode& node) const { return FitToRelease(ops_, node); }

  // Returns whether the real import accepts the graph.
  bool Compare(const TestGraph& graph, const std::string& subject) {
    const Model model = graph.Read();
    const Wiring wiring(model.graphs[0], FindNewestOp);
    ImportShapes ours(wiring);
    const std::vector<ShapeFault> faults = ours.ImportGraph();
    const int last = graph.def().node_size() - 1;
    GraphRun run{graph.def()};
    for (int i = 0; i < wiring.Of(0).OutputCount(last); ++i) {
      run.fetches.push_back({graph.def().node(last).name(), i});
    }
    const RunResult real = runtime_.InferShapes(run);
    const bool refuses = !faults.empty() && faults[0].since <= version_;
    if (real.kind != RunResult::Kind::kOutputs) {
      tally_.Add(refuses ? "caught" : "missed", subject,
                 graph.Describe() + " => " + real.message.substr(0, 90));
      return false;
    }
    tally_.Add(refuses ? "false-alarm" : "accepted", subject,
               graph.Describe() + " => " + (refuses ? faults[0].reason : ""));
    int tensor = wiring.Of(0).first_output[last];
    for (const PartialShape& shape :
         faults.empty() ? InferredShapes(real) : std::vector<PartialShape>()) {
      CompareShape(ours.main_tensors()[tensor++], shape, subject, graph.Describe());
    }
    return true;
  }

  // Compares every tensor of the main graph, if it imports.
  void CompareWhole(const std::string& path) {
    const Model model = ReadModel(ReadModelFile(path));
    const Graph& graph = model.graphs[0];
    const Wiring wiring(graph, FindNewestOp);
    ImportShapes ours(wiring);
    const bool refuses = std::ranges::any_of(
        ours.ImportGraph(), [&](const ShapeFault& fault) { return fault.since <= version_; });
    GraphRun run;
    const bool is_bare = model.file->kind == &pb::GraphDef::default_instance();
    MergeWire(
        is_bare ? graph.bytes : LastPayload(graph.bytes, pb::MetaGraphDef::kGraphDefFieldNumber),
        run.graph);
    std::vector<std::string> ops;
    for (int node = 0; node < std::ssize(graph.main().nodes); ++node) {
      for (int i = 0; i < wiring.Of(0).OutputCount(node); ++i) {
        run.fetches.push_back({std::string(graph.main().nodes[node].name), i});
        ops.push_back(graph.main().nodes[node].op());
      }
    }
    const RunResult real = runtime_.InferShapes(run);
    if (real.kind != RunResult::Kind::kOutputs) return;
    tally_.Add(refuses ? "false-alarm" : "accepted", "(graph)", path);
    const std::vector<PartialShape> shapes = InferredShapes(real);
    for (std::size_t i = 0; i < shapes.size(); ++i) {
      CompareShape(ours.main_tensors()[i], shapes[i], ops[i], path + " " + run.fetches[i].node);
    }
  }

 private:
  void CompareShape(const KnownTensor& ours, const PartialShape& real, const std::string& subject,
                    const std::string& example) {
    if (ours.since > version_) return;
    const char* outcome = ours.shape == real.dims             ? "same-shape"
                          : SaysNoMore(ours.shape, real.dims) ? "knows-less"
                                                              : "knows-more";
    tally_.Add(outcome, subject,
               fmt::format("{} => {}, not {}", example, kernels::Describe(ours.shape),
                           DescribePartialShape(real)));
  }

  Runtime runtime_;
  pb::OpList ops_;
  int version_ = runtime_.GraphVersions().producer();
  Tally tally_;
};

}  // namespace

TEST_CASE("the real import refuses all that we say it does, and infers at least as much") {
  SKIP_WITHOUT_RUNTIME();
  ImportComparison comparison;
  ForEachMutatedCall([&](OpCall call, Dice& dice) {
    return comparison.Fit(call.node) &&
           comparison.Compare(PartlyKnownGraph(call, dice), call.node.op->name());
  });
  Dice dice;
  for (int count = 300 * SeedCount(); count > 0; --count) {
    comparison.Compare(SizeArithmeticGraph(dice), "(sizes)");
  }
  for (const char* op : {"MatMul", "Fill", "Reshape", "Sum", "ReadVariableOp", "Shape"}) {
    const std::vector<OpCall> calls = StartingCalls(*NewestOps().Get(op).def, dice);
    for (int count = 30 * SeedCount(); count > 0; --count) {
      OpCall call = calls[dice() % calls.size()];
      Mutate(call, dice);
      if (!comparison.Fit(call.node)) continue;
      comparison.Compare(PartlyKnownGraph(call, dice, true), fmt::format("(called:{})", op));
    }
  }
  Tally& tally = comparison.tally();
  tally.Print({"false-alarm", "knows-more", "missed", "knows-less"});
  const std::string overclaims = tally.List("false-alarm") + tally.List("knows-more");
  INFO(overclaims);
  CHECK(overclaims.empty());
  if (comparison.IsNewest()) CHECK(tally.Total("caught") >= 9 * tally.Total("missed"));
}

// OPCOMPAT_TEST_MODELS names another folder of models.
TEST_CASE("the real models get no shape that the real import does not infer") {
  SKIP_WITHOUT_RUNTIME();
  SKIP_WITHOUT_SHARED();
  const char* folder = std::getenv("OPCOMPAT_TEST_MODELS");
  ImportComparison comparison;
  for (const auto& entry : std::filesystem::directory_iterator(
           folder != nullptr ? folder : SharedPath("models/real"))) {
    if (entry.is_directory() || entry.path().extension() == ".pb")
      comparison.CompareWhole(entry.path());
  }
  Tally& tally = comparison.tally();
  tally.Print({"false-alarm", "knows-more", "knows-less"});
  const std::string overclaims = tally.List("false-alarm") + tally.List("knows-more");
  INFO(overclaims);
  CHECK(overclaims.empty());
  CHECK(tally.Total("same-shape") > 9 * tally.Total("knows-less"));
}

}  // namespace opcompat
