#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "model/edge_faults.h"
#include "model/model.h"
#include "model/node_faults.h"
#include "model/producer.h"
#include "model/target.h"

namespace opcompat {

// What a fault does on one runtime, mildest first.
enum class Effect { kUnchecked, kOnlyUnreached, kRisky, kStopsUse, kStopsImport };

struct Obstacle {
  Effect effect = Effect::kUnchecked;
  // The example is one of the nodes where it does most harm.
  NodeTally nodes{};

  bool Blocks() const { return effect >= Effect::kStopsUse; }
};

struct ModelVerdict {
  // The import accepts the graph.
  bool loads = true;
  // It loads, and no function that can be reached has a fault.
  bool usable = true;
  std::map<ModelFault, Obstacle> obstacles{};

  void Add(const ModelFault& fault, Effect effect, const NodeTally& nodes);
};

// Judges one model against any number of runtimes. A signature that they share is judged once, so
// the targets must live as long as the judge.
class ModelJudge {
 public:
  // `producer` has the ops that the model was written with if the user knows them, and may be null.
  ModelJudge(const Model& model, const Target* producer, Targets& targets);

  const Model& model() const { return model_; }
  Producer& producer_of(std::size_t graph) { return producers_[graph]; }

  ModelVerdict Against(const Target& target);

 private:
  const SignatureVerdict& VerdictOf(std::size_t graph, const pb::OpDef& op);
  // What the graph's nodes name, without the functions whose calls suit every runtime.
  const std::vector<std::string>& NamesToJudge(std::size_t graph);
  void AddEdgeFaults(std::size_t graph, const Target& target, ModelVerdict& verdict);

  const Model& model_;
  std::vector<Producer> producers_;
  LayoutCache layouts_;
  std::map<std::size_t, std::vector<std::string>> names_to_judge_;
  std::map<std::pair<std::size_t, const pb::OpDef*>, SignatureVerdict> verdicts_;
  std::map<std::pair<std::size_t, EdgeOps>, std::map<ModelFault, NodesBySite>> edge_verdicts_;
};

}  // namespace opcompat
