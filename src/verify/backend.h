#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/call.h"
#include "kernels/partial_shape.h"

namespace opcompat {

// The result of one call.
struct Outcome {
  enum class Kind { kOutputs, kRefused, kNoKernel, kCrashed, kHung };
  Kind kind = Kind::kOutputs;
  std::vector<Tensor> outputs{};
  // For every kind but kOutputs.
  std::string message{};
  // For kCrashed: the process ended itself, as it does when a CHECK fails.
  bool is_abort = false;
};

// What an op's shape function says about some inputs.
struct InferredOutputs {
  std::vector<PartialShape> shapes{};
  // Set, in place of the shapes, if it refuses the inputs or crashes on them.
  std::optional<std::string> error{};
};

// An op whose one output is an input of the op under test.
struct Feeder {
  OpNode node{};
  // All of its inputs except the first.
  std::vector<Tensor> constants{};
};

// A call as a small graph. One input is fed when the graph runs, and the others are constants.
struct CallGraph {
  OpCall call{};
  std::size_t fed_input = 0;
  // If this is set, the value of the fed input passes through it on the way to the op.
  std::optional<Feeder> feeder{};
};

// The kernels under test. Several threads call one backend at once.
class Backend {
 public:
  virtual ~Backend() = default;

  virtual Outcome Run(const OpCall& call) = 0;

  // False if it is known, without a run, that no kernel of `op` takes `dtype` for the type attr
  // `attr`. With an empty `attr`, that the op has no kernel at all.
  virtual bool MayHaveKernel(std::string_view /*op*/, std::string_view /*attr*/,
                             pb::DataType /*dtype*/) const {
    return true;
  }

  // Only a real library can answer the three methods below.

  // Returns the library's own definition of the op, or null.
  virtual const pb::OpDef* FindOp(std::string_view /*name*/) const { return nullptr; }

  // Asks the library's shape function for the shapes of the node's own outputs.
  virtual std::optional<InferredOutputs> InferShapes(const OpNode& /*node*/,
                                                     const std::vector<PartialInput>& /*inputs*/) {
    return std::nullopt;
  }

  // Runs the graphs side by side in one session. The outputs are the results of each call in turn.
  virtual Outcome RunGraphs(std::span<const CallGraph> /*graphs*/, bool /*is_optimized*/) {
    return {.kind = Outcome::Kind::kNoKernel, .message = "these kernels cannot run a graph"};
  }
};

// Our own kernels.
class ReferenceBackend : public Backend {
 public:
  Outcome Run(const OpCall& call) override;
};

}  // namespace opcompat
