#pragma once

#include <map>
#include <memory>
#include <utility>

#include "model/fault.h"
#include "model/index/graph_index.h"
#include "model/index/graph_shapes.h"
#include "model/index/port_types.h"
#include "model/producer.h"
#include "model/target.h"

namespace opcompat {

using FaultsBySite = std::map<ModelFault, NodesBySite>;

// Takes the faults that a pass finds, and works out what they do to each loader.
class FaultSink {
 public:
  virtual ~FaultSink() = default;

  virtual void Add(const ModelFault& fault, const Site& site, const NodeTally& nodes) = 0;

  // For a fault of the whole graph.
  void Add(const ModelFault& fault) { Add(fault, {}, {}); }
  void Add(const ModelFault& fault, const NodesBySite& sites) {
    for (const auto& [site, nodes] : sites) Add(fault, site, nodes);
  }
  void Add(const FaultsBySite& faults) {
    for (const auto& [fault, sites] : faults) Add(fault, sites);
  }
};

// What the passes over one graph share. It outlives them.
struct PassContext {
  const Model& model;
  const GraphIndex& index;
  Producer& producer;
  LayoutCache& layouts;
  const GraphShapes& shapes;

  const Graph& graph() const { return index.graph(); }
  // Returns the signature of the graph's function, or else the target's op, of that name. Returns
  // null if there is none, or if a dated release knows only the op's name.
  const pb::OpDef* SignatureOf(std::string_view name, const Target& target) const {
    if (const Body* function = graph().FindFunction(name)) return &function->signature();
    const OpEntry* op = target.FindOp(name);
    return op == nullptr || (op->unknown && op->unknown->signature) ? nullptr : op->def.get();
  }
};

// One kind of check. A pass is made once for each graph and run once for each target, so it keeps
// the work that targets have in common. The targets outlive it.
class Pass {
 public:
  virtual ~Pass() = default;
  virtual void Run(const Target& target, FaultSink& faults) = 0;
};

// A pass whose faults are the same on every runtime.
class FixedFaults : public Pass {
 public:
  explicit FixedFaults(FaultsBySite faults) : faults_(std::move(faults)) {}
  void Run(const Target& /*target*/, FaultSink& faults) override { faults.Add(faults_); }

 private:
  FaultsBySite faults_;
};

}  // namespace opcompat
