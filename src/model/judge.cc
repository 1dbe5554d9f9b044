#include "model/judge.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "model/effects.h"
#include "model/model_rules.h"
#include "model/passes/call_module_pass.h"
#include "model/passes/compile_pass.h"
#include "model/passes/constant_pass.h"
#include "model/passes/edge_pass.h"
#include "model/passes/graph_pass.h"
#include "model/passes/limit_pass.h"
#include "model/passes/node_pass.h"
#include "model/passes/pin_pass.h"
#include "model/passes/refusal_pass.h"
#include "model/passes/saved_model/collection_pass.h"
#include "model/passes/saved_model/files_pass.h"
#include "model/passes/saved_model/object_pass.h"
#include "model/passes/saved_model/python_pass.h"
#include "model/passes/saved_model/signature_pass.h"
#include "model/passes/saved_model/state_pass.h"
#include "model/passes/shape_pass.h"

namespace opcompat {

const Rule kTagsMissing{
    .id = "tags-missing",
    .severity = Severity::kError,
    .why =
        "TensorFlow Serving loads the meta graph whose only tag is serve, unless it is told other "
        "tags. The SavedModel has no such meta graph.",
    .example = "A model was saved with the tag train alone.",
    .fix =
        "Export the model with the tag serve. If the server is started with other tags, name them "
        "with --tags.",
};

namespace {

constexpr std::array kPasses{
    MakeGraphPass,     MakeNodePass,       MakeEdgePass,       MakePinPass,
    MakeRefusalPass,   MakePythonPass,     MakeCallModulePass, MakeCompilePass,
    MakeSignaturePass, MakeStatePass,      MakeFilesPass,      MakeObjectPass,
    MakeShapePass,     MakeCollectionPass, MakeConstantPass,   MakeLimitPass,
};

// Adds the faults of one graph to a verdict.
class VerdictSink : public FaultSink {
 public:
  VerdictSink(const ModelJudge::JudgedGraph& graph, const Target& target, ModelVerdict& verdict)
      : graph_(graph), target_(target), verdict_(verdict), own_(verdict.graphs[graph.position]) {}

  void Add(const ModelFault& fault, const Site& site, const NodeTally& nodes) override {
    Effect worst = Effect::kNone;
    LoaderSet stopped;
    for (const Loader loader : kLoaders) {
      if (target_.loader && loader != target_.loader) continue;
      const Effect effect =
          EffectOn(loader, fault, site, graph_.context.model, graph_.index.graph(), target_);
      worst = std::max(worst, effect);
      if (effect >= Effect::kStopsUse) stopped.Add(loader);
    }
    if (worst == Effect::kNone) return;
    for (Usability* outcome : {&own_, static_cast<Usability*>(&verdict_)}) {
      outcome->loads &= worst < (target_.loader ? Effect::kStopsLoad : Effect::kStopsImport);
      outcome->stopped.Add(stopped);
      outcome->need = std::max(outcome->need, fault.need);
    }
    if (worst == Effect::kUnchecked) verdict_.unchecked.emplace(fault.op, fault.subject);
    FaultImpact& impact = verdict_.faults[fault];
    const std::size_t count = impact.nodes.count + nodes.count;
    if (worst > impact.effect || impact.nodes.count == 0) impact.nodes = nodes;
    impact.nodes.count = count;
    impact.effect = std::max(worst, impact.effect);
    impact.purpose = std::max(site.purpose, impact.purpose);
    impact.stopped.Add(stopped);
    if (impact.graphs.empty() || impact.graphs.back() != graph_.position) {
      impact.graphs.push_back(graph_.position);
    }
  }

 private:
  const ModelJudge::JudgedGraph& graph_;
  const Target& target_;
  ModelVerdict& verdict_;
  Usability& own_;
};

bool IsServedByDefault(const Graph& graph) {
  return std::set(graph.tags.begin(), graph.tags.end()) == std::set<std::string>{"serve"};
}

ModelFault NoDefaultTags() {
  return {.rule = &kTagsMissing,
          .problem = "no meta graph has exactly the tag 'serve', so none is loaded",
          .stage = Stage::kLoading,
          .cause = "its tags, which are not exactly 'serve'",
          .depends_on_ops = false,
          .is_broken_model = true};
}

Error NoSuchTags(const Model& model, const std::set<std::string>& tags) {
  std::set<std::string> known;
  for (const Graph& graph : model.graphs) {
    if (!graph.tags.empty()) known.insert("'" + DescribeTags(graph) + "'");
  }
  return Error("{}: no meta graph has exactly the tags '{}'; the model has {}", model.label,
               Join({tags.begin(), tags.end()}, ","),
               known.empty() ? "no tags" : JoinWithAnd({known.begin(), known.end()}));
}

}  // namespace

ModelJudge::JudgedGraph::JudgedGraph(const Model& model, std::size_t position, const Target* named,
                                     Targets& targets)
    : position(position),
      index(model.graphs[position]),
      producer(model.graphs[position], named, targets),
      shapes(index, targets),
      context{model, index, producer, layouts, shapes} {
  for (const auto make : kPasses) passes.push_back(make(context));
}

ModelJudge::ModelJudge(const Model& model, const Target* producer, Targets& targets,
                       const std::set<std::string>& tags)
    : model_(model),
      lacks_default_tags_(tags.empty() && model.IsSavedModel() &&
                          std::ranges::none_of(model.graphs, IsServedByDefault)) {
  for (std::size_t position = 0; position < model.graphs.size(); ++position) {
    const std::vector<std::string>& own = model.graphs[position].tags;
    if (tags.empty() || tags == std::set(own.begin(), own.end())) {
      graphs_.emplace_back(model, position, producer, targets);
    }
  }
  if (graphs_.empty()) throw NoSuchTags(model, tags);
}

ModelOutline ModelJudge::Outline() const {
  ModelOutline outline{model_.label, model_.Describe(), model_.IsSavedModel()};
  for (const Graph& graph : model_.graphs) outline.tags.push_back(graph.tags);
  return outline;
}

ModelVerdict ModelJudge::Against(const Target& target) {
  ModelVerdict verdict;
  for (const JudgedGraph& graph : graphs_) {
    VerdictSink sink(graph, target, verdict);
    for (const std::unique_ptr<Pass>& pass : graph.passes) pass->Run(target, sink);
    if (lacks_default_tags_ && target.loader == Loader::kServing) sink.Add(NoDefaultTags(), {}, {});
  }
  return verdict;
}

std::string DescribeTags(const Graph& graph) { return Join(graph.tags, ","); }

}  // namespace opcompat
