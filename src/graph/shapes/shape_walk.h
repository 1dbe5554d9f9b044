#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "graph/shapes/wiring.h"
#include "kernels/shapes/infer_node.h"

namespace opcompat {

// A node that refuses the shapes or constants that reach it.
struct ShapeFault {
  int body = 0;
  int node = 0;
  // "the inner sizes of the product must be equal, but are 3 and 4".
  std::string reason{};
  std::vector<PartialShape> inputs{};
  // The oldest GraphDef version of a release that is known to refuse it.
  int since = 0;
  // In a run: it is in a branch or a loop that may not be entered, or the kernel may let it pass.
  bool is_uncertain = false;
};

// Walks through bodies in topological order. The walks of the import and of a run differ in what
// they do at a node, and above all in which functions they enter.
class ShapeWalk {
 public:
  ShapeWalk(const ShapeWalk&) = delete;
  virtual ~ShapeWalk() = default;

 protected:
  // One walk through a body, with one set of args.
  struct Visit {
    struct Call {
      int node = 0;
      const Visit* callee = nullptr;
      bool is_conditional = false;
    };

    int body = 0;
    // True if no call led here.
    bool is_root = false;
    KnownTensors args{}, results{};
    std::vector<ShapeFault> faults{};
    std::vector<Call> calls{};
    // In a run: a fault here or in a callee is met whenever the body runs.
    bool always_fails = false;
  };

  // Each round of a loop can only forget something, and real loops settle within three.
  static constexpr int kMostLoopRounds = 6;

  ShapeWalk(const Wiring& wiring, ShapeStage stage);

  const Wiring& wiring() const { return *wiring_; }
  const Graph& graph() const { return wiring_->graph(); }

  const Visit& VisitRoot(int body, KnownTensors args);

  // Visits a function, unless it was visited with the same args. To keep the cost linear, a
  // function that has had many sets of args is visited with none known. Returns null if it is not
  // visited: if it does not exist, takes other args, calls itself, or is nested too deeply.
  const Visit* Enter(int body, KnownTensors args);

  // The results of a function as the outputs of a node. Empty if `callee` is null or does not fit.
  KnownTensors ResultsOf(const Visit* callee, const Visit& caller, int node) const;

  // Infers a node by its op alone.
  NodeShapes InferOp(const Node& node, const KnownTensors& inputs) const;

  // Returns the outputs of one node. Those that it leaves out are unknown.
  virtual NodeShapes Step(Visit& visit, int node, const KnownTensors& inputs) = 0;
  // Is given all the tensors of a body, numbered as in its wiring, when a visit ends.
  virtual void Finish(Visit& visit, KnownTensors tensors) = 0;

 private:
  // What is assumed of each tensor that comes round a loop to a Merge node, by its number.
  using Guesses = std::map<int, KnownTensor>;

  const Visit& Walk(Visit start);
  // Returns all the tensors of the body. The first guess is that a loop keeps the shapes that
  // enter.
  KnownTensors InferNodes(Visit& visit, Guesses* guesses);

  const Wiring* wiring_;
  ShapeStage stage_;
  std::deque<Visit> visits_;
  std::vector<std::vector<const Visit*>> calls_of_body_;
  std::vector<bool> is_being_visited_;
  int depth_ = 0;
};

}  // namespace opcompat
