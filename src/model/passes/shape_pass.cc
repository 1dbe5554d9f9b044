#include "model/passes/shape_pass.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "base/text.h"
#include "graph/shapes/import_shapes.h"
#include "model/model_rules.h"

namespace opcompat {

const Rule kShapeMismatch{
    .id = "shape-mismatch",
    .severity = Severity::kError,
    .why =
        "A node refuses the shapes or the constants that reach it. If TensorFlow's import infers "
        "that, the model does not load. If only the node's kernel finds it, the model fails when "
        "the node runs. That is a warning in a branch or a loop that may not be entered.",
    .example = "A placeholder of shape [?,4] is multiplied by weights of shape [8,3].",
    .fix = "Correct the shape of the input or constant that leads to the node, and export again.",
};

namespace {

constexpr std::size_t kMostShapesListed = 6;
// Further nodes of the op share one finding.
constexpr std::size_t kMostProblemsOfAnOp = 20;

constexpr int kNever = std::numeric_limits<int>::max();

// All that is wrong with the shapes of one node.
struct Refusal {
  std::string_view op{};
  std::string problem{};
  // The oldest GraphDef versions in which it stops the import of the main graph, the import of a
  // function by itself, and every run.
  int stops_graph_since = kNever, stops_function_since = kNever, stops_run_since = kNever;

  auto operator<=>(const Refusal&) const = default;
};

std::string DescribeRefusal(const ShapeFault& fault) {
  std::vector<std::string> shapes;
  for (const PartialShape& shape : fault.inputs) {
    shapes.push_back(Abbreviate(DescribePartialShape(shape), 60));
  }
  const std::string reason = Abbreviate(fault.reason, 300);
  if (shapes.empty() || shapes.size() > kMostShapesListed) return reason + ",";
  return fmt::format("given {} {}, {},", shapes.size() == 1 ? "shape" : "shapes",
                     JoinWithAnd(shapes), reason);
}

// The key is the position of the body, and that of the node in it.
std::map<std::pair<int, int>, Refusal> FindRefusals(const PassContext& context) {
  std::map<std::pair<int, int>, Refusal> refusals;
  const auto add = [&](const ShapeFault& fault, int Refusal::*stops_since) {
    Refusal& refusal = refusals[{fault.body, fault.node}];
    refusal.op = context.graph().bodies[fault.body].nodes[fault.node].op();
    if (refusal.problem.empty()) refusal.problem = DescribeRefusal(fault);
    if (!fault.is_uncertain) refusal.*stops_since = std::min(refusal.*stops_since, fault.since);
  };
  ImportShapes import(context.shapes.wiring);
  for (const ShapeFault& fault : import.ImportGraph()) add(fault, &Refusal::stops_graph_since);
  if (context.model.IsSavedModel()) {
    for (const ShapeFault& fault : import.ImportEachFunction()) {
      add(fault, &Refusal::stops_function_since);
    }
  }
  for (ShapeFault& fault : context.shapes.run.Faults()) {
    // XLA has kernels of its own, which may accept more.
    fault.is_uncertain |= context.index.SiteOf(fault.body, fault.node).is_compiled;
    add(fault, &Refusal::stops_run_since);
  }
  return refusals;
}

class ShapePass : public Pass {
 public:
  explicit ShapePass(const PassContext& context)
      : python_imports_graph_(context.graph().objects.nodes().empty()) {
    std::map<std::string_view, std::set<std::string>> problems;
    for (auto& [place, refusal] : FindRefusals(context)) {
      const auto [body, node] = place;
      std::set<std::string>& listed = problems[refusal.op];
      if (listed.size() < kMostProblemsOfAnOp) listed.insert(refusal.problem);
      if (!listed.contains(refusal.problem))
        refusal.problem = "is given other shapes that do not fit";
      refusals_[refusal][context.index.SiteOf(body, node)].Add(context.index.TallyOf(body, node));
    }
  }

  void Run(const Target& target, FaultSink& faults) override {
    // A list of ops that stands for no release is taken to infer shapes as the newest does.
    const int version = target.release == nullptr ? kNever - 1 : target.release->graph_def_version;
    for (const auto& [refusal, sites] : refusals_) {
      ModelFault fault{.rule = &kShapeMismatch,
                       .op = std::string(refusal.op),
                       .problem = refusal.problem,
                       .stage = refusal.stops_run_since <= version ? Stage::kRun : Stage::kRisk,
                       .cause = fmt::format("the shapes that reach {}", refusal.op),
                       .depends_on_ops = false,
                       .is_broken_model = true};
      ModelFault at_import = fault;
      at_import.stage = Stage::kShapes;
      at_import.loaders = StoppedImporters(refusal, version);
      const bool stops_import =
          target.loader ? at_import.loaders.Has(*target.loader) : !at_import.loaders.empty();
      for (auto [site, nodes] : sites) {
        if (stops_import) faults.Add(at_import, site, nodes);
        // The other loaders meet the same nodes, which must not be counted twice.
        if (stops_import) nodes.count = 0;
        faults.Add(fault, site, nodes);
      }
    }
  }

 private:
  LoaderSet StoppedImporters(const Refusal& refusal, int version) const {
    const bool stops_graph = refusal.stops_graph_since <= version;
    LoaderSet loaders;
    if (stops_graph) loaders.Add(Loader::kSession);
    if ((stops_graph && python_imports_graph_) || refusal.stops_function_since <= version) {
      loaders.Add(Loader::kPython);
    }
    return loaders;
  }

  // Python rebuilds a model of TensorFlow 2 from its functions, without the main graph.
  bool python_imports_graph_;
  std::map<Refusal, NodesBySite> refusals_;
};

}  // namespace

std::unique_ptr<Pass> MakeShapePass(const PassContext& context) {
  return std::make_unique<ShapePass>(context);
}

}  // namespace opcompat
