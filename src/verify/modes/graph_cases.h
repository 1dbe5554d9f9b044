#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "kernels/inputs/cases.h"
#include "verify/backend.h"

// Turns an op's cases into small graphs in which the optimizer has something to rewrite.
namespace opcompat {

struct GraphCase {
  CallGraph graph{};
  // What its ops give when they are run one by one.
  std::vector<Tensor> results{};
  bool is_elementwise = false;
};

// Returns graphs of the op alone, for up to `limit` of the cases that the kernel accepts. Sets
// `no_kernel` if it has no kernel for some. `reference` is as for CheckOptimizer.
std::vector<GraphCase> SingleOpGraphs(std::string_view reference,
                                      std::span<const inputs::Case> cases, std::size_t limit,
                                      Backend& backend, std::optional<std::string>& no_kernel);

// Returns graphs in which another op feeds the op. They have the shapes and attrs of some
// `singles`.
std::vector<GraphCase> PairGraphs(std::string_view reference, std::span<const GraphCase> singles,
                                  Backend& backend, std::uint32_t seed);

}  // namespace opcompat
