#pragma once

#include <map>
#include <tuple>
#include <utility>

#include "convert/plan/node_change.h"
#include "model/index/origins.h"
#include "model/judge.h"

namespace opcompat {

// Decides what becomes of each node of one graph.
class NodePlanner {
 public:
  // If `drops_demands`, no node is compiled any longer.
  NodePlanner(ModelJudge::JudgedGraph& graph, const ConversionGoal& goal, Targets& targets,
              bool drops_demands);

  // The result points into this planner.
  BodyPlan Plan(int body);

 private:
  // How many inputs, results and signatures read each output of the nodes to replace. The key is
  // the node, and the arg and the index as a TensorSource has them. A whole list has index -1.
  using Readers = std::map<std::tuple<int, std::string_view, int>, int>;

  Site SiteOf(int body, int node) const;
  const FormFit& FitOf(const NodeForm& form, const Site& site);
  std::optional<Misfit> MisfitOf(int body, int node);
  bool IsTakenByNewest(int body, int node);
  const pb::OpDef* SignatureOf(std::string_view op) const;
  OldNode OldNodeAt(int body, int position) const;
  Readers CountReaders(int body, const std::map<int, Misfit>& misfits) const;
  // Throws Declined or InvalidInput if it cannot.
  void Replace(int body, int position, const Misfit& misfit, Readers& readers, BodyPlan& plan);

  ModelJudge::JudgedGraph& judged_;
  const Graph& graph_;
  Targets& targets_;
  Target newest_;
  // What the model's nodes must fit, and what new ones must if a converter sees them. With only a
  // list, new nodes must still be valid in TensorFlow.
  Destination destination_, for_converter_;
  // The bodies and positions of the nodes that a converter sees, and whose ops its list lacks.
  std::set<std::pair<int, int>> unlisted_;
  bool drops_demands_;
  std::map<std::pair<const NodeForm*, Site>, FormFit> fits_;
  std::optional<OriginFinder> origins_;
};

}  // namespace opcompat
