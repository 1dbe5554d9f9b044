#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "kernels/inputs/cases.h"
#include "registry/registry.h"
#include "verify/compare/fault.h"

// Checks that two calls which should mean the same give the same result. A kernel that is simply
// wrong is not reported again here.
namespace opcompat {

// An op with a dtype for each type attr, and what runs it.
struct OpUnderTest {
  std::string_view reference;
  const OpNode& node;
  Backend& backend;
  std::uint32_t seed;
};

// is_commutative and is_aggregate, tried on the op's own cases.
std::optional<Fault> FindFalseClaim(const OpUnderTest& tested, std::span<const inputs::Case> cases);

// Nodes of earlier signatures, saved without the attrs that had their defaults.
std::optional<Fault> FindChangedOldGraph(const OpUnderTest& tested,
                                         std::span<const OpEntry> history);

// The cases of the op's predecessor in `registry`, with the attrs that moved fed as inputs.
std::optional<Fault> FindSuccessorFault(const OpUnderTest& tested, const Registry& registry);

}  // namespace opcompat
