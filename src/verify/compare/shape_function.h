#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "verify/compare/fault.h"

namespace opcompat {

// Compares an op's shape function, as the library runs it, with the outputs of its kernel. It needs
// no reference, so it works for any op that has run.
class ShapeFunctionCheck {
 public:
  // `baseline` may be null.
  ShapeFunctionCheck(Backend& backend, Backend* baseline)
      : backend_(backend), baseline_(baseline) {}

  // Asks for the shapes with all inputs known, and with parts of them unknown. The call must be
  // valid.
  void Add(const OpCall& call, const std::vector<Tensor>& outputs);

  // True if the shape function has given a rank, so that something was compared.
  bool has_compared() const { return has_compared_; }
  const std::optional<Fault>& worst_fault() const { return worst_; }

 private:
  Backend& backend_;
  Backend* baseline_;
  bool has_compared_ = false;
  std::optional<Fault> worst_;
  std::set<std::string> tried_;
};

// Returns the error with which the op's shape function refuses the call, if it does.
std::optional<std::string> FindRefusalOfShapeFunction(const OpCall& call, Backend& backend);

// `replay` is the command that shows the fault again.
Finding ShapeFunctionFinding(const Fault& fault, Location location, std::string replay);

}  // namespace opcompat
