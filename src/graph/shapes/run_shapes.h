#pragma once

#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "graph/shapes/shape_walk.h"
#include "graph/walk.h"

namespace opcompat {

// Infers what is true of a graph's tensors whenever it runs. It follows calls, branches and loops.
// It assumes that placeholders and variables have the shapes that they declare, and that a function
// that is called from outside the graph gets the shapes that it was traced with. It does not rely
// on the attr `_output_shapes`, which no kernel enforces.
//
//   const Wiring wiring(graph, find_op);
//   const RunShapes shapes(wiring);
//   const KnownTensor axis = shapes.Of(body, node.inputs[1]);
class RunShapes : public ShapeWalk {
 public:
  // Says whether a node of the main graph is ever run. It matters only to Faults.
  using IsReached = std::function<bool(int node)>;

  explicit RunShapes(
      const Wiring& wiring, IsReached is_reached = [](int) { return true; });

  // What is known of a tensor in every run of its body, which is a position in Graph::bodies.
  KnownTensor Of(int body, const TensorSource& tensor) const;
  // `index` counts all the output tensors of the node.
  KnownTensor OutputOf(int body, int node, int index) const;

  // The nodes whose kernels fail, among those that the reached nodes lead to.
  std::vector<ShapeFault> Faults() const;

 private:
  struct Flow {
    std::vector<bool> is_needed{}, is_behind_switch{};
  };

  NodeShapes Step(Visit& visit, int node, const KnownTensors& inputs) override;
  void Finish(Visit& visit, KnownTensors tensors) override;

  // Enters a function from a node, and returns its visit. That is null if it was not entered.
  const Visit* Call(Visit& visit, int node, int function, const KnownTensors& args,
                    bool is_conditional);
  KnownTensors Branch(Visit& visit, int node, const KnownTensors& inputs);
  KnownTensors Loop(Visit& visit, int node, const KnownTensors& inputs);
  void NoteOtherUse(int function);
  void VisitFromOutside(int function, bool may_never_run);
  void VisitOtherUses();
  const Flow& FlowOf(int body);

  IsReached is_reached_;
  // The outputs of the main graph that can be replaced by tensors of any shape.
  NodeWalker::Tensors replaceable_;
  std::vector<Flow> flows_;
  // For each body, what is known of its tensors over all its visits so far.
  std::vector<std::optional<KnownTensors>> tensors_;
  // The functions that are used in ways that we do not follow, such as by a dataset, and those of
  // them that are yet to be visited.
  std::vector<bool> has_other_use_;
  std::vector<int> unvisited_uses_;
  // The visits that faults are reported from, each with whether it may never run.
  std::vector<std::pair<const Visit*, bool>> roots_;
};

}  // namespace opcompat
