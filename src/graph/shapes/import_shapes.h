#pragma once

#include <vector>

#include "graph/shapes/shape_walk.h"

namespace opcompat {

// Infers shapes as TensorFlow's import does: through the imported graph and into the functions that
// it calls, but not into branches and loops. It never knows more than the import.
class ImportShapes : public ShapeWalk {
 public:
  explicit ImportShapes(const Wiring& wiring) : ShapeWalk(wiring, ShapeStage::kImport) {}

  // Returns the faults that stop the import of the main graph.
  std::vector<ShapeFault> ImportGraph();

  // Returns the faults that stop the import of a function as a graph of its own, with the shapes
  // that it was traced with. Python's loader does that for each function of a SavedModel.
  std::vector<ShapeFault> ImportEachFunction();

  // What ImportGraph has inferred, numbered as in the main graph's wiring.
  const KnownTensors& main_tensors() const { return main_tensors_; }

 private:
  NodeShapes Step(Visit& visit, int node, const KnownTensors& inputs) override;
  void Finish(Visit& visit, KnownTensors tensors) override;
  KnownTensors Call(Visit& visit, int node, int function, KnownTensors args);
  static std::vector<ShapeFault> FaultsBelow(std::vector<const Visit*> pending);

  KnownTensors main_tensors_;
};

}  // namespace opcompat
