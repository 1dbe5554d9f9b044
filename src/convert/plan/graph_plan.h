#pragma once

#include <vector>

#include "convert/plan/node_planner.h"
#include "convert/plan/saved_gradients.h"

namespace opcompat {

// One round of changes to one graph.
class GraphPlan {
 public:
  // `verdicts` are those of the whole model, on each target.
  GraphPlan(ModelJudge::JudgedGraph& graph, const ConversionGoal& goal,
            const std::vector<ModelVerdict>& verdicts, Targets& loader);

  const ConversionLog& log() const { return log_; }
  void AddEdits(FileEdits& edits) const;

 private:
  using FaultTest = std::function<bool(const ModelFault&, const FaultImpact&)>;

  bool HasFault(const FaultTest& is_wanted) const;
  bool IsDemandInTheWay() const;
  bool CanDropDemands();
  void PlanDemandsAndPins();
  void PlanGradients();
  void PlanNewerFields();
  void EditObjects(FileEdits& edits) const;

  ModelJudge::JudgedGraph& judged_;
  const Graph& graph_;
  const std::vector<ModelVerdict>& verdicts_;
  std::vector<std::string_view> graph_defs_;
  const ConversionGoal& goal_;
  Targets& loader_;
  ConversionLog log_;
  bool frees_compiled_nodes_;
  NodePlanner planner_;
  SavedGradients gradients_;
  std::vector<BodyPlan> bodies_;
  // The fields that a target could not read. They go in a round of their own, since
  // they lie inside what other changes replace.
  std::vector<std::string_view> dropped_fields_;
};

}  // namespace opcompat
