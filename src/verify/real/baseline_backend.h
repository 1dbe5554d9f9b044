#pragma once

#include <optional>

#include "verify/real/runtime_backend.h"

namespace opcompat {

// An older library, which is given calls that were made for the ops of a newer one.
//
// It would ignore an attr that it does not know, and so compute something else. A call that gives
// such an attr its default is run without it. Any other has no kernel, and is not compared.
class BaselineBackend : public RuntimeBackend {
 public:
  using RuntimeBackend::RuntimeBackend;

  Outcome Run(const OpCall& call) override;
  std::optional<InferredOutputs> InferShapes(const OpNode& node,
                                             const std::vector<PartialInput>& inputs) override;
  Outcome RunGraphs(std::span<const CallGraph> graphs, bool is_optimized) override;

 private:
  // Returns the node as this library would have it, or nothing if it cannot.
  std::optional<OpNode> OwnNode(const OpNode& node) const;
};

}  // namespace opcompat
