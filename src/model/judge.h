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
enum class Effect {
  kUnchecked,      // We could not check this part of the model.
  kOnlyUnreached,  // The fault is in a function that can never run.
  kRisky,          // The model loads, but may compute something else or fail on this device.
  kStopsUse,       // The model loads, but fails when the node is restored or run.
  kStopsImport,    // The model does not load.
};

// What one fault does on one runtime, and which nodes have it.
struct FaultImpact {
  Effect effect = Effect::kUnchecked;
  // The example node is one of those on which the fault has its worst effect.
  NodeTally nodes{};

  bool Blocks() const { return effect >= Effect::kStopsUse; }
};

struct ModelVerdict {
  // True if the import accepts the graph.
  bool loads = true;
  // True if it loads, and no function that can be reached has a fault.
  bool usable = true;
  std::map<ModelFault, FaultImpact> faults{};

  void Add(const ModelFault& fault, Effect effect, const NodeTally& nodes);
};

// Judges one model against any number of runtimes. An op signature that several runtimes share is
// judged only once, so the targets must outlive the judge.
class ModelJudge {
 public:
  // `producer` has the ops that the model was written with. It is null if the user did not name
  // them.
  ModelJudge(const Model& model, const Target* producer, Targets& targets);

  const Model& model() const { return model_; }
  Producer& producer_of(std::size_t graph) { return producers_[graph]; }

  ModelVerdict Against(const Target& target);

 private:
  const SignatureVerdict& VerdictOf(std::size_t graph, const pb::OpDef& op);
  // Returns the ops and functions that the graph's nodes name. Functions whose calls are valid on
  // every runtime are left out.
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
